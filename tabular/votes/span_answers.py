"""Turns the cells of a question about spans into their one form, on the texts that the file gives."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec
import pandas as pd
from msgspec.structs import replace

from tabular.nested import objects, parsed
from tabular.reading import Unclear
from tabular.spans.offsets import CHARACTERS
from tabular.spans.placing import Marked, place
from tabular.spans.record import Link, Span, as_answer, in_order, relabelled
from tabular.spans.shapes import STARTS, Mark, first_of, is_gap, marks_in
from tabular.votes.found import Found
from tabular.votes.kinds import written
from tabular.votes.repeats import PART_OF_ITEM
from tabular.votes.tidying import tidy_label
from tabular.votes.tools.answers import NOTHING_CHOSEN, note_regions

SPANS = "spans"
# Says what the names of one part of the spans stand for: "label", "follow_up" or "links".
Matcher = Callable[[str, list[str]], dict[str, str]]
# What each part is called where the file gives it no name.
UNNAMED = {"label": "span", "follow_up": "", "links": "related"}


def read_spans(found: Found, cells: pd.Series, field: str, matcher: Matcher, for_study: bool) -> pd.Series:
    """For each vote, its spans as JSON in the form of `tabular.spans.record`, or nothing.

    A study has the texts that the file may lack, so there spans keep their quotes, and may have only those.
    """
    answers = ["" if is_gap(cell) else cell for cell in cells.fillna("").tolist()]
    texts = found.others[field].tolist() if field else [""] * len(answers)
    votes = {
        number: Marked(row, text, _marks(found, row, cell))
        for number, (row, cell, text) in enumerate(zip(found.votes.index, answers, texts, strict=True))
        if cell and not (for_study and _only_quotes(cell))
    }
    is_counted = found.is_own or found.is_counted
    said = CHARACTERS if is_counted else found.reading.offsets
    countings = place(found.table, list(votes.values()), found.counting, said)
    if for_study and found.counting and any(vote.marks and not vote.text for vote in votes.values()):
        # The study has the texts, and recounts these by the reading.
        countings = {said or found.counting}
    if len(countings) == 1 and not is_counted:
        found.reading = replace(found.reading, offsets=countings.pop())
    marks = [mark for vote in votes.values() for mark in vote.marks]
    labels = _meanings(matcher, "label", (mark.label for mark in marks))
    follow_ups = _meanings(matcher, "follow_up", (mark.follow_up or "" for mark in marks))
    relations = _meanings(matcher, "links", (link.label for mark in marks for link in mark.links))
    is_renamed, encode = any(old != new for old, new in labels.items()), msgspec.json.encode
    for number, vote in votes.items():
        spans = [
            Span(
                mark.start,
                mark.end,
                mark.label,
                follow_ups[mark.follow_up or ""],
                mark.chain or 0,
                mark.links
                and tuple(Link(x.to, relations[x.label]) for x in mark.links if relations[x.label]),
            )
            for mark in vote.marks
        ]
        spans = relabelled(spans, labels) if is_renamed else spans
        spans = spans if _is_in_order(spans) else in_order(spans)
        answers[number] = encode(
            _quoting(spans, vote.marks) if for_study and not vote.text else spans
        ).decode()
    return pd.Series(answers, found.votes.index, dtype=object)


def texts_of(found: Found, key: str) -> list[str]:
    """For each vote, the text of its item exactly as the file has it. It is empty where the file has none."""
    field = found.span_fields[key]
    texts = [text.replace("\0", "\ufffd") for text in found.others[field].fillna("").tolist()]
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
        None if is_gap(cell) else {mark.label for mark in _marks(found, row, cell)} - {""}
        for row, cell in zip(cells.index, cells.tolist(), strict=True)
    ]
    is_multi = any(len(each) > 1 for each in labels if each)
    as_cell = written if is_multi else lambda each: "".join(each) or NOTHING_CHOSEN
    labels = [each or None for each in labels] if found.has_unread else labels
    return pd.Series(["" if each is None else as_cell(each) for each in labels], cells.index, dtype=object)


def _marks(found: Found, row: int, cell: str) -> list[Mark]:
    try:
        return marks_in(cell)
    except ValueError as wanted:
        raise found.table.mistake(row, f"{cell[:60]!r} is not {wanted}") from None


def _only_quotes(cell: str) -> bool:
    return cell.count('"text"') > cell.count('"start') and any(
        "text" in x and first_of(x, STARTS) is None for x in objects(parsed(cell))
    )


def _meanings(matcher: Matcher, part: str, names: Iterable[str]) -> dict[str, str]:
    tidy = {name: tidy_label(name) or UNNAMED[part] for name in dict.fromkeys(names)}
    meanings = matcher(part, list(dict.fromkeys(filter(None, tidy.values()))))
    return {name: meanings.get(label, label) for name, label in tidy.items()}


def _quoting(spans: list[Span], marks: list[Mark]) -> list[dict[str, Any]]:
    quotes = {(mark.start, mark.end): {"text": mark.text} for mark in marks if mark.text}
    return [span | quotes.get((span["start"], span["end"]), {}) for span in as_answer(spans)]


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
