"""Splits delimited text into rows of cells, within the limits on a table's size."""

import csv
import io
from collections.abc import Iterator
from itertools import chain

from tabular.limits import check_size, within_limits
from tabular.reading import TEXT, Unclear

# StringIO takes four bytes a character, so it is given the text in pieces.
PIECE = 1_000_000

# The size of the whole file is limited instead.
csv.field_size_limit(2**31 - 1)


class UnclosedQuote(Unclear):
    """A cell opens with a quote and does not end with one."""


def split_rows(name: str, text: str, separator: str, quoted: bool = True) -> list[list[str]]:
    """All rows of the text. Unless `quoted`, a quote is a character like any other."""
    breaks = text.count("\n")
    rows: list[list[str]] = []
    count = cells = 0
    try:
        if not within_limits(rows=breaks, cells=breaks + text.count(separator)):
            # Some of these may stand inside cells, so the rows are counted before any is kept.
            for piece in pieces(text):
                # One line of nothing but separators would become one vast row.
                if len(piece) > 2 * PIECE:
                    check_size(name, cells=piece.count(separator))
            body = row_reader(text, separator, quoted)
            check_size(name, columns=len(next(body, [])))
            count = 1
            for row in body:
                cells += len(row)
                if count % 1000 == 0:
                    check_size(name, rows=count, cells=cells)
                count += 1
            check_size(name, rows=count - 1, cells=cells)
            count = 0
        rows.extend(row_reader(text, separator, quoted))
    except csv.Error:
        raise UnclosedQuote(
            f"{name}, row {count + len(rows) + 1}: a cell opens with a quote and does not end with one, "
            'so the file is cut off, or a quote inside the cell needs doubling ("")',
            "quotes",
            {TEXT: "if no quotes wrap cells"},
        ) from None
    return rows


def exact_rows(text: str, separator: str, quoted: bool) -> list[list[str]]:
    """The rows of a text that was split before, now with every space and line end that its cells hold."""
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    lines = chain.from_iterable(io.StringIO(piece, newline="") for piece in pieces(text))
    return list(csv.reader(lines, delimiter=separator, quoting=quoting))  # type: ignore[arg-type]


def row_reader(text: str, separator: str, quoted: bool = True, strict: bool = True) -> Iterator[list[str]]:
    """The rows, one by one. Unless `strict`, a quote that is never closed swallows the rows after it."""
    return csv.reader(
        chain.from_iterable(map(io.StringIO, pieces(text))),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=strict,
        # People type a space after a comma. One after a tab belongs to the cell.
        skipinitialspace=separator != "\t",
    )


def pieces(text: str) -> Iterator[str]:
    """The text in runs of whole lines."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + PIECE) + 1 or len(text)
        yield text[start:end]
        start = end
