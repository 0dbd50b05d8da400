"""Reads brat's standoff files, a `.txt` and an `.ann` for each document, as a table for each annotator."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from msgspec.structs import replace

from errors import UserError
from tabular.spans.offsets import CHARACTERS, COUNTINGS, recounted
from tabular.spans.placing import Marked, place
from tabular.spans.shapes import Mark, link, stored_cell
from tabular.table import Table

NAME = "brat"
ENTITY = re.compile(r"(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)")
# What a list of spans cannot hold, as a note says it.
LOSSES = {
    "pieces": "Spans in several pieces were read as one, with the words between the pieces",
    "E": "Events were left out, but their triggers stay as spans",
    "of_events": "Relations and attributes of events were left out",
    "N": "Normalisations were left out",
    "#": "Notes were left out",
    "unannotated": "Texts without an .ann file have no votes",
}


@dataclass
class Document:
    path: Path
    text: str
    # None where it has no `.ann` file.
    marks: list[Mark] | None = None
    # The place of a span, an attribute's name, and its value.
    attributes: list[tuple[int, str, str]] = field(default_factory=list)


def is_brat(files: Sequence[Path]) -> bool:
    return any(path.suffix == ".ann" for path in files)


def read_brat(files: Sequence[Path], read: Callable[[Path], str]) -> list[Table]:
    """`read` gives a file's text exactly as it is. Other files, such as brat's settings, are passed over."""
    lost: Counter[str] = Counter()
    documents = _documents(files, read, lost)
    notes = _choose_follow_up(documents) + [f"{LOSSES[what]}: {count:,}." for what, count in lost.items()]
    tables = []
    for worker, own in _by_worker(documents).items():
        names = [f"{each.path.parent.name}/{each.path.name}" for each in own.values()]
        header = ["id", "text", "spans"]
        table = Table(worker, header, [], [1] * len(own), headings=header, layout=NAME, row_files=names)
        votes = [Marked(row, each.text, each.marks or []) for row, each in enumerate(own.values())]
        place(table, votes, CHARACTERS, "")
        table.rows = [
            [id_, each.text, "" if each.marks is None else stored_cell(vote.marks)]
            for (id_, each), vote in zip(own.items(), votes, strict=True)
        ]
        table.row_files, table.row_numbers = [], list(range(1, len(own) + 1))
        table.source, table.path = worker, Path(worker)
        tables.append(table)
    tables[0].notes += notes
    return tables


def _documents(files: Sequence[Path], read: Callable[[Path], str], lost: Counter[str]) -> list[Document]:
    texts = defaultdict(list)
    for path in (path for path in files if path.suffix == ".txt"):
        texts[path.stem].append(path)
    documents, used = [], set()
    for path in (path for path in files if path.suffix == ".ann"):
        # The annotators' folders may share one copy of the texts.
        found = [each for each in texts[path.stem] if each.parent == path.parent] or texts[path.stem]
        if len(found) != 1:
            raise UserError(
                f"{path.name} needs {path.stem}.txt beside it: give the folder, or a zip archive of it."
            )
        used.add(found[0])
        documents.append(_document(path, read(found[0]).replace("\0", "\ufffd"), read(path), lost))
    bare = [path for paths in texts.values() for path in paths if path not in used]
    lost.update("unannotated" for _ in bare)
    return documents + [
        Document(path, read(path).removeprefix("\ufeff").replace("\0", "\ufffd")) for path in bare
    ]


def _document(path: Path, text: str, standoff: str, lost: Counter[str]) -> Document:
    lines = [line.rstrip("\r").split("\t", 2) for line in standoff.removeprefix("\ufeff").split("\n")]
    marks: list[Mark] = []
    document, places = Document(path, text.removeprefix("\ufeff"), marks), {}
    others = {line[0] for line in lines if line[0][:1] in ("E", "R")}
    groups: list[set[int]] = []
    # A relation may stand before its spans.
    for number, (id_, *rest) in sorted(enumerate(lines, 1), key=lambda line: line[1][0][:1] != "T"):
        kind, parts = id_[:1], rest[0].split() if rest else []
        try:
            if kind == "T":
                places[id_] = len(marks)
                marks.append(_mark(rest, document.text, lost))
            elif kind in ("E", "N", "#"):
                lost[kind] += 1
            elif kind in ("R", "A", "M", "*"):
                ends = [part.rpartition(":")[2] for part in (parts[1:2] if kind in "AM" else parts[1:])]
                if others.intersection(ends):
                    lost["of_events"] += 1
                elif kind == "R":
                    source, target = map(places.__getitem__, ends)
                    link(marks, source, target, parts[0])
                elif kind == "*":
                    groups.append({places[end] for end in ends})
                else:
                    document.attributes.append((places[ends[0]], parts[0], " ".join(parts[2:]) or parts[0]))
            elif id_.strip():
                raise ValueError
        except (ValueError, LookupError) as error:
            problem = (
                f"there is no span {error}" if isinstance(error, KeyError) else "this is no line of brat's"
            )
            raise UserError(f"{path.parent.name}/{path.name}, line {number}: {problem}.") from None
    # A span in two groups is listed for each, which makes one chain of them.
    marks += [
        replace(marks[at], chain=chain) for chain, group in enumerate(groups, 1) for at in sorted(group)
    ]
    if text != document.text and any(recounted(marks, text, way) for way in COUNTINGS):
        # brat counts a byte order mark, and an editor that added one did not.
        marks[:] = [replace(mark, start=max(mark.start - 1, 0), end=mark.end - 1) for mark in marks]
    return document


def _mark(rest: list[str], text: str, lost: Counter[str]) -> Mark:
    if not (found := ENTITY.fullmatch(rest[0].strip())):
        raise ValueError
    edges = sorted(map(int, re.split("[ ;]", found[2])))
    # brat also cuts a span at each line end.
    if any(text[end:start].strip() for end, start in zip(edges[1::2], edges[2::2], strict=False)):
        lost["pieces"] += 1
        return Mark(edges[0], edges[-1], found[1])
    return Mark(edges[0], edges[-1], found[1], text=rest[1] if len(rest) > 1 else None)


def _choose_follow_up(documents: list[Document]) -> list[str]:
    """Make the commonest attribute the spans' follow-up, and return notes."""
    counts = Counter(name for document in documents for _, name, _ in document.attributes)
    if not counts:
        return []
    chosen, *others = sorted(counts, key=lambda name: (-counts[name], name))
    for document in documents:
        marks = document.marks or []
        values = {
            (marks[at].start, marks[at].end, marks[at].label): value
            for at, name, value in document.attributes
            if name == chosen
        }
        for mark in marks:
            mark.follow_up = values.get((mark.start, mark.end, mark.label))
    left = ", ".join(f"{name} ({counts[name]:,})" for name in others[:20])
    return [f"The attribute {chosen} was read as the follow-up."] + (
        [f"A span has one follow-up, so these attributes were left out: {left}."] if others else []
    )


def _by_worker(documents: list[Document]) -> dict[str, dict[str, Document]]:
    """By annotator, the documents by id. The annotators are the outermost folders that have no document twice."""
    folders = [_folders(document.path) for document in documents]
    levels = enumerate(zip_longest(*folders))
    shared = next((level for level, names in levels if len(set(names)) > 1), len(folders[0]) - 1)
    folders = [own[shared:] or own[-1:] for own in folders]

    def repeats(level: int) -> int:
        seen = {
            (own[level : level + 1], each.path.stem, each.text)
            for own, each in zip(folders, documents, strict=True)
        }
        return len(documents) - len(seen)

    level = min(range(max(map(len, folders))), key=repeats)
    workers = [own[min(level, len(own) - 1)] for own in folders]
    is_plain = len(set(zip(workers, (each.path.stem for each in documents), strict=True))) == len(documents)
    found: dict[str, dict[str, Document]] = defaultdict(dict)
    for worker, own, document in zip(workers, folders, documents, strict=True):
        parts = [] if is_plain else [part for at, part in enumerate(own) if at != level]
        if found[worker].setdefault("/".join([*parts, document.path.stem]), document) is not document:
            raise UserError(f"Two folders named {worker} have {document.path.name}: rename one.")
    return dict(sorted(found.items()))


def _folders(path: Path) -> tuple[str, ...]:
    """The folders that a file lies in. An archive is one, wherever it was unpacked."""
    parts = path.absolute().parent.parts
    start = max((at for at, part in enumerate(parts) if part.lower().endswith(".zip")), default=0)
    return tuple(re.sub(r"(?i)\.zip$", "", part) for part in parts[start:])
