"""Finds the rows in which a spreadsheet sums up the others, or asks."""

import re
from collections.abc import Sequence
from functools import cache

from tabular.cells import FEWEST, SAMPLE, are_ids, as_numbers, is_like, values_in
from tabular.labels import as_number, label_key
from tabular.reading import NONE, Unclear, row_ranges
from tabular.table import Table

Row = Sequence[str]

SUMMARY = re.compile(
    r"(?i)((grand|sub|column)[ -]?)?(totals?|sums?|means?|averages?|avg|medians?|counts?|overall|std|sd)\b.{0,20}"
)
# These may stand anywhere in a table, and the others only at its ends.
SUBTOTALS = frozenset(
    spelling + ending
    for word in ("Total", "Subtotal", "Sub-total", "Grand total")
    for spelling in (word, word.upper(), word.title())
    for ending in ("", ":")
)
LAST_ROWS = 10


def total_rows(table: Table) -> list[int]:
    """The numbers of the rows that are totals, means or the like."""
    rows = table.rows
    if len(table.header) < 2 or len(rows) <= FEWEST:
        return []
    inner = {index for index, row in enumerate(rows) if row[0] in SUBTOTALS and _is_figures(row)}
    tail = range(max(len(rows) - LAST_ROWS, len(rows) // 2, FEWEST), len(rows))
    body = Body(
        [rows[index] for index in range(1, min(tail.start, SAMPLE)) if index not in inner] or rows[:1]
    )
    first = [0] if _is_figures(rows[0]) and body.lacks_id(rows[0]) and body.has_new_figure(rows[0]) else []
    found = {*first, *inner, *_last_block(table, tail, body)}
    if not found:
        return []
    adds_up = Sums([row for index, row in enumerate(rows) if index not in found]).are_in
    numbers = sorted(table.row_numbers[index] for index in found)
    for index in sorted(found):
        row = rows[index]
        is_named, lacks_id = bool(SUMMARY.fullmatch(_name_of(row))), body.lacks_id(row)
        if not (is_named and lacks_id) and not ((is_named or lacks_id) and adds_up(row)):
            raise Unclear(
                f"Row {table.row_numbers[index]} of {table.name} may sum up the other rows",
                "skip_rows",
                {row_ranges(numbers): "if it does", NONE: "if it is data"},
            )
    return numbers


class Body:
    """What the first rows of a table hold, to tell a row that is unlike them."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.values = cache(lambda place: values_in(rows, place))
        self.keys = cache(lambda place: set(map(label_key, self.values(place))))
        ids = self.values(0)
        self.is_filled = len(ids) == len(rows)
        self.has_ids = self.is_filled and (are_ids(ids) or bool(as_numbers(ids)))

    def lacks_id(self, row: Row) -> bool:
        """Whether its first cell is empty where no other is, or is a word among ids."""
        first = row[0].strip()
        if not first:
            return self.is_filled
        return (
            self.has_ids and not any(map(str.isdigit, first)) and is_like(first, self.values(0)) is not True
        )

    def has_new_figure(self, row: Row) -> bool:
        return any(figure not in self.keys(place) for place, figure in _figures_in(row).items())

    def has_figure_among_words(self, row: Row) -> bool:
        values = (self.values(place) for place in _figures_in(row))
        return any(each and not any(map(as_number, each)) for each in values)

    def is_beyond(self, row: Row) -> bool:
        """Whether it has two or more figures, each at least twice any in its column."""
        columns = {place: as_numbers(self.values(place)) for place in _figures_in(row)}
        larger = (
            numbers and float(_figures_in(row)[place]) >= 2 * max(*numbers, 1)
            for place, numbers in columns.items()
        )
        return len(columns) > 1 and all(larger)


class Sums:
    """The sum, mean and count of each column of the data, worked out once."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows, self.of = rows, cache(self._of)

    def _of(self, place: int) -> list[float]:
        values = values_in(self.rows, place)
        numbers = as_numbers(values)
        return [len(values), *([sum(numbers), sum(numbers) / len(numbers)] if numbers else [])]

    def are_in(self, row: Row) -> bool:
        """Whether each of a row's figures is one of them, as far as it was rounded. One alone may be by chance."""
        figures = _figures_in(row)
        for place, figure in figures.items():
            rounding = 0.51 * 10 ** -len(figure.partition(".")[2]) if "." in figure else 1e-9
            if not any(abs(result - float(figure)) <= rounding for result in self.of(place)):
                return False
        return len(figures) > 1


def _last_block(table: Table, tail: range, body: Body) -> range:
    """The indexes of the rows at the end that hold only figures, from the first that looks like a summary."""
    rows, numbers, start = table.rows, table.row_numbers, tail.stop
    while start > tail.start and _is_figures(rows[start - 1]):
        start -= 1
    for index in range(start, tail.stop):
        block, row = rows[index:], rows[index]
        name, is_apart = _name_of(row), numbers[index] > numbers[index - 1] + 1
        # A category such as Overall comes again among the data, and a list of words is in lower case.
        is_named = SUMMARY.fullmatch(name) and (body.lacks_id(row) or (name.istitle() and " " not in name))
        if row[0] in SUBTOTALS and not all(map(body.lacks_id, block)):
            continue
        if (
            (is_named and not any(name in other for other in rows[: min(index, SAMPLE)]))
            or (all(map(body.lacks_id, block)) and any(map(body.has_new_figure, block)))
            or ((is_apart or body.lacks_id(row)) and body.has_figure_among_words(row))
            or (body.is_beyond(row) and Sums(rows[:index]).are_in(row))
        ):
            return range(index, tail.stop)
    return range(0)


def _name_of(row: Row) -> str:
    """A row's first filled cell."""
    return next(cell.strip() for cell in row if cell.strip())


def _figures_in(row: Row) -> dict[int, str]:
    """By place, the row's numbers."""
    cells = {place: as_number(cell.strip().removesuffix("%")) for place, cell in enumerate(row[:SAMPLE])}
    return {place: number for place, number in cells.items() if number}


def _is_figures(row: Row) -> bool:
    """Whether a row has nothing but a name and numbers, or what a spreadsheet shows for a formula that failed."""
    figures = _figures_in(row)
    words = [cell.strip() for place, cell in enumerate(row[:SAMPLE]) if place not in figures]
    words = [word for word in words if word not in ("", "-") and not word.startswith(("#", "="))]
    return words in ([], [_name_of(row)])
