"""How answers are distributed over options, or over ranges of numbers."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import msgspec
import numpy as np
import pandas as pd

import agreement

MOST_BINS = 12


class Bin(msgspec.Struct):
    label: str
    name: str
    count: int
    share: dict[str, Any]


def bin_of(label: str, name: str, hits: np.ndarray, groups: np.ndarray | None = None) -> Bin:
    """`hits` says for each answer whether it is in the bin. Answers in one of `groups` are resampled together."""
    return Bin(label, name, int(hits.sum()), asdict(agreement.share(hits.astype(float), groups)))


def by_label(names: Mapping[str, str], labels: pd.Series, groups: np.ndarray | None = None) -> list[Bin]:
    """A bin for each of `names`, chosen or not."""
    codes = pd.Index(list(names)).get_indexer(pd.Index(labels))
    return [bin_of(label, name, codes == n, groups) for n, (label, name) in enumerate(names.items())]


def histogram(numbers: np.ndarray, groups: np.ndarray | None = None) -> list[Bin]:
    """A bin for each number where there are few, and otherwise for each of some round ranges.

    A range holds its start and not its end, but the last holds both.
    """
    distinct = np.unique(numbers)
    if len(distinct) <= MOST_BINS:
        return [bin_of(_short(n), _short(n), numbers == n, groups) for n in distinct]
    rough = (distinct[-1] - distinct[0]) / (MOST_BINS - 2)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))
    # Rounded, since 0.3 / 0.1 is just under 3.
    steps = np.round(numbers / step, 9)
    first, last = math.floor(steps.min()), math.ceil(steps.max())
    place = np.minimum(np.floor(steps), last - 1)
    return [
        bin_of(
            _short(n * step),
            f"{_short(n * step)} to {'' if n == last - 1 else '<'}{_short((n + 1) * step)}",
            place == n,
            groups,
        )
        for n in range(first, last)
    ]


def _short(number: float) -> str:
    return f"{number:.15g}"
