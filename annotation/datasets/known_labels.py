"""Reads a column of known labels as its author meant it."""

import ast
import json
from collections.abc import Sequence

from tabular.labels import GAPS, as_number

LONGEST_LIST = 1000


def known_labels(cells: Sequence[str]) -> list[str]:
    """Each cell's label, without what a program added throughout the column.

    >>> known_labels(['["pos"]', "[]", ""]), known_labels(["1.0", "0.0", "nan"]), known_labels(["1.0", "1.1"])
    (['pos', '', ''], ['1', '0', ''], ['1.0', '1.1'])
    """
    labels = {cell: cell.strip() for cell in set(cells)}
    members = {cell: _only_member(label) for cell, label in labels.items()}
    if None not in members.values():
        labels = {cell: member or "" for cell, member in members.items()}
    plain = _whole_numbers(set(labels.values()) - {""})
    return [plain.get(labels[cell], labels[cell]) for cell in cells]


def _only_member(cell: str) -> str | None:
    """The label in a list of one, as JSON or Python writes it. Empty for no label, and None for any other cell."""
    if not (cell.startswith("[") and len(cell) < LONGEST_LIST):
        return None if cell else ""
    for parse in (json.loads, ast.literal_eval):
        try:
            members = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        match members:
            case []:
                return ""
            case [str() | int() | float() as member] if str(member).strip().isprintable():
                return str(member).strip()
    return None


def _whole_numbers(labels: set[str]) -> dict[str, str]:
    """By label, its plain spelling, where whole numbers were saved as floats. Beside 1.1, 1.0 may be a code."""
    numbers = {label: number for label in labels if (number := as_number(label))}
    if not numbers or any("." in number for number in numbers.values()):
        return {}
    others = labels - set(numbers)
    gaps = others if {label.casefold() for label in others} <= GAPS else ()
    return {label: n for label, n in numbers.items() if {".", ","} & set(label)} | dict.fromkeys(gaps, "")
