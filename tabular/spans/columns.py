"""Tells the columns of a table that hold spans."""

import re
from operator import itemgetter

from tabular.spans.shapes import ENDS, STARTS, are_spans, is_gap, is_offset
from tabular.table import Table, column_name
from tabular.writing import GUARDED

# Beside `item` and `simulated`, a column that tells our table of votes or of labels.
OF_AN_EXPORT = re.compile(r"submitted_at|(.+_)?outcome")


def span_columns(table: Table) -> list[str]:
    """The columns that plainly hold lists of spans."""
    columns = enumerate(table.header)
    return [name for place, name in columns if name and are_spans(name, map(itemgetter(place), table.rows))]


def offset_columns(table: Table) -> tuple[str, str] | None:
    """Where a row is one span, the columns of its start and its end."""
    starts, ends = (
        [name for name in table.header if name in (*map(column_name, keys), f"span_{keys[0]}")]
        for keys in (STARTS, ENDS)
    )
    if len(starts) != 1 or len(ends) != 1:
        return None
    cells = [cell for name in starts + ends for cell in table.column(name) if not is_gap(cell)]
    # A faulty cell is named later, and must not make a table of labels of it.
    return (starts[0], ends[0]) if 2 * sum(map(is_offset, cells)) > len(cells) else None


def has_offsets(table: Table) -> bool:
    """Whether places in the table's texts are counted, so that no character of them may go."""
    return bool(span_columns(table) or offset_columns(table))


def has_guards(table: Table) -> bool:
    """Whether it is our own CSV, in which a mark stands before each text that looks like a formula."""
    is_ours = {"item", "simulated"} <= set(table.header) and any(map(OF_AN_EXPORT.fullmatch, table.header))
    return is_ours and table.delimited


def unguarded(cell: str) -> str:
    return cell[1:] if GUARDED.match(cell) else cell


def remove_guards(table: Table) -> None:
    """Take those marks out of a table with spans, whose offsets do not count them."""
    if has_guards(table) and has_offsets(table):
        table.rows = [list(map(unguarded, row)) for row in table.rows]


def remove_nul(table: Table) -> bool:
    """Take NUL out of the cells, since PostgreSQL cannot store it, and say whether there was any."""
    if not any("\0" in cell for row in table.rows for cell in row):
        return False
    in_its_place = "\ufffd" if has_offsets(table) else ""
    table.rows = [[cell.replace("\0", in_its_place) for cell in row] for row in table.rows]
    return True


def set_column(table: Table, name: str, cells: list[str], in_place_of: str = "") -> None:
    """Give a table a column, at its end or in the place of another. Rows that it shares stay as they are."""
    old = in_place_of or name
    at = table.header.index(old) if old in table.header else len(table.header)
    table.header, table.headings = (
        [*names[:at], name, *names[at + 1 :]] for names in (table.header, table.headings)
    )
    table.rows = [[*row[:at], cell, *row[at + 1 :]] for row, cell in zip(table.rows, cells, strict=True)]
