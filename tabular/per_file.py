"""Lets a reading give rows for one of several files, as `ann.csv:7`: a total in one file is data in the next."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from tabular.reading import NONE, Reading, Unclear
from tabular.table import Table

ROW_PARTS = ("header", "skip_rows")
ENTRY = re.compile(rf"(?:(?![\s\d–-]+,|{NONE},)([^:]+):)?([^,:]*),?")


def read_one(name: str, reading: Reading, is_alone: bool, read: Callable[[Reading], Table]) -> Table:
    """Read the file or sheet of this name by the rows that were given for it, or for all."""
    given = {part: getattr(reading, part) for part in ROW_PARTS if getattr(reading, part)}
    try:
        table = read(replace(reading, **{part: _rows_for(name, rows) for part, rows in given.items()}))
    except Unclear as doubt:
        if is_alone or doubt.part not in ROW_PARTS or not doubt.choices:
            raise
        before = [given[doubt.part]] if doubt.part in given else []
        choices = {
            ",".join([*before, *(f"{name}:{each}" for each in rows.split(","))]): when
            for rows, when in doubt.choices.items()
        }
        raise Unclear(doubt.problem, doubt.part, choices) from None
    table.reading = replace(table.reading, **given)
    return table


def _rows_for(name: str, given: str) -> str:
    entries = [(owner.strip(), rows) for owner, rows in ENTRY.findall(given) if rows]
    own = [rows for owner, rows in entries if owner == name]
    return ",".join(own or [rows for owner, rows in entries if not owner])
