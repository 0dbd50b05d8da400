"""Tidies the cells of a column of votes, by its role."""

import re
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from tabular.labels import with_decimal_point
from tabular.table import ROUNDED_NUMBER, Table
from tabular.writing import GUARDED

STATUSES = ("counted", "late", "expert", "excluded", "rejected", "returned")
WHOLE_NUMBER = re.compile(r"(-?(?:0|[1-9]\d*))(?:\.0+)?")
FLAGS = {"": ""} | dict.fromkeys(["true", "1", "yes"], "true") | dict.fromkeys(["false", "0", "no"], "false")


def trimmed(cell: str) -> str:
    return cell.replace("\0", "").replace("\u200b", "").replace("\ufeff", "").strip()


def tidy_label(cell: str) -> str:
    """A label without stray spaces, and 1.0 as 1: pandas writes that in a column that has gaps."""
    cell = " ".join(trimmed(cell).split())
    return whole[1] if (whole := WHOLE_NUMBER.fullmatch(cell)) else cell


def respelled(cells: pd.Series, spellings: Mapping[str, str]) -> pd.Series:
    """The cells, with another spelling for each that has one."""
    if all(old == new for old, new in spellings.items()):
        return cells
    codes, found = pd.factorize(cells)
    return _spread([spellings.get(cell, cell) for cell in found.tolist()], codes, cells)


def tidied(table: Table, name: str, cells: pd.Series) -> pd.Series:
    """Tidy a column that is indexed by the table's rows. The role "cell" is text that keeps its spacing.

    It works on the distinct cells, which are far fewer than the rows.
    """
    codes, found = pd.factorize(cells.fillna(""))
    typed = [cell[1:] if table.delimited and GUARDED.match(cell) else cell for cell in found.tolist()]
    distinct = list(map(trimmed, typed))

    def refuse(wrong: Callable[[str], object], problem: str) -> None:
        for code, cell in enumerate(distinct):
            if wrong(cell):
                raise table.mistake(
                    cells.index[np.argmax(codes == code)], problem.format(name=name, cell=cell)
                )

    if name == "cell":
        distinct = [cell if tidy else "" for cell, tidy in zip(typed, distinct, strict=True)]
    elif name in ("label", "truth"):
        distinct = [tidy_label(cell) for cell in distinct]
    elif name in ("item", "worker"):
        refuse(
            ROUNDED_NUMBER.fullmatch, "a spreadsheet has rounded the {name} to {cell}; bring it in as text"
        )
        # Beside ids such as 1.1, the id 1.0 is meant as typed.
        if all(WHOLE_NUMBER.fullmatch(cell) for cell in distinct if cell):
            distinct = [cell.partition(".")[0] for cell in distinct]
    elif name in ("simulated", "discards", "in_sample", "mirrored"):
        refuse(lambda cell: tidy_label(cell).casefold() not in FLAGS, "{name} is {cell!r}, not true or false")
        distinct = [FLAGS[tidy_label(cell).casefold()] for cell in distinct]
    elif name in ("seconds", "confidence", "score"):
        distinct = list(map(with_decimal_point, distinct))
    elif name == "status":
        if other := [cell for cell in distinct if cell and cell.casefold() not in STATUSES]:
            table.notes.append(f"Votes were counted whatever these statuses mean: {', '.join(other[:8])}.")
        distinct = [cell.casefold() if cell.casefold() in STATUSES else "counted" for cell in distinct]
    return _spread(distinct, codes, cells)


def _spread(distinct: list[str], codes: np.ndarray, like: pd.Series) -> pd.Series:
    return pd.Series(np.array(distinct, dtype=object)[codes], like.index, dtype="str")
