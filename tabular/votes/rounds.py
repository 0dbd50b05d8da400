"""Keeps the rounds of Turnout's own export apart, unless the user says that they belong together."""

import dataclasses
import re
from itertools import pairwise
from typing import Any

from errors import UserError
from tabular.reading import Unclear, VoteReading
from tabular.table import Table
from tabular.votes.columns import is_own_export

# Ours stand side by side. Where a question has such a name, ours ends in _2.
OURS = re.compile(r"round(_2)* instructions_version(_2)*")


def of_rounds(tables: list[Table], reading: VoteReading) -> list[Table]:
    """The tables, with only the rows of the rounds that the user named. They need not name the only one."""
    cells = [_round_cells(table) for table in tables]
    present = sorted({cell for each in cells for cell in each} - {""}, key=lambda cell: cell.zfill(9))
    name = tables[0].name if len(tables) == 1 else "these files"
    if not reading.round:
        if present[1:]:
            problem = (
                f"The votes in {name} are of {len(present)} rounds, which may have asked different things"
            )
            raise Unclear(problem, "round", present)
        return tables
    if not present:
        raise UserError(f"Only Turnout's own export of votes has rounds, and there are none in {name}.")
    wanted = {number.strip() for number in reading.round.split(",")}
    if unknown := wanted - set(present):
        raise Unclear(f"No vote in {name} is of round {min(unknown)}", "round", present)
    kept = [_only(table, each, wanted) if each else table for table, each in zip(tables, cells, strict=True)]
    _refuse_shared_items(kept, present)
    return [table for table in kept if table.rows]


def _round_cells(table: Table) -> list[str]:
    """Each row's round. Empty where the table has none."""
    if not is_own_export(table):
        return []
    after = table.header[table.header.index("status") :]
    found = (name for name, beside in pairwise(after) if OURS.fullmatch(f"{name} {beside}"))
    # A script may have moved the columns, or dropped the versions.
    name = next(found, "round")
    return [cell.strip().removesuffix(".0") for cell in table.column(name)] if name in table.header else []


def _only(table: Table, rounds: list[str], wanted: set[str]) -> Table:
    places = [place for place, number in enumerate(rounds) if number in wanted]
    by_row = {name: getattr(table, name) for name in ("rows", "row_numbers", "records", "row_files")}
    kept: dict[str, Any] = {name: [each[place] for place in places] for name, each in by_row.items() if each}
    if left := len(rounds) - len(places):
        table.notes.append(f"Votes of other rounds were left out: {left:,}.")
    return dataclasses.replace(table, **kept)


def _refuse_shared_items(tables: list[Table], present: list[str]) -> None:
    """A second look at an item is no further vote on it."""
    first: dict[str, str] = {}
    for table in tables:
        if rounds := _round_cells(table):
            for item, number in zip(table.column("item"), rounds, strict=True):
                if first.setdefault(item, number) != number:
                    problem = f"Rounds {first[item]} and {number} share items, so they cannot be read as one"
                    raise Unclear(problem, "round", present)
