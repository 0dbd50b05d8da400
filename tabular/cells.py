"""Judges whether a cell is one more value of its column, or stands out as a heading or a total does."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tabular.labels import as_number, label_key, means_no_label

# How many rows show what a column holds.
SAMPLE = 200
FEWEST = 3
# Among fewer labels than this, one that never comes again is nothing special.
FEWEST_LABELS = 8
SENTENCE_WORDS = 4


class Likeness(NamedTuple):
    """How many of a row's cells are like their columns, and how many stand out. The rest could be either."""

    like: int
    unlike: int


def width(row: Sequence[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((size for size in range(len(row), 0, -1) if row[size - 1].strip()), 0)


def values_in(rows: Sequence[Sequence[str]], place: int) -> list[str]:
    """A column's cells, without its gaps."""
    return [row[place].strip() for row in rows if place < len(row) and not means_no_label(row[place][:20])]


def likeness(row: Sequence[str], others: Sequence[Sequence[str]]) -> Likeness:
    """Compare a row with the columns of the other rows. The first columns are enough to tell."""
    # The header comes again where files were joined end to end.
    may_recur = 1 < len(set(row)) == len(row) and not any(map(as_number, row))
    others = [other for other in others[:SAMPLE] if other != row or not may_recur]
    verdicts = [is_like(cell, values_in(others, place)) for place, cell in enumerate(row[:SAMPLE])]
    return Likeness(verdicts.count(True), verdicts.count(False))


def is_like(cell: str, values: Sequence[str]) -> bool | None:
    """Whether a cell is like these values. None if they do not show."""
    if means_no_label(cell):
        return None
    counts = Counter(label_key(value[:200]) for value in values)
    if label_key(cell[:200]) in counts:
        return True
    if len(values) < FEWEST:
        return None
    if numbers := as_numbers(values):
        number = as_number(cell)
        # An id is one less than the next.
        return (min(numbers) - 1 <= float(number) <= max(numbers) + 1 or None) if number else False
    if are_ids(values):
        return _pattern(cell) == _pattern(values[0]) or (None if re.search(r"\d", cell) else False)
    if are_sentences(values):
        return False if len(cell.split()) <= 2 and len(cell) < min(map(len, values)) else None
    lone = sum(count == 1 for count in counts.values())
    return False if len(values) >= FEWEST_LABELS and lone <= len(values) // 20 else None


def as_numbers(values: Sequence[str]) -> list[float]:
    """The values as numbers, or nothing unless they all are."""
    numbers = []
    for value in values:
        if (number := as_number(value)) is None:
            return []
        numbers.append(float(number))
    return numbers


def are_ids(values: Sequence[str]) -> bool:
    """Whether values differ only in their digits, as R001 and R002, or dates, do."""
    patterns = set(map(_pattern, values))
    return len(patterns) == 1 and "#" in (pattern := patterns.pop()) and len(pattern.split()) <= 2


def are_sentences(values: Sequence[str]) -> bool:
    return bool(values) and sum(len(value.split()) >= SENTENCE_WORDS for value in values) >= 0.9 * len(values)


def _pattern(cell: str) -> str:
    return re.sub(r"\d+", "#", cell[:200].strip())
