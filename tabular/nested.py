"""Reads the lists and objects in cells, also where a CSV has turned them into text."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tabular.json_rows import DECODER
from tabular.table import Table

# The parts of a list as Python, NumPy or pandas prints it. NumPy puts no commas between them.
TOKEN = re.compile(
    r"""(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
    r"|(?P<number>-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)\.?"
    r"|(?P<word>None|nan|True|False)"
    r"|(?P<mark>[][{}:])"
    r"|[\s,)>]+|(?:array|UUID)\(|dtype=(?:\w+|'[<>\w]+')|<\w+\.\w+:"
    r"|(?P<other>.)"
)
WORDS = {"None": "null", "nan": "null", "True": "true", "False": "false"}


def parsed(cell: str) -> Any:
    """The list or object that a cell holds, as JSON or as Python prints it. Any other cell stays as it is."""
    if not cell.startswith(("[", "{")):
        return cell
    with suppress(ValueError, RecursionError):
        return DECODER.decode(cell)
    with suppress(ValueError, SyntaxError, RecursionError), warnings.catch_warnings(action="ignore"):
        return DECODER.decode(_as_json(cell))
    return cell


def records_of(table: Table) -> Iterator[dict[str, Any]]:
    """An object for each row, whatever the file's format."""
    if table.records:
        return iter(table.records)
    cells = (zip(table.headings, row, strict=True) for row in table.rows)
    return ({heading: parsed(cell) for heading, cell in row if cell and heading} for row in cells)


def objects(value: Any) -> list[dict[str, Any]]:
    """The objects in a list."""
    return [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []


def as_object(value: Any) -> dict[str, Any]:
    """The value if it is an object, and else an empty one."""
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    """The value if it is a list, and else an empty one."""
    return value if isinstance(value, list) else []


def _as_json(printed: str) -> str:
    parts: list[str] = []
    for token in TOKEN.finditer(printed):
        if token["other"]:
            raise ValueError(token["other"])
        if token["text"]:
            part = json.dumps(ast.literal_eval(token["text"]))
        elif not (part := token["number"] or token["mark"] or WORDS.get(token["word"], "")):
            continue
        if parts and parts[-1] not in ("[", "{", ":") and part not in ("]", "}", ":"):
            parts.append(",")
        parts.append(part)
    return "".join(parts)
