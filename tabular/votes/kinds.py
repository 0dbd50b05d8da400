"""Reads labels that are sets of options, or numbers. Each is written one way, so that equal answers match."""

import json
import math
from collections.abc import Iterable

import pandas as pd

from tabular.json_rows import as_typed
from tabular.labels import with_decimal_point
from tabular.nested import parsed
from tabular.reading import Unmatched
from tabular.table import Table
from tabular.votes.tidying import tidy_label
from tabular.votes.tools.answers import NOTHING_CHOSEN

# What stands between the options in a cell, the likeliest first.
SEPARATORS = ("|", ";", ",")


def lists_in(cells: Iterable[str]) -> dict[str, list[str]]:
    """By cell, its options. Nothing unless every filled cell is a list, as JSON or Python writes one."""
    lists = {}
    for cell in filter(None, cells):
        if not cell.startswith("[") or (options := _options(cell)) is None:
            return {}
        lists[cell] = sorted(set(map(tidy_label, options)) - {""})
    return lists


def as_sets(table: Table, cells: pd.Series, wanted: Iterable[str]) -> dict[str, list[str]]:
    """The options in each of the `wanted` cells. One that is no list is split at the first separator in use."""
    filled = list(filter(None, wanted))
    plain = [cell for cell in filled if not cell.startswith("[")]
    separator = next((each for each in SEPARATORS if any(each in cell for cell in plain)), None)
    if separator:
        table.notes.append(f"The options in a cell were split at {separator!r}.")
    sets = {}
    for cell in filled:
        if not cell.startswith("["):
            options = [] if cell == NOTHING_CHOSEN else cell.split(separator) if separator else [cell]
        elif (options := _options(cell)) is None:  # type: ignore[assignment]
            problem = f'{cell[:60]!r} is not a list of options such as ["a", "b"]'
            raise table.mistake(cells.index[cells == cell][0], problem)
        sets[cell] = sorted(set(map(tidy_label, options)) - {""})
    return sets


def written(options: Iterable[str]) -> str:
    return json.dumps(sorted(set(options) - {""}), ensure_ascii=False)


def as_numbers(table: Table, cells: pd.Series) -> dict[str, str]:
    """By cell, its number, written plainly: 2,5 and 2.50 are both 2.5."""
    numbers = {cell: _number(cell) for cell in cells.unique().tolist() if cell}
    if wrong := [cell for cell, number in numbers.items() if not number]:
        place = table.place(cells.index[cells == wrong[0]][0])
        raise Unmatched(f"{place}: {wrong[0][:60]!r} is not a number", wrong, may_stay=False)
    return numbers


def _number(cell: str) -> str:
    try:
        number = float(with_decimal_point(cell.replace("−", "-")))
    except ValueError:
        return ""
    return tidy_label(repr(number + 0.0)) if math.isfinite(number) and "_" not in cell else ""


def _options(cell: str) -> list[str] | None:
    """The options of a list, or None if the cell is no flat list."""
    options = parsed(cell)
    if isinstance(options, list) and all(isinstance(option, str | bool) for option in options):
        return [as_typed(option) for option in options]
    return None
