"""Makes a table of the rows of a sheet or of delimited text, by a reading."""

from collections.abc import Collection, Sequence
from operator import itemgetter

from msgspec.structs import replace

from errors import UserError
from tabular.cells import width
from tabular.header import TOP_ROWS, find_header, joined_headings
from tabular.limits import check_size
from tabular.reading import NONE, Reading, Unclear, row_ranges, rows_in
from tabular.table import Table, column_name
from tabular.totals import total_rows

# A merged cell: its column, and the indexes of its first and last row.
Merged = tuple[int, int, int]


def from_rows(
    name: str,
    rows: list[list[str]],
    expected: Collection[str],
    reading: Reading,
    merged: Sequence[Merged] = (),
) -> Table:
    """Find the header, and keep the rows below it that hold data."""
    check_size(name, columns=max(map(len, rows[:TOP_ROWS]), default=0))
    if not any(map(width, rows)):
        raise UserError(f"{name} is empty.")
    skipped = rows_in(reading.skip_rows, "skip_rows", len(rows))
    for number in skipped:
        rows[number - 1] = []
    places, start = _header_rows(name, rows, expected, reading.header)
    above = [number for number, row in enumerate(rows[: places.start if places else start], 1) if width(row)]
    if places:
        headings = joined_headings(rows[places.start : places.stop])
    else:
        headings = [f"column_{place}" for place in range(1, max(map(width, rows[start:]), default=0) + 1)]
    if not headings:
        raise Unclear(f"{name} has no headings in that row", "header")
    check_size(name, len(rows) - start, len(headings))

    table = Table(name, list(map(column_name, headings)), [], [], headings=headings)
    if above:
        where = (
            f"header of {name} is row {places.start + 1}"
            if places
            else f"data of {name} starts in row {start + 1}"
        )
        table.notes.append(f"The {where}; what stands above it was skipped.")
    _fill_merged(name, rows, merged, start)
    _add_rows(table, rows, start, rows[places.start] if places else None)
    if not reading.skip_rows and (totals := total_rows(table)):
        table.keep_rows([number not in totals for number in table.row_numbers])
        table.notes.append(f"These rows of {name} sum up the others, and were skipped: {row_ranges(totals)}.")
        skipped = set(totals)
    table.reading = replace(
        reading,
        header=row_ranges([index + 1 for index in places]) or NONE,
        skip_rows=row_ranges(sorted({*skipped, *([] if places else above)})),
    )
    return table


def _header_rows(
    name: str, rows: list[list[str]], expected: Collection[str], given: str
) -> tuple[range, int]:
    """The indexes of the rows of headings, and the index at which the data starts."""
    if not given:
        return find_header(name, rows, expected)
    numbers = sorted(rows_in(given, "header", len(rows)))
    if not numbers and given.strip().casefold() != NONE:
        raise Unclear(f"{name} has no row {given}", "header")
    return (range(numbers[0] - 1, numbers[-1]), numbers[-1]) if numbers else (range(0), 0)


def _fill_merged(name: str, rows: list[list[str]], merged: Sequence[Merged], start: int) -> None:
    """Repeat a merged cell in each row of data that it spans. Across columns it is a title, and no value."""
    spans = [(column, first, min(last, len(rows) - 1)) for column, first, last in merged if first >= start]
    check_size(name, cells=sum(last - first for _, first, last in spans))
    for column, first, last in spans:
        for row in rows[first + 1 : last + 1]:
            # A row that holds nothing else is only the lower part of a tall one.
            if column < min(len(row), len(rows[first])) and width(row):
                row[column] = rows[first][column]


def _add_rows(table: Table, rows: list[list[str]], start: int, first_headings: list[str] | None) -> None:
    size, short = len(table.header), []
    if _are_whole(body := rows[start:], size) and first_headings not in body:
        table.rows, table.row_numbers = body, list(range(start + 1, len(rows) + 1))
        return
    for number, row in enumerate(rows[start:], start + 1):
        # The header comes again where files were joined end to end.
        if not "".join(row).strip() or (size > 1 and row == first_headings):
            continue
        if len(row) < size:
            short.append(number)
            row = row + [""] * (size - len(row))
        elif len(row) > size:
            if width(row) > size:
                raise UserError(
                    f"{table.name}, row {number}: {width(row)} cells stand under {size} headings; "
                    "name every column, and put quotes around a cell that holds the separator."
                )
            row = row[:size]
        table.rows.append(row)
        table.row_numbers.append(number)
    if short:
        table.notes.append(
            f"Rows of {table.name} with fewer cells than the header: {len(short):,}, from row {short[0]}. "
            "The missing cells were read as empty."
        )


def _are_whole(rows: list[list[str]], size: int) -> bool:
    """Whether every row is as wide as the header and starts with a filled cell, so that none needs a look."""
    return set(map(len, rows)) == {size} and all(map(str.strip, map(itemgetter(0), rows)))
