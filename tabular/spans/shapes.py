"""Reads lists of spans as people and tools write them: as triples, or as objects under the usual key names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from tabular.json_rows import as_typed
from tabular.labels import GAPS, label_key
from tabular.nested import as_list, objects, parsed
from tabular.spans.record import EXAMPLE, MAX_LINKS, MAX_SPANS, Link, Span, in_order

SPAN_NAMES = ("spans", "entities", "ents", "mentions", "ner")
STARTS = (
    "start",
    "start_offset",
    "startOffset",
    "start_char",
    "char_start",
    "begin",
    "start_index",
    "start_idx",
)
ENDS = ("end", "end_offset", "endOffset", "end_char", "char_end", "stop", "end_index", "end_idx")
LABELS = ("label", "labels", "type", "tag", "entity_group", "entity_type", "category", "class", "entity")
FOLLOW_UPS = ("follow_up", "severity")
QUOTES = ("text", "quote", "span_text", "mention")
SOURCES, TARGETS = ("from_id", "head", "source", "from"), ("to_id", "child", "tail", "target", "to")
# How a list of spans opens: with an object that has a start, or with two numbers and a label.
START_KEY = rf"""["'](?:{"|".join(STARTS)})["']+\s*:"""
WHOLE = r"""\s*["']?\d+(?:\.0)?["']?\s*"""
OPENING = re.compile(
    rf"""\[\s*(?:\{{[^{{}}]{{0,2000}}?{START_KEY}{WHOLE}[,}}]|[\[(]{WHOLE},{WHOLE},\s*["'])"""
)
# Under a name that says so, less will do.
NAMED_OPENING = re.compile(rf"""(?s)\[\s*(?:\{{.{{0,2000}}?{START_KEY}|[\[(]{WHOLE},)""")
# What stands in the place of a text that a tool fetches.
ADDRESS = re.compile(r"[a-z][a-z\d-]*://\S+|\S+\.txt")
# Python prints a triple as a tuple.
TUPLE = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|[()]""")


class Mark(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A span as a file has it, whose offsets are yet to be checked. `text` is the words that it quotes."""

    start: int
    end: int
    label: str
    follow_up: str | None = None
    chain: int | None = None
    links: tuple[Link, ...] = ()
    text: str | None = None


DECODER = msgspec.json.Decoder(list[Mark])


def are_spans(name: str, cells: Iterable[str]) -> bool:
    """Whether a column plainly holds lists of spans. Its first cell that says anything tells."""
    has_lists = False
    for cell in cells:
        if cell == "[]":
            has_lists = True
        elif not is_gap(cell):
            return bool(
                OPENING.match(cell.lstrip()) or (name in SPAN_NAMES and NAMED_OPENING.match(cell.lstrip()))
            )
    return has_lists and name in SPAN_NAMES


def is_gap(cell: str) -> bool:
    """Whether a cell says nothing, as an empty one or NaN does."""
    return len(cell) < 10 and "[" not in cell and label_key(cell) in (*GAPS, "", "null", "none", "na", "n/a")


def is_offset(given: Any) -> bool:
    return as_typed(given).strip().removesuffix(".0").isdecimal()


def marks_in(cell: str) -> list[Mark]:
    """The spans in a cell. Raises ValueError with what would be right."""
    try:
        marks = DECODER.decode(cell)
    except (msgspec.DecodeError, RecursionError):
        marks = marks_of(list_in(cell))
    if len(marks) > MAX_SPANS:
        raise ValueError(f"a list of at most {MAX_SPANS:,} spans")
    links = [(place, link.to) for place, mark in enumerate(marks) for link in mark.links]
    if len(links) > MAX_LINKS:
        raise ValueError(f"a list with at most {MAX_LINKS:,} links")
    if links and any(to == place or not 0 <= to < len(marks) for place, to in links):
        raise ValueError("a list in which each link goes to another of its spans, counted from 0")
    return marks


def list_in(cell: str) -> Any:
    """The list in a cell, as JSON or Python writes it. Any other cell stays as it is."""
    if isinstance(entries := parsed(cell.strip()), str) and "(" in cell:
        return parsed(TUPLE.sub(lambda part: part[1] or {"(": "[", ")": "]"}[part[0]], cell.strip()))
    return entries


def marks_of(entries: Any, relations: Any = ()) -> list[Mark]:
    """The spans in a list. `relations` name their ends by the spans' ids, or else by their places."""
    if not isinstance(entries, list):
        raise ValueError(EXAMPLE)
    if len(as_list(relations)) > MAX_LINKS:
        raise ValueError(f"a list with at most {MAX_LINKS:,} links")
    marks: list[Mark] = []
    places = {}
    for number, entry in enumerate(entries):
        if isinstance(entry, list) and 2 <= len(entry) <= 3:
            entry = dict(zip(("start", "end", "label"), entry, strict=False))
        if not isinstance(entry, dict):
            raise ValueError(EXAMPLE)
        places[as_typed(entry.get("id", number))] = len(marks)
        marks += _marks(entry)
    for relation in objects(relations):
        ends = [places.get(as_typed(first_of(relation, keys))) for keys in (SOURCES, TARGETS)]
        if ends[0] is None or ends[1] is None:
            raise ValueError("a list of spans that has both ends of each relation")
        link(marks, ends[0], ends[1], as_typed(first_of(relation, (*LABELS, "relation"))))
    return marks


def prodigy_marks(spans: list[dict[str, Any]], relations: Any) -> list[Mark]:
    """Prodigy's spans. A relation gives the places of its ends, which may be bare tokens, and so become spans."""
    marks = marks_of([{key: span.get(key) for key in ("start", "end", "label", "text")} for span in spans])
    places = {(mark.start, mark.end): place for place, mark in enumerate(marks)}
    for relation in objects(relations):
        ends = []
        for end in marks_of([relation.get("head_span"), relation.get("child_span")]):
            ends.append(places.setdefault((end.start, end.end), len(marks)))
            if ends[-1] == len(marks):
                marks.append(end)
        link(marks, ends[0], ends[-1], as_typed(relation.get("label")))
    return marks


def link(marks: list[Mark], source: int, target: int, label: str) -> None:
    """Relate the spans at two places. A span is never related to itself."""
    if source != target:
        marks[source].links += (Link(target, label),)


def cell_of(marks: Sequence[Mark]) -> str:
    return msgspec.json.encode(marks).decode()


def stored_cell(marks: Sequence[Mark]) -> str:
    """The spans in order, and without their quotes, as a vote stores them."""
    spans = [Span(m.start, m.end, m.label, m.follow_up or "", m.chain or 0, m.links) for m in marks]
    return msgspec.json.encode(in_order(spans)).decode()


def first_of(entry: Mapping[str, Any], keys: Sequence[str]) -> Any:
    """The value of the first of these keys that is filled."""
    return next((entry[key] for key in keys if entry.get(key) is not None), None)


def offset(given: Any) -> int:
    """A whole number, also as pandas writes it in a column with gaps."""
    with suppress(ValueError):
        return int(as_typed(given).strip().removesuffix(".0"))
    raise ValueError(
        f"a list of spans whose starts and ends are whole numbers, as {as_typed(given)[:20]!r} is not"
    )


def _marks(entry: dict[str, Any]) -> list[Mark]:
    """An object's span, once for each of its labels."""
    start, end = first_of(entry, STARTS), first_of(entry, ENDS)
    if start is None or end is None:
        raise ValueError(EXAMPLE)
    labels, quote = first_of(entry, LABELS), first_of(entry, QUOTES)
    links = tuple(
        Link(offset(each.get("to")), as_typed(each.get("label"))) for each in objects(entry.get("links"))
    )
    return [
        Mark(
            offset(start),
            offset(end),
            as_typed(label),
            as_typed(first_of(entry, FOLLOW_UPS)) or None,
            offset(entry["chain"]) if entry.get("chain") else None,
            links,
            None if quote is None else as_typed(quote),
        )
        for label in as_list(labels) or [labels or ""]
    ]
