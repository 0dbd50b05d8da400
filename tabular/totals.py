"""Finds the rows in which a spreadsheet sums up the others, or asks."""

import re
import statistics
from collections.abc import Sequence

from tabular.cells import FEWEST, SAMPLE, are_ids, as_numbers, is_like, values_in
from tabular.labels import as_number
from tabular.reading import NONE, Unclear, row_ranges
from tabular.table import Table

SUMMARY = re.compile(
    r"(?i)((grand|sub|column)[ -]?)?(totals?|sums?|means?|averages?|avg|medians?|counts?|overall|std|sd"
    r"|(% ?)?agreement|kappa|accuracy)\b.{0,30}"
)
# These may stand anywhere in a table, and the others only at its end.
SUBTOTALS = frozenset(
    spelling + ending
    for word in ("Total", "Subtotal", "Sub-total", "Grand total")
    for spelling in (word, word.upper(), word.title())
    for ending in ("", ":")
)
LAST_ROWS = 8


def total_rows(table: Table) -> list[int]:
    """The numbers of the rows that are totals, means or the like."""
    rows = table.rows
    if len(table.header) < 2 or len(rows) <= 2:
        return []
    end = len(rows)
    while end > max(len(rows) - LAST_ROWS, 2) and _is_named_as_total(rows[end - 1]):
        end -= 1
    inner = [index for index, row in enumerate(rows) if row[0] in SUBTOTALS]
    named = {*range(end, len(rows)), *(index for index in inner if _is_named_as_total(rows[index]))}
    if not named and _may_be_total(rows[-1], rows):
        named = {len(rows) - 1}
    if not named:
        return []
    data = [row for index, row in enumerate(rows) if index not in named]
    # A category such as Overall comes again among the data, and a list of words is in lower case.
    found = {index for index in named if not _is_a_value(rows[index], data)}
    numbers = sorted(table.row_numbers[index] for index in found)
    if doubtful := [index for index in sorted(found) if not _is_surely_total(rows[index], data)]:
        raise Unclear(
            f"Row {table.row_numbers[doubtful[0]]} of {table.name} may sum up the other rows",
            "skip_rows",
            {row_ranges(numbers): "if it does", NONE: "if it is data"},
        )
    return numbers


def _label_of(row: Sequence[str]) -> tuple[int, str]:
    """The place and the text of a row's first filled cell."""
    return next((place, cell.strip()) for place, cell in enumerate(row) if cell.strip())


def _figures_in(row: Sequence[str]) -> dict[int, str]:
    """By place, the row's numbers."""
    cells = {place: as_number(cell.strip().removesuffix("%")) for place, cell in enumerate(row)}
    return {place: number for place, number in cells.items() if number}


def _is_named_as_total(row: Sequence[str]) -> bool:
    place, label = _label_of(row)
    figures = _figures_in(row)
    rest = (cell.strip() for at, cell in enumerate(row) if at > place and at not in figures)
    return bool(SUMMARY.fullmatch(label)) and all(
        cell in ("", "-") or cell.startswith(("#", "=")) for cell in rest
    )


def _is_a_value(row: Sequence[str], data: Sequence[Sequence[str]]) -> bool:
    place, label = _label_of(row)
    if as_number(label) or _adds_up(row, data):
        return False
    values = values_in(data[:SAMPLE], place)
    return not (are_ids(values) or as_numbers(values)) and (
        label.islower() or len(label.split()) > 2 or any(other[place].strip() == label for other in data)
    )


def _is_surely_total(row: Sequence[str], data: Sequence[Sequence[str]]) -> bool:
    """Whether two of three hold: it is named so, it has no id as the others have, and its figures add up."""
    place, label = _label_of(row)
    values = values_in(data[:SAMPLE], place)
    lacks_id = bool(place) and all(other[0].strip() for other in data[:SAMPLE])
    among_ids = not as_number(label) and (are_ids(values) or bool(as_numbers(values)))
    signs = (bool(SUMMARY.fullmatch(label)), lacks_id or among_ids, _adds_up(row, data))
    return sum(signs) > 1


def _adds_up(row: Sequence[str], data: Sequence[Sequence[str]]) -> bool:
    """Whether each of a row's numbers is its column's sum, mean or count, as far as it was rounded."""
    figures = _figures_in(row)
    for place, figure in figures.items():
        values = values_in(data, place)
        numbers = as_numbers(values)
        rounding = 0.51 * 10 ** -len(figure.partition(".")[2]) if "." in figure else 1e-9
        results = [len(values), *([sum(numbers), statistics.fmean(numbers)] if numbers else [])]
        if not any(abs(result - float(figure)) <= rounding for result in results):
            return False
    return bool(figures)


def _may_be_total(row: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether the last row may be a total under no name, or under one in another language."""
    figures = _figures_in(row)
    if not figures or len(rows) <= FEWEST or sum(bool(cell.strip()) for cell in row) > len(figures) + 1:
        return False
    sample = rows[: min(SAMPLE, len(rows) - 1)]
    columns = {place: as_numbers(values_in(sample, place)) for place in figures}
    new = [bool(numbers) and float(figures[place]) not in numbers for place, numbers in columns.items()]
    ids = values_in(sample, 0)
    if any(new) and (not row[0].strip() or (are_ids(ids) and is_like(row[0], ids) is False)):
        return all(other[0].strip() for other in sample)
    return len(new) > 1 and all(new) and _adds_up(row, rows[:-1])
