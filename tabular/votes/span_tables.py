"""Tables of spans: a list in a cell for each vote, or a column of such lists for each worker."""

import dataclasses
from contextlib import suppress

import msgspec
import pandas as pd
from msgspec.structs import replace

from errors import UserError
from tabular.mqm import NAME as MQM
from tabular.nested import objects
from tabular.reading import BY_ROW, Unclear, VoteReading
from tabular.spans import brat
from tabular.spans.columns import offset_columns, span_columns
from tabular.spans.conll import read_tag_lists
from tabular.spans.offsets import letters_of, moved
from tabular.spans.record import spans_in
from tabular.spans.shapes import SPAN_NAMES, cell_of, list_in, marks_in, marks_of
from tabular.table import Table, column_name
from tabular.votes import long, mqm, span_rows
from tabular.votes.columns import (
    ABOUT_ITEM,
    ITEM,
    LABEL,
    WORKER,
    is_by_file,
    must_choose,
    named_among,
    present,
)
from tabular.votes.found import Found
from tabular.votes.label_column import predicted_names
from tabular.votes.left_out import is_derived
from tabular.votes.purpose import Purpose
from tabular.votes.raters import RATER
from tabular.votes.span_answers import SPANS

ROWS_COMPARED = 1000
LEAST_SHARED = 0.2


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
    if mqm.fits(table) and column_name(reading.label) in ("", SPANS):
        table = mqm.as_votes(table)
    read_tag_lists(table := dataclasses.replace(table))
    lists = span_columns(table)
    if not lists and not reading.label and {"tokens", "ner_tags"} <= set(table.header):
        raise UserError(
            f"{table.name} gives its tags as numbers: put their names in, or give the Parquet file."
        )
    if table.layout and not reading.item and not present(table, (*ITEM, "id")):
        _one_text_each(table, lists)
        found = read(table, replace(reading, item=BY_ROW), purpose, is_alone)
        return found and dataclasses.replace(found, local_items=True)
    if (
        not lists
        and (offsets := offset_columns(table))
        and (is_wanted or span_rows.has_words(table, *offsets))
    ):
        return span_rows.read(table, reading, purpose, is_alone, offsets)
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
    if table.layout == MQM:
        mqm.add_unmarked(found, purpose)
    return found


def _rows(table: Table, reading: VoteReading, purpose: Purpose, is_alone: bool) -> Found:
    found = long.read(table, reading, purpose, is_alone)
    found.kinds = dict.fromkeys(map(str, found.answers), SPANS)
    found.tool, found.is_counted = table.layout, bool(table.layout)
    found.has_unread = table.layout == brat.NAME
    return found


def _one_text_each(table: Table, lists: list[str]) -> None:
    """Where files cut one sentence into different tokens, put its spans on the text that came first."""
    firsts: dict[str, str] = {}
    text, places = table.header.index("text"), list(map(table.header.index, lists))
    for row in table.rows if table.row_files else ():
        if (first := firsts.setdefault(letters_of(row[text]), row[text])) != row[text]:
            for place in (place for place in places if row[place]):
                row[place] = msgspec.json.encode(moved(spans_in(row[place]), row[text], first)).decode()
            row[text] = first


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
    if not all(map(RATER.fullmatch, own)) and not _may_be_workers(table, own):
        raise Unclear(
            f"{table.name} has several columns of spans", "worker", {",".join(own): "if each is a worker's"}
        )
    if left := [name for name in lists if name not in own]:
        table.notes.append(f"These were not read as workers: {', '.join(left)}.")
    return own


def _may_be_workers(table: Table, names: list[str]) -> bool:
    """False for columns that are named for something else, or that share too few spans to be of one task."""
    if any(name in (*SPAN_NAMES, *LABEL) or name.startswith("pred") for name in names):
        return False
    own = [
        {
            (row, start)
            for row, cell in enumerate(table.column(name)[:ROWS_COMPARED])
            for start in _starts(cell)
        }
        for name in names
    ]
    return all(
        len(each & set().union(*own[:n], *own[n + 1 :])) > LEAST_SHARED * len(each)
        for n, each in enumerate(own)
    )


def _starts(cell: str) -> list[tuple[int, str]]:
    with suppress(ValueError):
        return [(mark.start, mark.label) for mark in marks_in(cell)]
    return []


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
