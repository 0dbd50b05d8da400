"""Reads lists, columns and options as people write them in files."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from tabular.table import column_name


def as_list(given: Any) -> list[str]:
    """A list, from one or from a cell that holds it as JSON or between `|` or `;`."""
    if isinstance(given, str) and given.lstrip().startswith("["):
        try:
            given = json.loads(given, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            raise ValueError('a list such as ["a", "b"]') from None
    if not isinstance(given, list):
        given = re.split("[|;]", str(given))
    return [part for part in (str(entry).strip() for entry in given) if part]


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
    """The value that one of these (spelling, value) pairs gives, in any case. Earlier pairs come first."""
    text, pairs = str(given).strip(), list(spellings)
    for tidy in (str, lambda text: re.sub(r"(?<=\d)\.0+$", "", text.strip().casefold())):
        for spelling, value in pairs:
            if tidy(spelling) == tidy(text):
                return value
    raise ValueError(f"one of {', '.join(list(wanted)[:20])}")
