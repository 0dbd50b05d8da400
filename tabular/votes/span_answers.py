"""Turns the cells of a question about spans into their one form, on the texts that the file gives."""

from collections.abc import Callable, Sequence

import msgspec
import pandas as pd
from msgspec.structs import replace

from tabular.labels import GAPS, label_key
from tabular.reading import Unclear
from tabular.spans.offsets import CHARACTERS
from tabular.spans.record import Link, Span, in_order, relabelled
from tabular.spans.shapes import Mark, marks_in
from tabular.votes.found import Found
from tabular.votes.kinds import written
from tabular.votes.repeats import PART_OF_ITEM
from tabular.votes.span_places import Marked, place
from tabular.votes.tidying import tidy_label
from tabular.votes.tools.answers import NOTHING_CHOSEN, note_regions

SPANS = "spans"
# Says what the names of one part of the spans stand for: "label", "follow_up" or "links".
Matcher = Callable[[str, list[str]], dict[str, str]]


def read_spans(found: Found, key: str, matcher: Matcher) -> pd.Series:
    """For each vote, its spans as JSON in the form of `tabular.spans.record`, or nothing."""
    cells, field = found.answers[key].fillna("").tolist(), found.span_fields.get(key)
    texts = found.others[field].tolist() if field else [""] * len(cells)
    votes = {
        number: Marked(row, text, _marks(found, row, cell))
        for number, (row, cell, text) in enumerate(zip(found.votes.index, cells, texts, strict=True))
        if not _is_gap(cell)
    }
    said = found.reading.offsets or (CHARACTERS if found.is_own else "")
    countings = place(found.table, list(votes.values()), found.counting, said)
    if len(countings) == 1 and not found.is_own:
        found.reading = replace(found.reading, offsets=countings.pop())
    marks = [mark for vote in votes.values() for mark in vote.marks]
    labels = _meanings(matcher, "label", [mark.label for mark in marks])
    follow_ups = _meanings(matcher, "follow_up", [mark.follow_up or "" for mark in marks])
    relations = _meanings(matcher, "links", [link.label for mark in marks for link in mark.links])
    # A label that means nothing takes its spans with it, but a span need not have one.
    dropped = {label for label, meaning in labels.items() if not meaning and label.strip()}
    encode, answers = msgspec.json.encode, [""] * len(cells)
    for number, vote in votes.items():
        spans = [
            Span(
                mark.start,
                mark.end,
                labels[mark.label],
                follow_ups[mark.follow_up or ""],
                mark.chain or 0,
                mark.links and _links(mark.links, relations),
            )
            for mark in vote.marks
        ]
        if dropped and any(mark.label in dropped for mark in vote.marks):
            spans = _without(spans, [mark.label in dropped for mark in vote.marks])
        answers[number] = encode(spans if _is_in_order(spans) else in_order(spans)).decode()
    return pd.Series(answers, found.votes.index, dtype=object)


def texts_of(found: Found, key: str) -> list[str]:
    """For each vote, the text of its item exactly as the file has it. It is empty where the file has none."""
    field = found.span_fields[key]
    texts = found.others[field].fillna("").tolist()
    items, by_item = found.votes["item"].tolist(), dict[str, tuple[str, int]]()
    for row, item, text in zip(found.votes.index, items, texts, strict=True):
        if text and item and (first := by_item.setdefault(item, (text, row)))[0] != text:
            raise _other_text(found, field, item, first[1], row)
    return [by_item[item][0] if item in by_item else text for item, text in zip(items, texts, strict=True)]


def as_labels(found: Found, key: str) -> pd.Series:
    """Each vote's spans as the labels that they carry, for a question that is not about spans."""
    note_regions(found.table)
    cells = found.answers[key].fillna("")
    labels = [
        None if _is_gap(cell) else {mark.label for mark in _marks(found, row, cell)} - {""}
        for row, cell in zip(cells.index, cells.tolist(), strict=True)
    ]
    is_multi = any(len(each) > 1 for each in labels if each)
    as_cell = written if is_multi else lambda each: "".join(each) or NOTHING_CHOSEN
    return pd.Series(["" if each is None else as_cell(each) for each in labels], cells.index, dtype=object)


def _is_gap(cell: str) -> bool:
    return len(cell) < 10 and "[" not in cell and label_key(cell) in (*GAPS, "", "null", "none", "na", "n/a")


def _marks(found: Found, row: int, cell: str) -> list[Mark]:
    try:
        return marks_in(cell)
    except ValueError as wanted:
        raise found.table.mistake(row, f"{cell[:60]!r} is not {wanted}") from None


def _meanings(matcher: Matcher, part: str, names: list[str]) -> dict[str, str]:
    tidy = {name: tidy_label(name) for name in dict.fromkeys(names)}
    meanings = matcher(part, list(dict.fromkeys(filter(None, tidy.values()))))
    return {name: meanings.get(label, label) for name, label in tidy.items()}


def _links(links: Sequence[Link], relations: dict[str, str]) -> tuple[Link, ...]:
    kept = (link for link in links if relations[link.label] or not link.label.strip())
    return tuple(Link(link.to, relations[link.label]) for link in kept)


def _without(spans: list[Span], is_dropped: list[bool]) -> list[Span]:
    marked = [
        replace(span, label="" if gone else f"+{span.label}")
        for span, gone in zip(spans, is_dropped, strict=True)
    ]
    kept = relabelled(marked, {span.label: span.label for span in marked})
    return [replace(span, label=span.label[1:]) for span in kept]


def _is_in_order(spans: list[Span]) -> bool:
    """Whether `in_order`, which is far slower, would surely change nothing."""
    start = -1
    for span in spans:
        if span.start <= start or span.links or span.chain:
            return False
        start = span.start
    return True


def _other_text(found: Found, field: str, item: str, first: int, row: int) -> Unclear:
    parts = [name for name in map(str, found.others) if PART_OF_ITEM.fullmatch(name)]
    choices = {",".join([found.reading.item, *parts]): "if those together name the item"} if parts else {}
    return Unclear(
        f"The item {item[:60]} has one text in {found.table.place(first)} and another in {found.table.place(row)}, "
        "so its spans cannot be compared",
        "item",
        choices | {field: "if each text is an item"},
    )
