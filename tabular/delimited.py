"""CSV and its relatives."""

import csv
import io
from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from errors import UserError
from tabular.table import TOP_ROWS, Table, column_name, find_header, from_rows, width

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# In a table of one column a comma is only a comma, so it is split on a character that nobody types.
ONE_COLUMN = "\x1f"

# The size of the whole file is limited instead.
csv.field_size_limit(2**31 - 1)


def read_delimited(name: str, text: str, expected: Collection[str]) -> Table:
    separator = choose_separator(name, text[:1_000_000], expected)
    rows: list[list[str]] = []
    # Strict, because a quote that is never closed would otherwise swallow the rows after it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    try:
        for row in reader:
            rows.append(row)
    except csv.Error:
        broken_row = len(rows) + 1
        # Scripts often write TSV with no quoting at all, which shows in every line being equally wide.
        rows = [line.split("\t") if line else [] for line in text.split("\n")]
        if separator != "\t" or len({len(row) for row in rows if row}) > 1:
            raise UserError(
                f"{name}, row {broken_row}: a cell opens with a quote and does not end with one; "
                'the file is cut off, or a quote inside the cell needs doubling ("").'
            ) from None
    return replace(from_rows(name, rows, expected), delimited=True)


def header_in(name: str, start: str, expected: Collection[str]) -> list[str]:
    start = start.replace("\r\n", "\n").replace("\r", "\n")
    rows = top_rows(start, choose_separator(name, start, expected))
    return [column_name(cell) for cell in rows[find_header(rows, expected)[0]]]


def top_rows(start: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=True)
    return list(islice(reader, TOP_ROWS)) or [[]]


def quotes_close(start: str, separator: str, rows: int) -> bool:
    try:
        list(islice(csv.reader(io.StringIO(start), delimiter=separator, strict=True), rows))
    except csv.Error:
        return False
    return True


def choose_separator(name: str, start: str, expected: Collection[str]) -> str:
    """The separator that reveals most expected names, then the one under which most rows fit the header."""
    scores = {}
    for separator in SEPARATORS:
        rows = top_rows(start, separator)
        index, hits = find_header(rows, expected)
        size = len(rows[index])
        fitting = sum(len(row) == size for row in rows[index:]) if size > 1 else 0
        # A separator that occurs inside quoted cells can lay bare an expected name by chance.
        sound = quotes_close(start, separator, index + 1)
        scores[separator] = (hits, fitting, width(rows[index])) if sound else (0, 0, 0)
    best = max(scores.values())
    if not best[1]:
        return ONE_COLUMN
    winners = [separator for separator, score in scores.items() if score == best]
    if len(winners) > 1:
        choices = " or ".join(SEPARATORS[separator] for separator in winners)
        raise UserError(f"The cells of {name} could be separated by {choices}: save it as xlsx.")
    return winners[0]
