"""Makes one key of several columns, for items that no single column names."""

import re
from collections.abc import Sequence

import pandas as pd

from tabular.limits import MAX_ROWS
from tabular.reading import rows_in
from tabular.table import Table
from tabular.votes.tidying import tidied


def keys_of(table: Table, columns: pd.DataFrame) -> pd.Series:
    """For each row, its one cell, or its cells joined: 1 and x give 1:x. Without any, its number in its file."""
    if columns.columns.empty:
        return pd.Series(_numbers(table), dtype=object)
    if len(columns.columns) == 1:
        return columns.iloc[:, 0]
    parts = [tidied(table, "item", columns[name]).tolist() for name in columns]
    return pd.Series([key_of(cells) for cells in zip(*parts, strict=True)], columns.index, dtype=object)


def _numbers(table: Table) -> list[str]:
    """Each row's place in its file. In a single column an empty row is an item without a label, and so counts."""
    files = pd.Series(table.row_files or [""] * len(table.rows))
    if len(table.header) > 1:
        return list(map(str, files.groupby(files).cumcount() + 1))
    above = max(rows_in(table.reading.header, "header", MAX_ROWS), default=0)
    return [str(number - above) for number in table.row_numbers]


def key_of(cells: Sequence[str]) -> str:
    """The key of the item that has these cells."""
    return ":".join(map(_escaped, cells)) if any(cells) else ""


def cells_in(key: str) -> list[str]:
    """The cells that `key_of` made this key of."""
    return [re.sub(r"(?s)\\(.)", r"\1", cell) for cell in re.findall(r"(?s)((?:\\.|[^:\\])*):", f"{key}:")]


def _escaped(cell: str) -> str:
    """Keep a:b with c apart from a with b:c."""
    return cell.replace("\\", "\\\\").replace(":", "\\:")
