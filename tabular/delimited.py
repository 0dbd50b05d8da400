"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Collection
from itertools import islice

from msgspec.structs import replace

from tabular.cells import width
from tabular.decoding import with_plain_line_ends
from tabular.grid import from_rows
from tabular.header import TOP_ROWS, likely_header
from tabular.reading import NONE, QUOTES, SEPARATORS, TEXT, WRAP, Reading, Unclear, rows_in
from tabular.splitting import exact_rows, row_reader, split_rows
from tabular.table import Table, column_name
from tabular.tsv import bare_top_rows, read_tsv


def read_delimited(name: str, text: str, expected: Collection[str], reading: Reading) -> Table:
    """Read text whose cells are set apart by commas, semicolons, tabs or bars."""
    for part, choices in (("separator", SEPARATORS), ("quotes", QUOTES)):
        if (given := getattr(reading, part)) and given not in choices:
            raise Unclear(f"{given!r} is not known as the {part}", part, list(choices))
    likely = [reading.separator] if reading.separator else likely_separators(text[:1_000_000], expected)
    if len(likely) > 1:
        choices_ = " or ".join(f"{each}s" for each in likely)
        raise Unclear(f"The cells of {name} could be separated by {choices_}", "separator", likely)
    separator = SEPARATORS[likely[0]]
    is_csv = separator in ",;" or (likely == [NONE] and not re.search(r"(?i)\.(txt|tsv)\b", name))
    if not (is_csv or reading.quotes):
        rows, quotes = read_tsv(name, text, expected, separator)
    else:
        quotes = reading.quotes or WRAP
        rows = split_rows(name, text, separator, quoted=quotes != TEXT)
    table = from_rows(name, rows, expected, replace(reading, separator=likely[0], quotes=quotes))
    table.delimited = True
    return table


def keep_exact_cells(table: Table, text: str) -> None:
    """Give back to a table's cells the line ends, leading spaces and NULs that they have in its text."""
    separator, quoted = SEPARATORS[table.reading.separator], table.reading.quotes not in (TEXT, "")
    rows = exact_rows(text.replace("\0", "\ufffd"), separator, quoted)
    above = max(rows_in(table.reading.header, "header", len(rows)), default=1)
    # Whoever types a space after each comma does so in the header too.
    is_spaced = any(cell.startswith(" ") for cell in rows[above - 1][1:])
    for row, number in zip(table.rows, table.row_numbers, strict=True):
        exact = rows[number - 1] if number <= len(rows) else []
        for place, cell in enumerate(exact[: len(row)]):
            if cell != row[place] and _plain(cell) == _plain(row[place]):
                row[place] = cell.lstrip(" ") if is_spaced and row[place][:1] != " " else cell


def _plain(cell: str) -> str:
    return with_plain_line_ends(cell).replace("\ufffd", "").lstrip(" ")


def header_in(start: str, expected: Collection[str]) -> list[str]:
    """The likely column names in the start of a file."""
    start = start.replace("\r\n", "\n").replace("\r", "\n")
    rows = top_rows(start, SEPARATORS[likely_separators(start, expected)[0]], expected)
    return [column_name(cell) for cell in rows[likely_header(rows, expected)[0]]]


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


def likely_separators(start: str, expected: Collection[str]) -> list[str]:
    """The separators that reveal most expected names, and of those, under which most rows fit the header."""
    scores = {}
    for name, separator in SEPARATORS.items():
        if name == NONE:
            continue
        rows = top_rows(start, separator, expected)
        index, hits = likely_header(rows, expected)
        size = len(rows[index])
        fitting = sum(len(row) == size for row in rows[index:]) if size > 1 else 0
        # A separator that occurs inside quoted cells can lay bare an expected name by chance.
        sound = quotes_close(start, separator, index + 1)
        scores[name] = (hits, fitting, width(rows[index])) if sound else (0, 0, 0)
    best = max(scores.values())
    return [name for name, score in scores.items() if score == best] if best[1] else [NONE]
