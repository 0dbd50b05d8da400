"""Guesses what a table's columns hold, from their names and first cells. The researcher sees every guess."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean

# By column, its first cells.
Sample = Mapping[str, Sequence[str]]
ROWS_LOOKED_AT = 200

SIDE = re.compile(r"(.+?)(?:[_.-]?(\d{1,2})|[_.-]([a-z]|left|right|chosen|rejected))")
OPPOSITES = [("chosen", "rejected"), ("left", "right"), ("a", "b")]
SYSTEM = r"(system|model|generator|engine)s?(_?(name|id))?"
# What would tell a worker the answer, or who wrote the text.
TELLING = re.compile(
    rf"(^|[_.-])({SYSTEM}|u?u?id|idx|index|key|labels?|gold|truth|winner|preference|class|category|type|score"
    r"|rating|split|source_name|author|annotator|worker|rater|reference|target|explanation|rationale)$"
    r"|^(gold|label|true|correct|reference|expected|ground_truth)(_|$)|^answer\."
)
OUTPUT = r"response|answer|output|completion|generation|continuation|summary|translation|reply|candidate"
TEXT = r"question|text|sentence|tweet|utterance|review|comment"
LEAD_IN = (
    r"prior|context|preceding|previous|parent|prompt|instruction|^input|^query|title|article|passage"
    r"|^document|conversation|history|^messages"
)


def showable(sample: Sample) -> list[str]:
    """The columns that hold words, and do not look like a label, a system or an id."""
    return [
        name
        for name, cells in sample.items()
        if not (TELLING.search(name) or TELLING.search(_stem(name)))
        and any(re.search(r"[^\W\d_]", cell) for cell in cells)
    ]


def rivals(names: Sequence[str]) -> list[str]:
    """Columns that each hold a version of one thing, such as `response_1` and `response_2`."""
    groups: dict[str, list[str]] = {}
    for name in names:
        if _stem(name) != name and not re.search("option|choice", name):
            groups.setdefault(_stem(name), []).append(name)
    found = [
        [first, second]
        for one, other in OPPOSITES
        for first in names
        if (second := re.sub(rf"^{one}(?=_|$)", other, first)) != first and second in names
    ]
    found += [group for group in groups.values() if len(group) > 1 and not re.search(LEAD_IN, group[0])]
    return min(found, key=lambda group: not are_competing(group), default=[])


def are_competing(group: Sequence[str]) -> bool:
    """Whether their names say that they are there to be compared. `sentence1` and `sentence2` may not be."""
    return bool(group and re.search(rf"{OUTPUT}|chosen|(^|_)(a|left)$|^text", group[0]))


def systems_of(pair: Sequence[str], names: Sequence[str]) -> list[str]:
    """The columns that say what wrote each of two texts, such as `model_a` and `model_b`."""
    sides = [name.removeprefix(_stem(name)).lstrip("_.-") or name for name in pair]
    found = [
        next((n for n in names if re.fullmatch(rf"{SYSTEM}[_.-]?{side}|({own}|{side})_{SYSTEM}", n)), "")
        for own, side in zip(map(re.escape, pair), map(re.escape, sides), strict=True)
    ]
    return found if all(found) else []


def lead_ins(sample: Sample, names: Sequence[str]) -> list[str]:
    """Those of these columns that a worker reads first, such as a prompt."""
    return [
        name
        for name in names
        if (re.search(LEAD_IN, name) and _length(sample[name]) > 5)
        # A short source is the name of a corpus, or of a system.
        or (re.fullmatch(r"(source|src)(_text)?", name) and _length(sample[name]) > 40)
    ]


def subject(sample: Sample, names: Sequence[str]) -> str:
    """Of these columns, the text to judge. A bare `answer` may be the right one, and so comes last."""
    longest = sorted(names, key=lambda name: -_length(sample[name]))
    free = [name for name in longest if name not in lead_ins(sample, names)]
    outputs = [name for name in free if re.search(OUTPUT, name) and "answer" not in name]
    texts = [name for name in free if re.search(TEXT, name)]
    return next(iter([name for name in texts if name == "text"] + outputs + texts + free + longest), "")


def _stem(name: str) -> str:
    return found[1] if (found := SIDE.fullmatch(name)) else name


def _length(cells: Sequence[str]) -> float:
    return fmean(map(len, cells)) if cells else 0
