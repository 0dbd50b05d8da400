"""Finds the column whose text the spans of a table are on."""

from contextlib import suppress
from itertools import islice

from tabular.reading import NONE, Unclear
from tabular.spans.offsets import UNSEEN
from tabular.spans.shapes import QUOTES, marks_in, offset
from tabular.table import Table, column_name
from tabular.votes.columns import present
from tabular.votes.found import Found
from tabular.votes.purpose import Purpose

TEXTS = ("text", "sentence", "tweet", "document", "content", "abstract", "passage", "target")
ROWS_LOOKED_AT = 500


def text_column(found: Found, key: str, purpose: Purpose) -> str:
    """The column that the user or the study names, or else the one that has room for the spans. It may be none."""
    known = {column_name(str(name)): str(name) for name in found.others}
    if said := column_name(found.reading.text):
        if said not in known and said != NONE:
            raise Unclear(f"{found.table.name} has no column named {found.reading.text}", "text", known)
        return known.get(said, "")
    if found.span_fields.get(key) in found.others:
        return found.span_fields[key]
    asked = (purpose.questions or {}).get(key)
    if usual := next((name for name in (asked.field if asked else "", "text") if name in known), None):
        return known[usual]
    roomy = _with_room(found, key, list(known.values()))
    named = [name for name in known.values() if column_name(name) in TEXTS]
    if len(likely := roomy or named) > 1:
        raise Unclear(
            f"The spans in {found.table.name} could be on {' or '.join(likely[:5])}", "text", likely
        )
    return next(iter(likely), "")


def quote_column(table: Table, start: str, end: str) -> str | None:
    """Where a row is one span, the column of its words: the one whose cells are as long as the spans."""
    lengths = {}
    for row, (first, last) in enumerate(
        islice(zip(*map(table.column, (start, end)), strict=True), ROWS_LOOKED_AT)
    ):
        with suppress(ValueError):
            lengths[row] = offset(last) - offset(first)
    for name in present(table, (*QUOTES, "span", "word", "words", "entity", "surface", "token", "phrase")):
        cells = table.column(name)
        if 2 * sum(abs(len(cells[row]) - length) <= 1 for row, length in lengths.items()) > len(lengths):
            return name
    return None


def _with_room(found: Found, key: str, names: list[str]) -> list[str]:
    """The columns of words in which the first spans all fit, and stand on what they quote."""
    marks = {}
    for number, cell in enumerate(found.answers[key].head(ROWS_LOOKED_AT).fillna("").tolist()):
        with suppress(ValueError):
            marks[number] = marks_in(cell)

    def has_room(name: str) -> bool:
        texts = found.others[name].head(ROWS_LOOKED_AT).fillna("").tolist()
        is_words = column_name(name) in TEXTS or any(" " in text and text[0] not in "[{" for text in texts)
        filled = [(texts[number], mark) for number, own in marks.items() if texts[number] for mark in own]
        return (is_words and bool(filled)) and all(
            # An emoji may count twice.
            2 * mark.end <= len(text.encode("utf-16-le", "replace"))
            and UNSEEN.sub("", mark.text or "") in UNSEEN.sub("", text if mark.text else "")
            for text, mark in filled
        )

    return list(filter(has_room, names))
