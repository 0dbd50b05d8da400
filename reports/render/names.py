"""Puts people's names into a report as it is shown. What is stored and downloaded keeps pseudonyms."""

import re
from collections.abc import Mapping
from typing import Any

# The keys whose texts can name a worker. The others may hold what a user wrote, which stays as it is.
NAMING = {"worker", "first", "second", "rater", "against", "name", "conclusions", "unmatched"}


def with_names(figures: Any, names: Mapping[str, str]) -> Any:
    """A copy of figures as JSON has them, with a name in place of each pseudonym that has one."""
    if not names:
        return figures

    def renamed(value: Any, is_naming: bool) -> Any:
        if isinstance(value, dict):
            return {key: renamed(each, key in NAMING) for key, each in value.items()}
        if isinstance(value, list):
            return [renamed(each, is_naming) for each in value]
        if is_naming and isinstance(value, str):
            return re.sub(r"[\w-]+", lambda word: names.get(word[0], word[0]), value)
        return value

    return renamed(figures, False)
