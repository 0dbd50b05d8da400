"""Tables of spans: a list in a cell for each vote, a column of such lists for each worker, or a row for each span."""

from operator import itemgetter

import pandas as pd
from msgspec.structs import replace

from tabular.nested import objects
from tabular.reading import BY_ROW, Unclear, VoteReading
from tabular.spans.shapes import (
    ENDS,
    FOLLOW_UPS,
    LABELS,
    SPAN_NAMES,
    STARTS,
    are_spans,
    cell_of,
    list_in,
    marks_of,
)
from tabular.table import Table, column_name
from tabular.votes import long
from tabular.votes.columns import ABOUT_ITEM, LABEL, WORKER, is_by_file, must_choose, named_among, present
from tabular.votes.found import Found
from tabular.votes.label_column import predicted_names
from tabular.votes.left_out import is_derived
from tabular.votes.purpose import Purpose
from tabular.votes.raters import RATER
from tabular.votes.span_answers import SPANS, texts_of
from tabular.votes.span_texts import quote_column, text_column
from tabular.votes.tools.building import file_of

UNSEEN_VOTES = (
    "The table has a row for each span, so someone who marked nothing in a text has a vote on it "
    "only where a row with no start and end says so."
)


def span_columns(table: Table) -> list[str]:
    """The columns that plainly hold lists of spans."""
    columns = enumerate(table.header)
    return [name for place, name in columns if name and are_spans(name, map(itemgetter(place), table.rows))]


def offset_columns(table: Table) -> tuple[str, str] | None:
    """Where a row is one span, the columns of its start and its end."""
    starts, ends = (present(table, [*map(column_name, keys), f"span_{keys[0]}"]) for keys in (STARTS, ENDS))
    if len(starts) != 1 or len(ends) != 1:
        return None
    cells = [cell.strip().removesuffix(".0") for name in starts + ends for cell in table.column(name)[:100]]
    return (starts[0], ends[0]) if any(cells) and all(map(str.isdecimal, filter(None, cells))) else None


def read(table: Table, reading: VoteReading, purpose: Purpose, is_alone: bool) -> Found | None:
    """None unless spans may be what is wanted, and the table has some."""
    kinds = {key: asked.kind for key, asked in (purpose.questions or {}).items()}
    is_wanted = SPANS in kinds.values()
    if kinds and not is_wanted and None not in kinds.values():
        return None
    if len(kinds) > 1 and purpose.in_columns(table.header, reading):
        return None
    if len(kinds) > 1 and kinds[purpose.main_key(table.name)] != SPANS:
        return None
    lists = span_columns(table)
    if not lists and (offsets := offset_columns(table)) and (is_wanted or _has_words(table, *offsets)):
        return _by_span(table, reading, purpose, is_alone, offsets)
    if not lists and not is_wanted:
        return None
    named = named_among(table, "label", reading.label, table.header) if reading.label else []
    if len(named) > 1 or (named and named[0] not in lists and not is_wanted):
        return None
    if not named and (workers := _worker_columns(table, reading, purpose, lists, is_alone)):
        return _by_column(table, reading, purpose, workers)
    if not (column := named[0] if named else _answer_column(table, purpose, lists, is_wanted)):
        return None
    found = _rows(table, replace(reading, label=column), purpose, is_alone)
    _add_relations(found)
    return found


def _rows(table: Table, reading: VoteReading, purpose: Purpose, is_alone: bool) -> Found:
    found = long.read(table, reading, purpose, is_alone)
    found.kinds = dict.fromkeys(map(str, found.answers), SPANS)
    return found


def _answer_column(table: Table, purpose: Purpose, lists: list[str], is_wanted: bool) -> str | None:
    own = [name for name in lists if name not in ABOUT_ITEM["truth"] and not is_derived(name)] or lists
    if purpose.predictions:
        own = [name for name in own if name in predicted_names(table)] or own
    # Spans beside a label may be what the workers were shown.
    labels = [] if is_wanted or not own else [name for name in present(table, LABEL) if name not in lists]
    if len(own) + len(labels) > 1:
        raise must_choose(table, "label", [*own, *labels])
    return next(iter(own or (present(table, SPAN_NAMES) if is_wanted else [])), None)


def _worker_columns(
    table: Table, reading: VoteReading, purpose: Purpose, lists: list[str], is_alone: bool
) -> list[str]:
    """The columns that each hold one worker's spans."""
    if reading.worker and not is_by_file(reading, table.header):
        named = named_among(table, "worker", reading.worker, table.header)
        return named if set(named) & set(lists) else []
    own = [name for name in lists if name not in ABOUT_ITEM["truth"] and not is_derived(name)]
    if len(own) < 2 or present(table, WORKER) or reading.worker or purpose.predictions or not is_alone:
        return []
    if not all(map(RATER.fullmatch, own)) and any(
        name in (*SPAN_NAMES, *LABEL) or "pre" in name for name in own
    ):
        raise Unclear(
            f"{table.name} has several columns of spans", "worker", {",".join(own): "if each is a worker's"}
        )
    if left := [name for name in lists if name not in own]:
        table.notes.append(f"These were not read as workers: {', '.join(left)}.")
    return own


def _by_column(table: Table, reading: VoteReading, purpose: Purpose, workers: list[str]) -> Found:
    each = [
        _rows(table, replace(reading, label=name, worker=""), purpose, is_alone=False) for name in workers
    ]
    names = [table.headings[table.header.index(name)].strip() for name in workers]
    found = each[0]
    found.votes = pd.concat(part.votes.assign(worker=name) for part, name in zip(each, names, strict=True))
    found.answers = pd.concat(part.answers for part in each)
    found.others = pd.concat([found.others.drop(columns=workers[1:])] * len(each))
    found.reading = replace(found.reading, rows_are="items", worker=",".join(workers), label="")
    return found


def _add_relations(found: Found) -> None:
    """Put a column of relations into the spans that they join."""
    if "relations" not in found.others:
        return
    cells = found.answers.iloc[:, 0].tolist()
    for row, given in enumerate(found.others.pop("relations").tolist()):
        if relations := list_in(given):
            try:
                if len(objects(relations)) != len(relations):
                    raise ValueError("a list of spans with relations such as {from_id, to_id, type}")
                cells[row] = cell_of(marks_of(list_in(cells[row]), relations))
            except ValueError as wanted:
                raise found.table.mistake(row, f"{found.reading.label} is not {wanted}") from None
    found.answers.iloc[:, 0] = cells


def _has_words(table: Table, start: str, end: str) -> bool:
    """Whether the starts and ends are places in a text, and so not times."""
    if quote_column(table, start, end):
        return True
    ends = [int(cell.strip().removesuffix(".0") or 0) for cell in table.column(end)[:100]]
    return any(
        all(not text or len(text) >= last for text, last in zip(table.column(name), ends, strict=False))
        for name in present(table, ABOUT_ITEM["text"])
    )


def _by_span(
    table: Table, reading: VoteReading, purpose: Purpose, is_alone: bool, offsets: tuple[str, str]
) -> Found:
    quote = quote_column(table, *offsets)
    labels = [name for name in (*LABELS, *LABEL) if name in table.header and name != quote]
    label = column_name(reading.label) or next(iter(labels), None)
    parts = {"start": offsets[0], "end": offsets[1], "label": label, "text": quote}
    parts["follow_up"] = next(iter(present(table, FOLLOW_UPS)), None)
    found = _rows(table, replace(reading, label=label or offsets[0]), purpose, is_alone)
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
        if columns["start"][row].strip() or columns["end"][row].strip():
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
