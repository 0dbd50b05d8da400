"""Reads labels that are sets of options, or numbers. Each is written one way, so that equal answers match."""

import ast
import json
import math
import warnings
from collections.abc import Callable
from typing import Any

import pandas as pd

from errors import UserError
from tabular.json_rows import DECODER, as_typed
from tabular.table import Table
from tabular.votes.answers import NOTHING_CHOSEN
from tabular.votes.cleaning import DECIMAL_COMMA, tidied, tidy_label


def holds_lists(cells: pd.Series) -> bool:
    """Whether every filled cell is a JSON list of options."""
    filled = [cell for cell in map(tidy_label, cells.dropna().unique()) if cell]
    return bool(filled) and all(
        cell[0] == "[" and _listed(cell, DECODER.decode) is not None for cell in filled
    )


def as_sets(table: Table, cells: pd.Series, separators: tuple[str, ...]) -> pd.Series:
    """Write each cell as a sorted JSON list. Cells that are no lists are split at the first separator in use."""
    cells = tidied(table, "label", cells)
    plain = [cell for cell in cells.unique() if not cell.startswith("[")]
    separator = next((each for each in separators if any(each in cell for cell in plain)), None)
    if separator:
        table.notes.append(f"The options in a cell were split at {separator.strip()!r}.")

    def written(cell: str) -> str | None:
        if cell.startswith("["):
            options = _listed(cell, DECODER.decode)
            if options is None and (options := _listed(cell, _python_list)) is None:
                return None
        elif cell == NOTHING_CHOSEN:
            options = []
        else:
            options = cell.split(separator) if separator else [cell]
        return json.dumps(sorted(set(map(tidy_label, options)) - {""}), ensure_ascii=False)

    return _rewritten(table, cells, written, 'is not a list of options such as ["a", "b"]')


def as_numbers(table: Table, cells: pd.Series) -> pd.Series:
    """Write each cell as a plain number: 2,5 and 2.50 are both 2.5."""

    def written(cell: str) -> str | None:
        try:
            number = float(DECIMAL_COMMA.sub(r"\1.\2", cell).replace("−", "-"))
        except ValueError:
            return None
        return repr(number + 0.0) if math.isfinite(number) and "_" not in cell else None

    problem = "is not a number; where it means no vote, empty the cell"
    return _rewritten(table, tidied(table, "label", cells), written, problem)


def _rewritten(table: Table, cells: pd.Series, write: Callable[[str], str | None], problem: str) -> pd.Series:
    """Rewrite the filled cells, and refuse the first for which `write` gives None."""
    written = {cell: write(cell) if cell else "" for cell in cells.unique()}
    for cell, result in written.items():
        if result is None:
            raise UserError(f"{table.name}, row {cells.index[cells == cell][0]}: {cell[:60]!r} {problem}.")
    return cells.map(written)


def _listed(cell: str, parse: Callable[[str], Any]) -> list[str] | None:
    """The options of a list, or None if the cell is no flat list."""
    try:
        options = parse(cell)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    if isinstance(options, list) and all(isinstance(option, str | int | float) for option in options):
        return [as_typed(option) for option in options]
    return None


def _python_list(cell: str) -> Any:
    # NumPy prints ['a' 'b'], which Python would read as the one option "ab".
    spaced = (
        cell.replace("' '", "', '").replace('" "', '", "').replace("' \"", "', \"").replace("\" '", "\", '")
    )
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(spaced)
