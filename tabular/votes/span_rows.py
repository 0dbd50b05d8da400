"""A table with a row for each span."""

from msgspec.structs import replace

from tabular.reading import BY_ROW, VoteReading
from tabular.spans.shapes import FOLLOW_UPS, LABELS, cell_of, is_gap, is_offset, marks_of, offset
from tabular.table import Table, column_name
from tabular.votes import long
from tabular.votes.columns import ABOUT_ITEM, LABEL, must_choose, present
from tabular.votes.found import Found
from tabular.votes.purpose import Purpose
from tabular.votes.span_answers import SPANS, texts_of
from tabular.votes.span_texts import quote_column, text_column
from tabular.votes.tools.building import file_of

UNSEEN_VOTES = (
    "The table has a row for each span, so someone who marked nothing in a text has a vote on it "
    "only where a row with no start and end says so."
)


def has_words(table: Table, start: str, end: str) -> bool:
    """Whether the starts and ends are places in a text, and so not times."""
    if quote_column(table, start, end):
        return True
    ends = [offset(cell) if is_offset(cell) else 0 for cell in table.column(end)[:100]]
    return any(
        all(not text or len(text) >= last for text, last in zip(table.column(name), ends, strict=False))
        for name in present(table, ABOUT_ITEM["text"])
    )


def read(
    table: Table, reading: VoteReading, purpose: Purpose, is_alone: bool, offsets: tuple[str, str]
) -> Found:
    """`offsets` names the columns of the start and the end."""
    quote = quote_column(table, *offsets)
    labels = [name for name in (*LABELS, *LABEL) if name in table.header and name != quote]
    label = column_name(reading.label) or next(iter(labels), None)
    parts = {"start": offsets[0], "end": offsets[1], "label": label, "text": quote}
    parts["follow_up"] = next(iter(present(table, FOLLOW_UPS)), None)
    found = long.read(table, replace(reading, label=label or offsets[0]), purpose, is_alone)
    found.kinds = dict.fromkeys(map(str, found.answers), SPANS)
    if found.reading.item in (BY_ROW, quote) or (
        found.reading.item == "id" and _are_span_ids(found, reading)
    ):
        raise must_choose(table, "item", [name for name in table.header if name not in parts.values()])
    found.others = found.others.drop(columns=[name for name in parts.values() if name in found.others])
    found.votes = found.votes.drop(columns=["text", "confidence", "score"], errors="ignore")
    columns = {key: table.column(name) for key, name in parts.items() if name}
    votes: dict[tuple[str, str, str], tuple[int, list[dict[str, str]]]] = {}
    for row, (item, worker) in enumerate(zip(found.votes["item"], found.votes["worker"], strict=True)):
        spans = votes.setdefault((file_of(table, row), item.strip(), worker.strip()), (row, []))[1]
        if not (is_gap(columns["start"][row]) and is_gap(columns["end"][row])):
            spans.append({key: cells[row] for key, cells in columns.items()})
    cells = {row: _cell(table, row, spans) for row, spans in votes.values()}
    key = next(iter(found.kinds))
    found.answers[key] = [cells.get(row, "") for row in found.votes.index]
    if field := text_column(found, key, purpose):
        # Only a vote's first row is kept, so the others' texts are compared now.
        found.span_fields[key] = field
        found.others[field] = texts_of(found, key)
    table.notes.append(UNSEEN_VOTES)
    return found.only(found.votes.index.isin(cells))


def _are_span_ids(found: Found, reading: VoteReading) -> bool:
    return not reading.item and not found.votes["item"].duplicated().any() and len(found.votes) > 1


def _cell(table: Table, row: int, spans: list[dict[str, str]]) -> str:
    try:
        return cell_of(marks_of(spans))
    except ValueError as wanted:
        raise table.mistake(row, f"the rows of this vote are not {wanted}") from None
