"""A table's columns as arrays. The work is done on the distinct cells, which are far fewer than the rows."""

import unicodedata
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from errors import UserError
from tabular.labels import GAPS, label_key
from tabular.reading import BY_FILE
from tabular.table import Table
from tabular.votes.keys import key_of
from tabular.votes.tidying import tidied


class Cells:
    """Where several files or sheets were joined, `file` is one more column."""

    def __init__(self, table: Table) -> None:
        self.table, self.name, self.notes = table, table.name, table.notes
        self.header = [name for name in dict.fromkeys(table.header) if name]
        self.header += [BY_FILE] if table.row_files and BY_FILE not in table.header else []
        self._coded: dict[str, tuple[np.ndarray, pd.Series]] = {}

    def __len__(self) -> int:
        return len(self.table.rows)

    def coded(self, name: str) -> tuple[np.ndarray, pd.Series]:
        """Each row's place among the column's distinct cells, and those, indexed by the row of their first use."""
        if name not in self._coded:
            cells: Any = self.table.row_files
            if name in self.table.header:
                cells = map(itemgetter(self.table.header.index(self.table.require(name))), self.table.rows)
            codes, found = pd.factorize(np.fromiter(cells, object, len(self)))
            # Codes are given in the order of first use.
            firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
            self._coded[name] = codes, pd.Series(found, firsts, object)
        return self._coded[name]

    def sample(self, name: str, size: int = 500) -> list[str]:
        """The filled cells among a column's first rows."""
        if name not in self.table.header:
            return self.table.row_files[:size]
        place = self.table.header.index(name)
        return [cell for row in self.table.rows[:size] if (cell := row[place].strip())]

    def heading(self, name: str) -> str:
        """A column's name as it was typed."""
        return " ".join(self.table.headings[self.table.header.index(name)].split())

    def labels(self, name: str, role: str = "label") -> pd.Series:
        """A column, tidied for its role, as categories."""
        codes, distinct = self.coded(name)
        return categories(tidied(self.table, role, distinct).tolist(), codes)

    def ids(self, names: Sequence[str], role: str = "item") -> pd.Series:
        """One key for each row, from one column or several. What a program writes for a gap is empty."""
        columns = [respelled(self.labels(name, role), _as_id) for name in names]
        if len(columns) == 1:
            return columns[0]
        codes = group_numbers(columns)
        firsts = np.unique(codes, return_index=True)[1]
        parts = [column.iloc[firsts].tolist() for column in columns]
        return categories([key_of(key) for key in zip(*parts, strict=True)], codes)

    def mistake(self, wrong: pd.Series, problem: str) -> UserError:
        """The error for the first row that is wrong."""
        return self.table.mistake(int(wrong.index[wrong.to_numpy().argmax()]), problem)

    def without(self, votes: pd.DataFrame, left: pd.Series, what: str) -> pd.DataFrame:
        """The votes but those that are left out, which a note counts."""
        if not left.any():
            return votes
        place = self.table.place(int(left.index[left.to_numpy().argmax()]))
        self.notes.append(f"{what} were left out: {left.sum():,} (the first is in {place}).")
        return votes[~left.to_numpy()]


def categories(labels: Sequence[str], codes: np.ndarray, index: pd.Index | None = None) -> pd.Series:
    """The labels at these places, which need not all differ."""
    places, found = pd.factorize(np.array(labels, dtype=object))
    return pd.Series(pd.Categorical.from_codes(places[codes], pd.Index(found, dtype="str")), index)


def labels_of(column: pd.Series) -> list[str]:
    return column.cat.categories.tolist()


def respelled(column: pd.Series, spell: Callable[[str], str]) -> pd.Series:
    return categories(list(map(spell, labels_of(column))), column.cat.codes.to_numpy(), column.index)


def spread(column: pd.Series, values: Sequence[Any] | np.ndarray) -> np.ndarray:
    """For each row, the value that stands in the place of its category."""
    return np.asarray(values)[column.cat.codes.to_numpy()]


def group_numbers(columns: Sequence[pd.Series]) -> np.ndarray:
    """A number for each row, from 0, which rows share if they are alike in all these columns."""
    numbers = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        codes, found = pd.factorize(column, use_na_sentinel=False)
        numbers = pd.factorize(numbers * len(found) + codes)[0]
    return numbers


def count_groups(columns: Sequence[pd.Series]) -> int:
    return int(group_numbers(columns).max(initial=-1)) + 1


def _as_id(cell: str) -> str:
    """An accent may be one character or two, and digits may be typed wide."""
    if len(cell) < 9 and label_key(cell) in GAPS:
        return ""
    return unicodedata.normalize("NFKC" if cell.isdecimal() else "NFC", cell)
