"""Reads lists, columns and options as people write them in files."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from tabular.labels import as_number, label_key, means_no_label, same_truth
from tabular.nested import parsed
from tabular.table import column_name

# The same options are compared with every cell of a file.
_key = lru_cache(maxsize=8192)(label_key)


def as_list(given: Any) -> list[str]:
    """A list, from one or from a cell that holds it as JSON, as Python prints it, or between `|` or `;`."""
    if isinstance(given, str) and given.lstrip().startswith("["):
        given = _bracketed(given.strip())
    if not isinstance(given, list):
        given = re.split("[|;]", str(given))
    return [part for part in (str(entry).strip() for entry in given if entry is not None) if part]


def _bracketed(cell: str) -> list[Any]:
    if not isinstance(entries := parsed(cell), list):
        raise ValueError('a list such as ["a", "b"]')
    return entries


def unlisted(given: Any) -> str:
    """The label in a list of one, such as `["pos"]`, and nothing for an empty list. Any other cell as it is."""
    text = str(given).strip()
    try:
        entries = as_list(given) if text.startswith("[") else [text]
    except ValueError:
        return text
    return "".join(entries) if len(entries) < 2 else text


def is_gap(cell: str) -> bool:
    """Whether a cell that a question cannot parse stands for no label, as `NA`, `-1` and `[]` do."""
    return means_no_label(unlisted(cell))


def as_columns(settings: dict[str, Any], *names: str) -> dict[str, Any]:
    """The settings, with those that list columns spelled as a table's header is read."""
    listed = {name: settings[name] for name in names if isinstance(settings.get(name), list | str)}
    return settings | {
        name: [
            column_name(c) if isinstance(c, str) else c
            for c in ([given] if isinstance(given, str) else given)
        ]
        for name, given in listed.items()
    }


def find_spelling(given: Any, spellings: Iterable[tuple[str, str]], wanted: Mapping[str, str]) -> str:
    """The value that one of these (spelling, value) pairs gives. `wanted` has each value's name.

    The first exact spelling wins. Any other way of writing it must fit just one value.
    """
    text, pairs = str(given).strip(), list(spellings)
    for spelling, value in pairs:
        if spelling == text:
            return value
    key = _key(text)
    fitting = {value for spelling, value in pairs if _key(spelling) == key} or _same_truth(key, wanted)
    if len(fitting) == 1 and fitting <= {value for _, value in pairs}:
        return fitting.pop()
    raise ValueError(f"one of {', '.join(list(wanted)[:20])}")


def _same_truth(key: str, names: Mapping[str, str]) -> set[str]:
    """Where two options are just false and true, by their values or their names, those that say what `key` says."""
    if len(names) != 2:
        return set()
    ways = [{_key(value): value for value in names}]
    # Where the values are numbers, a number is one of those or nothing.
    if not (as_number(key) and any(map(as_number, names))):
        ways.append({_key(name): value for value, name in names.items()})
    return {values[same] for values in ways if (same := same_truth(key, values))}
