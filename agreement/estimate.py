"""A statistic with its 95% interval, by jackknife resampling.

Every statistic here is a function of sums over items. Leaving one item or thread out is then a subtraction,
so all resamples cost about as much as the statistic itself, and no seed is needed.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

# From rows of sums to one value for each row.
Statistic = Callable[[np.ndarray], np.ndarray]
Z = 1.959964
NO_ITEM = "there is no item"
NO_OVERLAP = "no item has two votes"
ONE_LABEL = "only one label was used, so chance alone explains the agreement"


@dataclass(frozen=True)
class Estimate:
    """`n` counts the items behind it. Where it is undefined, `reason` says why."""

    value: float | None
    n: int
    reason: str | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Resampled:
    value: float
    error: float
    # Student's t for 95%, given how many things were left out in turn.
    t: float
    degrees: int = 0


def jackknife(parts: np.ndarray, threads: np.ndarray | None, statistic: Statistic) -> Resampled:
    """`parts` has a row for each item. Items with the same number in `threads` are left out together."""
    if threads is not None and len(parts) and threads.min() < threads.max():
        present = np.bincount(threads) > 0
        parts = np.column_stack([np.bincount(threads, column)[present] for column in parts.T])
    total = parts.sum(axis=0, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        value, without = float(statistic(total)[0]), statistic(total - parts)
    without = without[np.isfinite(without)]
    if len(without) < 2:
        return Resampled(value, np.nan, np.nan)
    degrees = len(without) - 1
    return Resampled(value, float(np.sqrt(degrees * without.var())), float(stdtrit(degrees, 0.975)), degrees)


def coefficient(
    parts: np.ndarray,
    threads: np.ndarray | None,
    statistic: Statistic,
    n: int,
    undefined: str,
    chance: float = 0,
) -> Estimate:
    """For statistics from -1 to 1. The interval is symmetric in Fisher's z, so it stays within that range."""
    found = jackknife(parts, threads, statistic)
    if not np.isfinite(found.value):
        return Estimate(None, n, undefined)
    if found.value < -1 - 1e-9:
        # Chance is judged from all the votes, and so can dwarf what the few items with two of them show.
        return Estimate(None, n, "too few items have two votes so far")
    if np.isnan(found.error):
        return Estimate(found.value, n)
    reach = found.t * found.error
    if found.value > 1 - 1e-12:
        # No resample of perfect agreement differs. Wilson's bound says how much disagreement could have hidden.
        return Estimate(found.value, n, None, max(1 - Z**2 / (n + Z**2) / (1 - chance), -1), found.value)
    if found.value < 1e-12 - 1:
        return Estimate(found.value, n, None, found.value, min(found.value + reach, 1))
    if found.error < 1e-12:
        # Items that are all alike show no spread, which does not make the figure exact.
        return Estimate(found.value, n)
    centre, reach = np.arctanh(found.value), reach / (1 - found.value**2)
    return Estimate(found.value, n, None, float(np.tanh(centre - reach)), float(np.tanh(centre + reach)))


def average(values: np.ndarray, threads: np.ndarray | None = None) -> Estimate:
    """The mean of any numbers, with Student's interval. Numbers that never vary give no interval."""
    if not len(values):
        return Estimate(None, 0, NO_ITEM)
    centre = float(values.mean())
    found = jackknife(np.column_stack([values - centre, np.ones(len(values))]), threads, ratio)
    if not found.error > 1e-15 * abs(centre):
        return Estimate(centre, len(values))
    return Estimate(centre, len(values), None, centre - found.t * found.error, centre + found.t * found.error)


def share(hits: np.ndarray, threads: np.ndarray | None = None) -> Estimate:
    """The mean of values from 0 to 1."""
    if not len(hits):
        return Estimate(None, 0, NO_ITEM)
    return proportion(np.column_stack([hits, np.ones(len(hits))]), threads, ratio)


def proportion(parts: np.ndarray, threads: np.ndarray | None, statistic: Statistic) -> Estimate:
    """For statistics from 0 to 1. Wilson's interval, at the sample size that the resampling implies."""
    found, n = jackknife(parts, threads, statistic), len(parts)
    if np.isnan(found.error):
        return Estimate(found.value, n)
    p, spread = found.value, found.value * (1 - found.value)
    size = spread / found.error**2 if min(found.error, spread) > 1e-12 else n
    pull = found.t**2 / size
    centre, reach = (p + pull / 2) / (1 + pull), np.sqrt(pull * (spread + pull / 4)) / (1 + pull)
    return Estimate(p, n, None, float(max(centre - reach, 0)), float(min(centre + reach, 1)))


def ratio(sums: np.ndarray) -> np.ndarray:
    return sums[:, 0] / sums[:, 1]


def beyond_chance(observed: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Undefined where chance alone gives full agreement."""
    return np.where(1 - chance > 1e-12, (observed - chance) / (1 - chance), np.nan)
