"""Puts the names of a Hugging Face ClassLabel in place of its numbers."""

import json
import re
from collections.abc import Sequence
from typing import Any

from tabular.json_rows import as_typed
from tabular.table import Table, column_name

CLASS_NUMBER = re.compile(r"(-1|[0-9]{1,9})(?:\.0)?")
LIST_OF_NUMBERS = re.compile(r"\[-?[0-9]+(?:, -?[0-9]+)*\]")


def class_names(metadata: str) -> dict[str, list[str]]:
    """By column, the names of its classes, from the `huggingface` entry in a Parquet file's metadata."""
    try:
        features = json.loads(metadata)["info"]["features"]
        return {column_name(key): names for key, each in features.items() if (names := _names_in(each))}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}


def _names_in(feature: Any) -> list[str]:
    match feature:
        case {"_type": "ClassLabel", "names": list(names)}:
            return [as_typed(name).replace("\0", "") for name in names]
        case {"_type": "Sequence" | "List" | "LargeList", "feature": member} | [member]:
            return _names_in(member)
    return []


def name_classes(tables: Sequence[Table]) -> None:
    """Replace class numbers by names. A file that names none, such as JSON lines, takes those of the others."""
    shared = {column: names for table in tables for column, names in table.classes.items()}
    named: dict[str, None] = {}
    for table in tables:
        for column, names in (shared | table.classes).items():
            # A class may be called `1`, so a file that already has the names is left alone.
            if column in table.header and (column in table.classes or not _has_names(table, column, names)):
                _name_column(table, column, names)
                named[column] = None
    if named:
        tables[0].notes.append(
            f"Class numbers were replaced by the names in the Parquet metadata, and -1 by no label: {', '.join(named)}."
        )


def _has_names(table: Table, column: str, names: list[str]) -> bool:
    cells = set(table.column(column)) - {""}
    return cells <= set(names)


def _name_column(table: Table, column: str, names: list[str]) -> None:
    def name_of(cell: str, index: int) -> str:
        if not (found := CLASS_NUMBER.fullmatch(cell)):
            return cell
        if (number := int(found[1])) >= len(names):
            raise table.mistake(index, f"{column} is {number}, but only {len(names):,} classes are named")
        return "" if number == -1 else names[number]

    place = table.header.index(column)
    for index, row in enumerate(table.rows):
        if LIST_OF_NUMBERS.fullmatch(row[place]):
            row[place] = as_typed([name_of(cell, index) or None for cell in row[place][1:-1].split(", ")])
        else:
            row[place] = name_of(row[place], index)
