"""A table of text, and how one is made from the rows of a file."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from errors import UserError
from tabular.limits import check_size

# How many rows are searched for the header.
TOP_ROWS = 50
TITLE_ROWS = 3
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
    # Only for JSON: the objects that the rows were made from.
    records: list[dict[str, Any]] = field(default_factory=list)
    delimited: bool = False
    # Only where several files were joined: the file of each row.
    row_files: list[str] = field(default_factory=list)
    # Only for Parquet: by column, the names that its metadata gives to class numbers.
    classes: dict[str, list[str]] = field(default_factory=dict)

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

    def mistake(self, index: int, problem: str) -> UserError:
        name = self.row_files[index] if self.row_files else self.name
        return UserError(f"{name}, row {self.row_numbers[index]}: {problem}.")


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
    return whole


def width(row: Sequence[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((size for size in range(len(row), 0, -1) if row[size - 1].strip()), 0)


def find_header(rows: Sequence[list[str]], expected: Collection[str]) -> tuple[int, int]:
    """The header's index, and how many expected names it has.

    With none of them in sight, it is the first row as wide as most rows are: a title is narrower.
    """
    top = rows[:TOP_ROWS]
    widths = [width(row) for row in top]
    usual = max(Counter(filter(None, widths)).items(), key=lambda seen: seen[::-1], default=(0, 0))[0]
    first = next((index for index, size in enumerate(widths) if size >= usual), 0)
    hits = [len({column_name(cell) for cell in row if len(cell) < 200} & set(expected)) for row in top]
    if not any(hits):
        return first, 0
    best = hits.index(max(hits))
    if best > first and _is_data(top, first, best, hits[best]):
        return first, hits[first]
    return best, hits[best]


def _is_data(top: Sequence[list[str]], first: int, later: int, hits: int) -> bool:
    """Whether a row only happens to say "text" or "label", under a first row that is the header.

    What stands above a real header is narrower than it, or is set apart from it by an empty row.
    """
    size = width(top[first])
    if not size or not _could_be_header(top[first]) or width(top[later]) > size:
        return False
    if size == 1:
        return bool(width(top[later - 1])) and _follows_data(top, first, later)
    if not _could_be_header(top[later]) or _comes_again(top, later):
        return True
    return hits < size and bool(width(top[later - 1]))


def _comes_again(top: Sequence[list[str]], place: int) -> bool:
    """Whether one of a row's cells stands in its column further down too, as a value does and a heading does not."""
    row = top[place]
    below = (other for other in top[place + 1 :] if other != row)
    return any(cell.strip() and cell == own for other in below for cell, own in zip(other, row, strict=False))


def _follows_data(top: Sequence[list[str]], first: int, later: int) -> bool:
    """In a single column a title is as wide as the header, but is short of rows and is no single word."""
    return later - first > TITLE_ROWS or len(top[first][0].split()) == 1


def _could_be_header(row: list[str]) -> bool:
    """Headings are short, differ, and are no numbers. Only an index column, which is the first, has none."""
    cells = [cell.strip() for cell in row[: width(row)]]
    is_name = (0 < len(cell) < 100 and any(map(str.isalpha, cell)) for cell in cells[not cells[0] :])
    return len(set(cells)) == len(cells) and all(is_name)


def from_rows(name: str, rows: list[list[str]], expected: Collection[str]) -> Table:
    """Find the header, and keep the rows below it that hold something."""
    check_size(name, columns=max(map(len, rows[:TOP_ROWS]), default=0))
    start, _ = find_header(rows, expected)
    if not rows or not width(rows[start]):
        raise UserError(f"{name} is empty.")
    headings = rows[start]
    size = width(headings)
    check_size(name, len(rows) - start - 1, size)
    table = Table(name, [column_name(cell) for cell in headings[:size]], [], [], headings=headings[:size])
    short = []
    for number, row in enumerate(rows[start + 1 :], start + 2):
        # The header comes again where files were joined end to end.
        if not "".join(row).strip() or (size > 1 and row == headings):
            continue
        if len(row) < size:
            short.append(number)
            row = row + [""] * (size - len(row))
        elif len(row) > size:
            if width(row) > size:
                raise UserError(
                    f"{name}, row {number}: {width(row)} cells stand under {size} headings; "
                    "name every column, and put quotes around a cell that holds the separator."
                )
            row = row[:size]
        table.rows.append(row)
        table.row_numbers.append(number)
    if any(map(width, rows[:start])):
        table.notes.append(f"The header of {name} is row {start + 1}; what stands above it was skipped.")
    if short:
        table.notes.append(
            f"Rows of {name} with fewer cells than the header: {len(short):,}, from row {short[0]}. "
            "The missing cells were read as empty."
        )
    return table
