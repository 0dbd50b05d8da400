"""Krippendorff's alpha for numbers, from sums of squares and so with no table of distances."""

import numpy as np
import pandas as pd

from agreement.estimate import NO_OVERLAP, ONE_LABEL, Estimate, coefficient


def numeric_alpha(item: np.ndarray, values: np.ndarray, threads: np.ndarray, ordinal: bool) -> Estimate:
    """Interval alpha, or ordinal alpha, which is the same of mid-ranks. `threads` is by item."""
    item, values, threads = paired_only(item, values, threads)
    if not len(values):
        return Estimate(None, 0, NO_OVERLAP)
    places = pd.Series(values).rank().to_numpy() if ordinal else values
    cast, total, squares, within = item_sums(item, rescaled(places))

    def alpha(sums: np.ndarray) -> np.ndarray:
        disagreement, votes, total, squares = sums.T
        return 1 - (votes - 1) * disagreement / (votes * spread(votes, total, squares))

    parts = np.column_stack([within * cast / (cast - 1), cast, total, squares])
    return coefficient(parts, threads, alpha, len(parts), ONE_LABEL, alike(values))


def paired_only(item: np.ndarray, values: np.ndarray, threads: np.ndarray) -> tuple[np.ndarray, ...]:
    """Keep the items with two or more votes, and number them afresh."""
    paired = np.bincount(item, minlength=len(threads)) > 1
    kept = paired[item]
    return (np.cumsum(paired) - 1)[item[kept]], values[kept], threads[paired]


def rescaled(values: np.ndarray) -> np.ndarray:
    """Move numbers to between -1 and 1, so that their size costs the sums of squares no precision."""
    centred = values - np.median(values)
    return centred / (np.abs(centred).max() or 1)


def item_sums(item: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, ...]:
    """By item: its votes, their sum, their sum of squares, and their sum of squares about their mean."""
    cast, total = np.bincount(item), np.bincount(item, values)
    within = np.bincount(item, (values - (total / cast)[item]) ** 2)
    return cast, total, np.bincount(item, values**2), within


def spread(count: np.ndarray, total: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """The sum of squares about the mean of rescaled numbers. Undefined where they are all the same."""
    about_mean = squares - total**2 / count
    return np.where(about_mean > 1e-12 * np.maximum(squares, 1), about_mean, np.nan)


def alike(values: np.ndarray) -> float:
    """The chance that two votes from anywhere match."""
    return float(((np.unique(values, return_counts=True)[1] / len(values)) ** 2).sum())
