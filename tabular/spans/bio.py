"""Writes spans as CoNLL, with a BIO tag for each token, and counts what that cannot hold."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from errors import UserError
from tabular.spans.offsets import letters_of
from tabular.spans.record import Span
from tabular.spans.tags import as_tag_label
from tabular.spans.tokens import tokens

SUFFIXES = ("conll", "bio")
# By its key in a command's JSON, each thing that BIO cannot hold.
LOSSES = {
    "overlapping_spans": "Spans that overlap or lie in a longer one were left out",
    "blank_spans": "Spans of only spaces were left out",
    "trimmed_spans": "Spans that start or end in a space were trimmed",
    "follow_ups": "Follow-ups were left out",
    "relations": "Relations were left out",
    "chains": "Chains were left out",
    "renamed_spans": "Spans whose label has a space were given an underscore there",
    "blank_texts": "Texts without a word were left out",
}


class Marking(NamedTuple):
    """One answer: the comments that stand above it, such as its item, and its spans on a text."""

    about: Mapping[str, str]
    text: str
    spans: Sequence[Span]


class Bio(NamedTuple):
    content: bytes
    sentences: int
    # By key of LOSSES, how many.
    lost: dict[str, int]


def as_bio(markings: Sequence[Marking]) -> Bio:
    """All answers on one text have the same tokens, which are cut at the edges of anyone's spans."""
    _check_labels({span.label for marking in markings for span in marking.spans})
    edges: dict[str, set[int]] = defaultdict(set)
    for marking in markings:
        edges[marking.text].update(edge for span in marking.spans for edge in (span.start, span.end))
    words_of = cache(lambda text: _words(text, sorted(edges[text])))
    lost: Counter[str] = Counter()
    blocks = []
    for about, text, spans in markings:
        if not (words := words_of(text)):
            lost["blank_texts"] += 1
            continue
        comments = [f"# {name} = {' '.join(said.splitlines())}\n" for name, said in about.items()]
        tags = _tags(text, words, spans, lost)
        lines = [f"{text[start:end]}\t{tag}\n" for (start, end), tag in zip(words, tags, strict=True)]
        blocks.append("".join([*comments, *lines, "\n"]))
    return Bio("".join(blocks).encode(), len(blocks), {key: lost[key] for key in LOSSES if lost[key]})


def _words(text: str, cuts: list[int]) -> list[tuple[int, int]]:
    return [
        piece
        for start, end in tokens(text)
        for piece in pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
        if not text[slice(*piece)].isspace()
    ]


def _tags(text: str, words: list[tuple[int, int]], spans: Sequence[Span], lost: Counter[str]) -> list[str]:
    """A tag for each word. Of spans that overlap the longest stays, or else the first."""
    tags = ["O"] * len(words)
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
        first, after = bisect_left(words, (span.start,)), bisect_left(words, (span.end,))
        if first == after or not letters_of(text[span.start : span.end]):
            lost["blank_spans"] += 1
        elif set(tags[first:after]) != {"O"}:
            lost["overlapping_spans"] += 1
        else:
            label = as_tag_label(span.label)
            tags[first:after] = [f"B-{label}", *[f"I-{label}"] * (after - first - 1)]
            lost["renamed_spans"] += label != span.label
            lost["trimmed_spans"] += (words[first][0], words[after - 1][1]) != (span.start, span.end)
    lost["follow_ups"] += sum(bool(span.follow_up) for span in spans)
    lost["relations"] += sum(len(span.links) for span in spans)
    lost["chains"] += len({span.chain for span in spans} - {0})
    return tags


def _check_labels(labels: Iterable[str]) -> None:
    written: dict[str, str] = {}
    for label in sorted(labels):
        if (other := written.setdefault(as_tag_label(label), label)) != label:
            raise UserError(f"BIO cannot tell the labels {other!r} and {label!r} apart: export JSON lines.")
