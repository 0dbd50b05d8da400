"""Writes tables that are safe to open in a spreadsheet."""

from pathlib import Path

import pandas as pd

from mistakes import UserError

# What a spreadsheet would run as a formula. A signed number is only a number.
FORMULA = r"'*(?:[=@\t\r]|[+-](?!\d+(?:\.\d+)?$))"


def as_csv(table: pd.DataFrame) -> bytes:
    """UTF-8. A cell that would run as a formula gets an apostrophe in front."""
    safe = table.copy(deep=False)
    for name in table.select_dtypes(["object", "str"]):
        distinct = pd.Series(table[name].dropna().unique(), dtype=object)
        risky = distinct[distinct.str.match(FORMULA, na=False).astype(bool)]
        if len(risky):
            safe[name] = table[name].mask(table[name].isin(risky), "'" + table[name])
    return safe.to_csv(index=False, lineterminator="\r\n").encode()


def write_table(table: pd.DataFrame, path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise UserError(f"Cannot write {path.name}: give a name that ends in .csv.")
    path.write_bytes(as_csv(table))
