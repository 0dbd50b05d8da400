"""Reads tab-separated text, in which quotes may wrap cells or be part of them.

pandas and Excel quote cells, and most corpora and scripts do not. The widths of the rows tell which it is, or
else the quotes themselves: a writer that quotes wraps each cell that needs it, and keeps to one rule.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice

from tabular.cells import width
from tabular.header import TOP_ROWS, likely_header
from tabular.reading import QUOTES, TEXT, WRAP, Unclear
from tabular.splitting import UnclosedQuote, row_reader, split_rows

# Besides tabs, line breaks and quotes, some writers wrap a cell that could pass for missing or be trimmed.
SOMETIMES_WRAPPED = re.compile(r"|NA|NULL|\s.*|.*\s|#.*")
# After this many cells with doubled quotes or commas, and no sign to the contrary, the rest is not looked at.
AMPLE = 100


@dataclass
class Signs:
    """What the quotes of a file show, when it is read as quoted. Rows are counted from 1."""

    first_wrapped: int = 0
    # The last row that was looked at, or None if all were.
    last_row: int | None = None
    # The first row with a tab or line break in a cell, whose lines could also be rows.
    first_swallowing: int = 0
    # A row fits the header only if its quotes are text, or only if they wrap a cell.
    fits_only_bare: bool = False
    fits_only_quoted: bool = False
    # A quote stands in a cell that is not wrapped.
    stray: bool = False
    doubled: int = 0
    commas: int = 0
    # The columns with a cell that is wrapped for no reason.
    needless: set[int] = field(default_factory=set)


def read_tsv(name: str, text: str, expected: Collection[str], tab: str = "\t") -> tuple[list[list[str]], str]:
    """The rows, and what their quotes were taken for, if that matters. It asks where they read both ways.

    `tab` is the separator, for other files that scripts write without quoting.
    """
    if '"' not in text or not (text.startswith('"') or f'{tab}"' in text or '\n"' in text):
        return split_rows(name, text, tab, quoted=False), ""
    try:
        rows = split_rows(name, text, tab)
    except UnclosedQuote:
        rows = split_rows(name, text, tab, quoted=False)
        if not all_fit(rows, likely_header(rows, expected)[0]):
            raise
        return rows, TEXT
    start, _ = likely_header(rows, expected)
    if has_wrapped_headings(text, rows, start):
        return rows, WRAP
    signs = signs_in(text, rows, start, tab)
    if not signs.first_wrapped or is_quoted(name, signs, text, rows, start):
        return rows, WRAP
    del rows
    return split_rows(name, text, tab, quoted=False), TEXT


def all_fit(rows: list[list[str]], start: int) -> bool:
    """Whether every row fits the header, which is at `start`."""
    size = width(rows[start])
    return all(len(row) == size or fits(row, size) for row in islice(rows, start, None))


def fits(row: list[str], size: int) -> bool:
    """Whether a row is empty, or has a cell for each heading and nothing beyond them."""
    return not width(row) or width(row) <= size <= len(row)


def has_wrapped_headings(text: str, rows: list[list[str]], start: int) -> bool:
    source = next(islice(sources(text, rows), start, None))
    return all(wrapped for cell, wrapped in cells_of(rows[start], source) if cell)


def sources(text: str, rows: list[list[str]]) -> Iterator[str]:
    """The text that each row was read from."""
    position = 0
    for row in rows:
        end = position - 1
        for _line in range("".join(row).count("\n") + 1):
            end = text.find("\n", end + 1)
        yield text[position:end] if end >= 0 else text[position:]
        position = end + 1


def cells_of(row: list[str], source: str) -> Iterator[tuple[str, bool]]:
    """Each cell, and whether quotes wrap it in the source."""
    position = 0
    for cell in row:
        wrapped = source.startswith('"', position)
        yield cell, wrapped
        position += len(cell) + 1 + (cell.count('"') + 2 if wrapped else 0)


def signs_in(text: str, rows: list[list[str]], start: int, tab: str) -> Signs:
    """Gather the signs from the header on, until they leave no doubt."""
    signs, size = Signs(), width(rows[start])
    for number, (row, source) in enumerate(zip(rows, sources(text, rows), strict=True), 1):
        if number <= start or '"' not in source:
            continue
        for column, (cell, wrapped) in enumerate(cells_of(row, source)):
            if not wrapped:
                signs.stray |= '"' in cell
                continue
            signs.first_wrapped = signs.first_wrapped or number
            if '"' in cell:
                signs.doubled += 1
            elif tab in cell or "\n" in cell:
                continue
            elif "," in cell:
                signs.commas += 1
            elif not SOMETIMES_WRAPPED.fullmatch(cell):
                signs.needless.add(column)
        if "\n" in source or source.count(tab) >= len(row):
            lines = [line.split(tab) for line in source.split("\n")]
            fitting = [fits(line, size) for line in lines]
            # The rows between the one that opens a quote and the one that closes it may be short.
            if all(fitting) or (fitting[0] and fitting[-1] and len(lines[0]) > 1):
                signs.fits_only_bare |= not fits(row, size)
            else:
                signs.fits_only_quoted = True
                # A cell with both may have swallowed rows of which some are short, so the other signs count.
                if not any(tab in cell and "\n" in cell for cell in row):
                    return Signs(signs.first_wrapped, fits_only_quoted=True)
            signs.first_swallowing = signs.first_swallowing or number
        in_doubt = signs.stray or signs.needless or signs.first_swallowing
        if signs.doubled + signs.commas >= AMPLE and not in_doubt:
            signs.last_row = number
            break
    return signs


def is_quoted(name: str, signs: Signs, text: str, rows: list[list[str]], start: int) -> bool:
    """Whether the file was written with quoting. It asks if the signs point both ways, or neither."""
    against = signs.stray or signs.fits_only_bare or breaks_the_rule(signs, text, rows, start)
    # Excel also wraps every cell that has a comma.
    like_excel = signs.commas and not signs.needless
    like_a_writer = (signs.doubled or like_excel) and not signs.first_swallowing
    if against and not (signs.fits_only_quoted or signs.doubled):
        return False
    if not against and (signs.fits_only_quoted or like_a_writer):
        return True
    if signs.first_swallowing:
        cause = (
            "a quote opens a cell that would take in the cells or rows after it, or is only part of the text"
        )
    else:
        cause = "the quotes around a cell may only wrap it, or be part of its text"
    row = signs.first_swallowing or signs.first_wrapped
    raise Unclear(f"{name}, row {row}: {cause}, and the file reads both ways", "quotes", QUOTES)


def breaks_the_rule(signs: Signs, text: str, rows: list[list[str]], start: int) -> bool:
    """Whether a cell is wrapped though a like one is not: another text of its column, or another with a comma."""
    if not (signs.needless or signs.commas):
        return False
    for row, source in islice(zip(rows, sources(text, rows), strict=True), start + 1, signs.last_row):
        if row == rows[start] or not (signs.needless or "," in source):
            continue
        for column, (cell, wrapped) in enumerate(cells_of(row, source)):
            if wrapped or not any(map(str.isalpha, cell)) or cell in ("NA", "NULL"):
                continue
            if column in signs.needless or ("," in cell and signs.commas and not signs.needless):
                return True
    return False


def bare_top_rows(start: str, expected: Collection[str]) -> list[list[str]] | None:
    """The first rows with quotes taken as text, if they make a table of even width."""
    rows = list(islice(row_reader(start, "\t", quoted=False), TOP_ROWS)) or [[]]
    index, _ = likely_header(rows, expected)
    # Tabs inside a quoted cell of a CSV come after a quote.
    if any('"' in cell for row in rows[: index + 1] for cell in row):
        return None
    return rows if all_fit(rows, index) else None
