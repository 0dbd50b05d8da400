"""Makes one key of several columns, for items that no single column names."""

from collections.abc import Sequence

import pandas as pd

from tabular.table import Table, column_name
from tabular.votes.cleaning import tidied
from tabular.votes.columns import ABOUT_ITEM


def add_key(table: Table, listed: str, replacing: bool) -> None:
    """Add a column named `listed`, which joins the cells of the columns that it lists: a,b gives 1:x.

    With `replacing`, those columns go, unless they describe the item, so that none passes for a rater.
    """
    names = [
        table.require(name if table.find(name) else _as_input(table, name)) for name in listed.split(",")
    ]
    parts = [tidied(table, "item", pd.Series(table.column(name), table.row_numbers)) for name in names]
    keys = [key_of(cells) for cells in zip(*parts, strict=True)]
    dropped = set(names).difference(*ABOUT_ITEM.values()) if replacing else set()
    kept = [place for place, name in enumerate(table.header) if name not in dropped]
    table.header = [*(table.header[place] for place in kept), column_name(listed)]
    table.headings = [*(table.headings[place] for place in kept), listed]
    table.rows = [[*(row[place] for place in kept), key] for row, key in zip(table.rows, keys, strict=True)]


def key_of(cells: Sequence[str]) -> str:
    """The key of the item that has these cells."""
    return ":".join(map(_escaped, cells)) if any(cells) else ""


def _as_input(table: Table, name: str) -> str:
    """MTurk's name for one of the researcher's columns, where the table has it."""
    return table.find(f"input.{name.strip()}") or name


def _escaped(cell: str) -> str:
    """Keep a:b with c apart from a with b:c."""
    return cell.replace("\\", "\\\\").replace(":", "\\:")
