"""A table of text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import Any

from errors import UserError
from tabular.limits import check_size
from tabular.reading import UNSAID, Reading

# 1.23E+18, or a float with more digits than a float keeps. A Reddit id such as 1e345 is neither.
ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d\d|\d{17,}\.0+")
MAX_ID_LENGTH = 200


def column_name(heading: str) -> str:
    """`Question ID ` and `question-id` are both `question_id`."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "_", heading).strip("_").casefold()


@dataclass
class Table:
    """Every cell is the text that was typed, and every row is as wide as the header."""

    name: str
    header: list[str]
    rows: list[list[str]]
    # Where each row stands in the file, counted as a spreadsheet counts.
    row_numbers: list[int]
    notes: list[str] = field(default_factory=list)
    # The header as it was typed.
    headings: list[str] = field(default_factory=list)
    # Only for JSON and Parquet: the object that each row was made from.
    records: list[dict[str, Any]] = field(default_factory=list)
    delimited: bool = False
    # Only where several files were joined: the file of each row.
    row_files: list[str] = field(default_factory=list)
    # Only for Parquet: by column, the names that its metadata gives to class numbers.
    classes: dict[str, list[str]] = field(default_factory=dict)
    # How it was read. Of files that were joined, the parts that they share.
    reading: Reading = UNSAID
    # Only for a workbook: the titles of all its sheets that hold something.
    sheets: list[str] = field(default_factory=list)
    # Only for one file or sheet: where it lay, and what it goes by among the others.
    path: Path = Path()
    source: str = ""
    # Only where the file is no table, as with CoNLL or brat: what it is. Its spans count code points.
    layout: str = ""

    def find(self, *names: str) -> str | None:
        """The one column that has any of these names."""
        wanted = {column_name(name) for name in names}
        found = [name for name in self.header if name in wanted]
        if len(found) > 1:
            raise UserError(
                f"{self.name} has the columns {' and '.join(found)}, and either could be meant: rename one."
            )
        return found[0] if found else None

    def require(self, *names: str) -> str:
        if found := self.find(*names):
            return found
        present = ", ".join(name[:40] for name in self.header[:20] if name)
        raise UserError(f"{self.name} has no column named {' or '.join(names)}; its columns are {present}.")

    def column(self, name: str | None) -> list[str]:
        """A column's cells. None, which `find` gives for an absent column, reads as empty cells."""
        if name is None:
            return [""] * len(self.rows)
        index = self.header.index(self.require(name))
        return [row[index] for row in self.rows]

    def ids(self, name: str) -> list[str]:
        """A column of ids, refused if a spreadsheet has rounded one."""
        ids = [cell.strip() for cell in self.column(name)]
        for index, cell in enumerate(ids):
            if not cell.isalnum() and ROUNDED_NUMBER.fullmatch(cell):
                raise self.mistake(
                    index, f"a spreadsheet has rounded the {name} to {cell}; bring that column in as text"
                )
            if len(cell) > MAX_ID_LENGTH:
                raise self.mistake(index, f"the {name} is longer than {MAX_ID_LENGTH} characters")
        return ids

    def keep_rows(self, kept: Sequence[bool]) -> None:
        """Drop the other rows of a single file."""
        self.rows, self.row_numbers = list(compress(self.rows, kept)), list(compress(self.row_numbers, kept))

    def place(self, index: int) -> str:
        """The file and the row that one of its rows came from."""
        return f"{self.row_files[index] if self.row_files else self.name}, row {self.row_numbers[index]}"

    def mistake(self, index: int, problem: str) -> UserError:
        return UserError(f"{self.place(index)}: {problem}.")


def collected(parts: Iterable[Table]) -> list[Table]:
    """The tables that are to be joined. It stops reading them once they are too large."""
    tables: list[Table] = []
    count = 0
    for table in parts:
        tables.append(table)
        count += len(table.rows)
        name = f"The table joined from {tables[0].name} to {table.name}" if len(tables) > 1 else table.name
        check_size(name, count, len(table.header))
    return tables


def joined(tables: Sequence[Table]) -> Table:
    """One table from several that have the same columns, in any order."""
    first = tables[0]
    if len(tables) == 1:
        return first
    whole = Table(f"{first.name} and {len(tables) - 1:,} more", first.header, [], [], headings=first.headings)
    for table in tables:
        if table.header == first.header:
            whole.rows += table.rows
        elif sorted(table.header) == sorted(set(first.header)):
            order = [table.header.index(name) for name in first.header]
            whole.rows += [[row[index] for index in order] for row in table.rows]
        else:
            odd = ", ".join(sorted(name[:40] for name in set(table.header) ^ set(first.header))[:8])
            raise UserError(
                f"{first.name} and {table.name} differ in their columns ({odd}): "
                "give them the same ones, or import them apart."
            )
        whole.row_numbers += table.row_numbers
        whole.row_files += [table.name] * len(table.rows)
        whole.records += table.records
        whole.notes += table.notes
    whole.delimited = all(table.delimited for table in tables)
    whole.reading = Reading(**shared_parts([table.reading for table in tables]))
    whole.sheets, whole.layout = first.sheets, first.layout
    return whole


def shared_parts(readings: Sequence[Reading]) -> dict[str, Any]:
    """The parts in which these readings agree."""
    first, *others = (reading.parts() for reading in readings)
    return {part: given for part, given in first.items() if all(each.get(part) == given for each in others)}
