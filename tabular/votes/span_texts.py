"""Finds the column whose text the spans of a table are on."""

from contextlib import suppress
from itertools import islice

from tabular.reading import NONE, Unclear
from tabular.spans.columns import has_guards, unguarded
from tabular.spans.offsets import COUNTINGS, recounted
from tabular.spans.shapes import ADDRESS, QUOTES, Mark, are_spans, marks_in, offset
from tabular.table import Table, column_name
from tabular.votes.columns import present
from tabular.votes.found import Found
from tabular.votes.purpose import Purpose
from tabular.votes.span_answers import SPANS, texts_of

TEXTS = ("text", "sentence", "tweet", "document", "content", "abstract", "passage", "target")
ROWS_LOOKED_AT = 500


def settle_spans(found: Found, key: str, kind: str | None, purpose: Purpose) -> str | None:
    """The kind to read a question as. For spans it finds their text, and keeps that as the file has it."""
    # A tool's other lists, such as regions of sound, have been made labels by now.
    if kind != "text" and are_spans(key, found.answers[key].dropna()):
        found.kinds[key] = SPANS
    if kind != SPANS and not (found.kinds.get(key) == SPANS and kind is None):
        found.span_fields.pop(key, None)
        return kind
    field = text_column(found, key, purpose)
    is_new = field not in (own for other, own in found.span_fields.items() if other != key)
    if not field:
        found.span_fields.pop(key, None)
        found.votes = found.votes.drop(columns="text", errors="ignore")
        return SPANS
    if is_new and ((found.is_own and found.table.delimited) or has_guards(found.table)):
        found.others[field] = list(map(unguarded, found.others[field].fillna("")))
    found.span_fields[key] = field
    found.others[field] = texts_of(found, key)
    found.votes["text"] = found.others[field].to_numpy()
    return SPANS


def text_column(found: Found, key: str, purpose: Purpose) -> str:
    """The column that is named by the user, the tool or the study, or else the one that fits. It may be none."""
    known = {column_name(str(name)): str(name) for name in found.others}
    if said := column_name(found.reading.text):
        if said not in known and said != NONE:
            raise Unclear(f"{found.table.name} has no column named {found.reading.text}", "text", list(known))
        return known.get(said, "")
    own = asked.field if (asked := (purpose.questions or {}).get(key)) else ""
    # In our own export, an item's column gives way to one of ours with its name.
    names = [found.span_fields.get(key, ""), f"item_{own}" if found.is_own and own else "", own, "text"]
    usual = next((known[name] for name in map(column_name, names) if name and name in known), "")
    marks = _first_marks(found, key)
    has_quotes = any(mark.text for each in marks.values() for mark in each)
    if usual and (not has_quotes or _fits(found, usual, marks)):
        return usual
    fitting = [name for name in known.values() if _fits(found, name, marks)]
    if usual and not fitting and all(map(ADDRESS.fullmatch, found.others[usual].fillna(""))):
        return ""
    if usual:
        return fitting[0] if len(fitting) == 1 else usual
    if len(likely := fitting or [name for name in known.values() if column_name(name) in TEXTS]) > 1:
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


def _first_marks(found: Found, key: str) -> dict[int, list[Mark]]:
    """By their place among the votes, the first lists of spans that are not empty."""
    cells = enumerate(found.answers[key].fillna("").tolist())
    marks = {}
    for number, cell in islice(((n, cell) for n, cell in cells if len(cell) > 4), ROWS_LOOKED_AT):
        with suppress(ValueError):
            marks[number] = marks_in(cell)
    return marks


def _fits(found: Found, name: str, marks: dict[int, list[Mark]]) -> bool:
    """Whether a column holds words in which these spans lie, and stand on what they quote."""
    texts = found.others[name].iloc[list(marks)].fillna("").tolist()
    filled = [(text, own) for text, own in zip(texts, marks.values(), strict=True) if text and own]
    is_words = column_name(name) in TEXTS or any(
        own[0].text or (" " in text and text[0] not in "[{") for text, own in filled
    )
    return (is_words and bool(filled)) and all(
        any(recounted(own, text, way) for way in COUNTINGS) for text, own in filled
    )
