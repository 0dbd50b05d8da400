"""The first rows of an upload: as they were read, or as they stand in a file that could not be."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from errors import UserError
from tabular import Reading, Table
from tabular.decoding import decode
from tabular.files import gather, open_bytes
from tabular.json_rows import JSON_START
from tabular.kinds import first_objects, is_parquet
from tabular.loading import MAX_BYTES, WORKBOOK
from tabular.workbook import likely_sheets, load_sheets

ROWS_SHOWN, RAW_ROWS_SHOWN, COLUMNS_SHOWN = 5, 6, 40
HEAD_BYTES = 10**6
# A workbook can only be opened whole, so the rows of a larger one wait until they are asked for.
SMALL_WORKBOOK_BYTES = 500_000
ROW_NAMED = re.compile(r"\b[Rr]ows? (\d{1,9})")


@dataclass
class Grid:
    caption: str
    # Each row with its number in the file.
    rows: list[tuple[int, list[str]]]
    # Each column's heading and role. Raw rows have none.
    columns: list[tuple[str, str]] = field(default_factory=list)
    header_row: str = ""

    def cells(self) -> list[tuple[int, list[tuple[str, bool]]]]:
        """The rows, with whether each cell stands in a column that has no role, where others have."""
        with_role = sum(bool(role) for _, role in self.columns) or COLUMNS_SHOWN
        return [(n, [(cell, at >= with_role) for at, cell in enumerate(row)]) for n, row in self.rows]


@dataclass
class RawFile:
    """What can be said of a file that could not be read."""

    # The parts of a reading that apply to it.
    parts: Sequence[str] = ()
    sheets: Sequence[str] = ()
    grid: Grid | None = None
    is_held_back: bool = False


def grid_of(table: Table, roles: Mapping[str, str], caption: str) -> Grid:
    """A table's first rows. The columns that have a role come before the others."""
    places = sorted(range(len(table.header)), key=lambda place: table.header[place] not in roles)
    places = places[:COLUMNS_SHOWN]
    headings = table.headings or table.header
    if len(places) < len(table.header):
        caption += f" · {len(places)} of {len(table.header):,} columns"
    return Grid(
        caption,
        [
            (number, [row[place] for place in places])
            for number, row in zip(table.row_numbers, table.rows[:ROWS_SHOWN], strict=False)
        ],
        [(headings[place], roles.get(table.header[place], "")) for place in places],
        table.reading.header if table.reading.header[:1].isdigit() else "",
    )


def raw_file(paths: Sequence[Path], said: Reading, problem: str, however_large: bool = False) -> RawFile:
    """Look at the start of the file that a problem names, and at the row that it names."""
    try:
        with gather(paths) as files:
            named = [file for file in files if file.name in problem] or files
            path = max(named, key=lambda file: len(file.name))
            first_objects(path)
            if is_parquet(path):
                return RawFile()
            with open_bytes(path) as (stream, _):
                head = stream.read(HEAD_BYTES)
            if not head.startswith(WORKBOOK):
                return _raw_text(path.name, head, said, problem)
            if path.stat().st_size > SMALL_WORKBOOK_BYTES and not however_large:
                return RawFile(["header"], is_held_back=True)
            return _raw_sheet(path, said, problem)
    except UserError:
        return RawFile()


def _raw_text(name: str, head: bytes, said: Reading, problem: str) -> RawFile:
    try:
        text = decode(name, head, said.encoding)[0]
    except UserError:
        text = head.decode(json.detect_encoding(head), "replace")
    lines = [[line.replace("\t", " ⇥ ").replace("\0", "")] for line in text.rstrip("\n").split("\n")]
    parts = ["encoding"] if JSON_START.match(text) else ["header", "separator", "quotes", "encoding"]
    return RawFile(parts, grid=Grid(f"{name}, as it is written", _telling(lines, problem)))


def _raw_sheet(path: Path, said: Reading, problem: str) -> RawFile:
    if not (sheets := load_sheets(path, MAX_BYTES)):
        return RawFile()
    named = [title for title in sheets if f"sheet {title}" in problem or title == said.sheet]
    title = max(named, key=len) if named else likely_sheets(sheets, ())[0]
    grid = Grid(f"{path.name}, sheet {title}, as it is written", _telling(sheets[title].rows, problem))
    return RawFile(["header"], list(sheets), grid)


def _telling(rows: Sequence[list[str]], problem: str) -> list[tuple[int, list[str]]]:
    """The first rows, and those around any that the problem names."""
    numbers = set(range(1, RAW_ROWS_SHOWN + 1))
    for named in map(int, ROW_NAMED.findall(problem)):
        numbers.update(range(named - 1, named + 3))
    return [(n, rows[n - 1][:COLUMNS_SHOWN]) for n in sorted(numbers) if 0 < n <= len(rows)]
