"""CSV and its relatives."""

import csv
import io
from collections.abc import Collection
from itertools import islice

from errors import UserError
from tabular.splitting import row_reader, split_rows
from tabular.table import TOP_ROWS, Table, column_name, find_header, from_rows, width
from tabular.tsv import bare_top_rows, read_tsv

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# In a table of one column a comma is only a comma, so it is split on a character that nobody types.
ONE_COLUMN = "\x1f"


def read_delimited(name: str, text: str, expected: Collection[str]) -> Table:
    """Read text whose cells are set apart by commas, semicolons, tabs or bars."""
    separator = choose_separator(name, text[:1_000_000], expected)
    rows, notes = (
        read_tsv(name, text, expected) if separator == "\t" else (split_rows(name, text, separator), [])
    )
    table = from_rows(name, rows, expected)
    table.delimited = True
    table.notes += notes
    return table


def header_in(name: str, start: str, expected: Collection[str]) -> list[str]:
    start = start.replace("\r\n", "\n").replace("\r", "\n")
    rows = top_rows(start, choose_separator(name, start, expected), expected)
    return [column_name(cell) for cell in rows[find_header(rows, expected)[0]]]


def top_rows(start: str, separator: str, expected: Collection[str]) -> list[list[str]]:
    """The rows among which the header is sought."""
    if separator == "\t" and (rows := bare_top_rows(start, expected)):
        return rows
    return list(islice(row_reader(start, separator, strict=False), TOP_ROWS)) or [[]]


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
        rows = top_rows(start, separator, expected)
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
