"""Reads files of votes, by what the user said of them and what they leave no doubt about."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from errors import UserError
from tabular.limits import without_collecting
from tabular.mqm import read_any
from tabular.reading import BY_FILE, BY_ROW, ROWS_ARE, VOTES_UNSAID, Unclear, VoteReading
from tabular.spans.columns import span_columns
from tabular.spans.shapes import are_spans
from tabular.table import Table, column_name, joined, shared_parts
from tabular.votes import by_rater, listed, long, span_tables, wide
from tabular.votes.answers import AnswerReader
from tabular.votes.column_doubts import check_across_files
from tabular.votes.columns import ABOUT_ITEM, ABOUT_VOTE, ITEM, LABEL, WORKER, is_own_export
from tabular.votes.found import Found, combined
from tabular.votes.from_export import found_in
from tabular.votes.item_matching import match_items, without_padding
from tabular.votes.label_column import check_label_column
from tabular.votes.left_out import parts_with_votes, without_derived
from tabular.votes.purpose import LABEL_KEY, Asked, Purpose
from tabular.votes.repeats import once_each
from tabular.votes.rounds import of_rounds
from tabular.votes.sources import name_workers, one_name_each, sources_of
from tabular.votes.span_answers import SPANS
from tabular.votes.span_texts import settle_spans
from tabular.votes.tidying import tidied
from tabular.votes.tools import TOOLS
from tabular.votes.vote_file import VoteFile

Paths = str | Path | Sequence[str | Path]
# The parts of a reading that may list a column for each of several files.
LISTS = ("worker", "label")
EXPECTED = (*ITEM, *WORKER, *LABEL, "id", "hitid", "responseid")


def read_votes(
    path: Paths,
    item: str | None = None,
    worker: str | None = None,
    label: str | None = None,
    kind: str | None = "choice",
    reading: VoteReading = VOTES_UNSAID,
) -> VoteFile:
    """Read one label for each vote, from a file, several, a folder or a zip archive.

    `item`, `worker` and `label` name columns, where the usual names do not settle it; `reading` has those and
    every other part. `kind` is choice, multi, scale, number, text or spans; None is spans or multi for such lists, and
    else choice. Spans are JSON in the form of `tabular.spans.record`, and count in the column `text`.
    """
    named = {part: given for part, given in {"item": item, "worker": worker, "label": label}.items() if given}
    return read_for(Purpose({LABEL_KEY: Asked(kind)}), path, replace(reading, **named))


@without_collecting()
def read_for(purpose: Purpose, paths: Paths, reading: VoteReading) -> VoteFile:
    """Read the answers to the questions of a purpose."""
    return votes_in(tables_of_votes(purpose, paths, reading), purpose, reading)


def tables_of_votes(purpose: Purpose, paths: Paths, reading: VoteReading) -> list[Table]:
    """A table for each file or sheet that may hold votes."""
    named = ",".join([reading.item, reading.worker, reading.label]).split(",")
    expected = [*EXPECTED, *filter(None, named), *(purpose.questions or ())]
    parts = read_any([paths] if isinstance(paths, str | Path) else paths, expected, reading)
    if not any(part.rows for part in parts):
        raise UserError(f"{parts[0].name} holds no votes.")
    return of_rounds(parts_with_votes([part for part in parts if part.rows], reading), reading)


def votes_in(parts: list[Table], purpose: Purpose, reading: VoteReading) -> VoteFile:
    if reading.rows_are and reading.rows_are not in ROWS_ARE:
        raise Unclear(f"A row cannot be {reading.rows_are!r}", "rows_are", ROWS_ARE)
    found = _find(parts, purpose, reading)
    for role in found.votes:
        found.votes[role] = tidied(found.table, str(role), found.votes[role]).to_numpy()
    sources = sources_of(found, parts)
    if len(parts) > 1 and not found.is_own:
        without_padding(found, sources)
        if not reading.item:
            match_items(found, sources)
    is_settled = reading.label or found.is_own or SPANS in found.kinds.values()
    if found.reading.rows_are == "votes" and found.reading.label and not is_settled:
        check_label_column(found, purpose)
    name_workers(found, sources, reading, purpose)
    one_name_each(found)
    if not purpose.predictions or reading.leave_out:
        found = without_derived(found, reading, is_listed=found.reading.rows_are == "items")
    kinds, matches = _read_answers(found, purpose, reading)
    # In our own export, a vote may have left every question blank.
    keeps_blanks = found.is_own and any(asked.takes for asked in (purpose.questions or {}).values())
    is_vote = (found.answers.fillna("") != "").any(axis=1).to_numpy() | keeps_blanks
    found = _only_votes(found, is_vote)
    found, conflicts = once_each(found, sources_of(found, parts), reading)

    about = [name for name in (*ABOUT_ITEM, *ABOUT_VOTE) if name in found.votes and found.votes[name].any()]
    answers = found.answers.fillna("").astype("str").reset_index(drop=True)
    votes = found.votes[["item", "worker", *about]].astype("str").reset_index(drop=True)
    if len(kinds) == 1:
        votes.insert(2, "label", answers.iloc[:, 0])
    return VoteFile(
        votes,
        answers,
        kinds,
        found.others.reset_index(drop=True),
        found.table,
        replace(found.reading, match=matches, **shared_parts([part.reading for part in parts])),
        conflicts,
        found.tool,
        found.rejected,
        found.is_own,
        _item_columns(found, reading),
        found.local_workers and found.reading.worker != BY_FILE,
        found.choices,
        found.span_fields,
    )


def _item_columns(found: Found, reading: VoteReading) -> tuple[str, ...]:
    if found.local_items and found.is_counted:
        # Only their places name CoNLL's sentences.
        return (BY_ROW,)
    key = found.reading.item.split(",")
    return tuple(map(column_name, key)) if len(key) > 1 or reading.item else ()


def _find(parts: list[Table], purpose: Purpose, reading: VoteReading) -> Found:
    """The votes of all parts. Those with the same columns are read as one table."""
    alike: dict[tuple[str, ...], list[Table]] = defaultdict(list)
    for part in parts:
        alike[tuple(part.header)].append(part)
    if BY_FILE in map(column_name, reading.item.split(",")):
        alike = {header: [_with_file_column(part, parts) for part in each] for header, each in alike.items()}
    tables = [joined(each) for each in alike.values()]
    own = [_for_table(reading, table) if len(tables) > 1 else reading for table in tables]
    found = combined(
        [_find_in(table, purpose, each, len(parts) == 1) for table, each in zip(tables, own, strict=True)]
    )
    if len(tables) > 1:
        found.reading = replace(
            found.reading, **{part: given for part in LISTS if "," in (given := getattr(reading, part))}
        )
        if found.reading.rows_are == "items" and not reading.worker:
            check_across_files(found)
    return found


def _with_file_column(part: Table, parts: list[Table]) -> Table:
    """The part, with its place among the others as a column for an item's key."""
    if BY_FILE in part.header:
        return part
    place = str(next(number for number, each in enumerate(parts, 1) if each is part))
    rows = [[*row, place] for row in part.rows]
    return dataclasses.replace(
        part, header=[*part.header, BY_FILE], headings=[*part.headings, BY_FILE], rows=rows
    )


def _for_table(reading: VoteReading, table: Table) -> VoteReading:
    """The reading, with those of the columns that it lists which this table has."""
    had = {
        part: [n for n in getattr(reading, part).split(",") if column_name(n) in table.header]
        for part in LISTS
    }
    return replace(reading, **{part: ",".join(names) for part, names in had.items() if any(names)})


def _find_in(table: Table, purpose: Purpose, reading: VoteReading, is_alone: bool) -> Found:
    is_own = is_own_export(table)
    if not is_own and not reading.rows_are:
        for tool in TOOLS:
            if tool.fits(table):
                export = found_in(table, tool.NAME, tool.read(table, reading), reading, purpose)
                export.is_from_page = True
                return export
    if not is_own and (spans := span_tables.read(table, reading, purpose, is_alone)):
        return spans
    by_question = not reading.rows_are and purpose.in_columns(table.header, reading)
    # A list of spans has a label twice, as a list of everybody's labels does.
    if not is_own and not reading.rows_are and not (by_question and span_columns(table)):
        for shape in (by_rater, listed):
            if shape.fits(table):
                return found_in(table, shape.NAME, shape.read(table, reading), reading, purpose)
    is_wide = not is_own and not by_question and wide.fits(table, reading, purpose)
    found = wide.read(table, reading, purpose, is_alone) if is_wide else None
    return found or long.read(table, reading, purpose, is_alone)


def _read_answers(
    found: Found, purpose: Purpose, reading: VoteReading
) -> tuple[dict[str, str], dict[str, str]]:
    """Put the answers in place of the cells. It returns each question's kind, and what labels were taken for."""
    reader, kinds = AnswerReader(found, reading.match, may_stay=purpose.predictions), {}
    for key in map(str, found.answers):
        if purpose.questions is not None:
            asked = purpose.questions[key]
        else:
            # Whoever makes a study of our own export finds the kinds in it.
            asked = Asked("text" if found.is_own else found.kinds.get(key))
        asked = asked._replace(kind=settle_spans(found, key, asked.kind, purpose))
        cells, kinds[key] = reader.read(key, asked)
        if kinds[key] == SPANS and "truth" in found.votes and not found.is_own:
            truths = found.votes.pop("truth")
            if not purpose.predictions and are_spans("", truths):
                found.votes["truth"] = reader.spans(key, truths, asked).to_numpy()
        found.answers[key] = np.where(found.answers[key].isna(), None, cells)
    return kinds, reader.matches


def _only_votes(found: Found, is_vote: np.ndarray) -> Found:
    """Leave out the rows without an answer. Each of the others must have its item and its worker."""
    table = found.table
    if not is_vote.any():
        raise UserError(f"{table.name} holds no votes.")
    if not is_vote.all():
        table.notes.append(f"Empty labels are not votes, and were left out: {(~is_vote).sum():,}.")
        found = found.only(is_vote)
    for role in ("item", "worker"):
        if len(nameless := found.votes.index[found.votes[role] == ""]):
            raise table.mistake(nameless[0], f"the vote has no {role}")
    return found
