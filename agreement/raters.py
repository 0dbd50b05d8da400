"""One rater against another. A rater is a Series of labels by item; `threads` is a Series of threads by item."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr, chdtrc, ndtr, stdtr

from agreement.estimate import (
    ONE_LABEL,
    Estimate,
    beyond_chance,
    coefficient,
    jackknife,
    proportion,
    ratio,
    share,
)
from agreement.votes import thread_numbers

NOTHING_SHARED = Estimate(None, 0, "they share no item")


@dataclass(frozen=True)
class Comparison:
    agreement: Estimate
    kappa: Estimate
    # The agreement that their mixes of labels would give, and the two-sided p-value against it.
    chance: float | None = None
    p: float | None = None


@dataclass(frozen=True)
class Scores:
    """Macro averages over the labels that either used. `confusion` has the reference's labels in rows."""

    precision: Estimate
    recall: Estimate
    f1: Estimate
    labels: list[Any]
    confusion: list[list[int]]


@dataclass(frozen=True)
class Difference:
    """The first rater's agreement with a reference, less the second's."""

    difference: Estimate
    p: float | None


def compare(first: pd.Series, second: pd.Series, threads: pd.Series | None = None) -> Comparison:
    (a, b), _, groups = _aligned([first, second], threads)
    return compare_codes(a, b, groups)


def compare_codes(a: np.ndarray, b: np.ndarray, threads: np.ndarray) -> Comparison:
    """For labels that are numbered from 0, and already side by side."""
    if not len(a):
        return Comparison(NOTHING_SHARED, NOTHING_SHARED)
    n, size = len(a), max(a.max(), b.max()) + 1
    first, second, match = np.eye(size)[a], np.eye(size)[b], (a == b).astype(float)

    def kappa(sums: np.ndarray) -> np.ndarray:
        mixes = sums[:, 2:] / sums[:, 1:2]
        return beyond_chance(ratio(sums), (mixes[:, :size] * mixes[:, size:]).sum(axis=1))

    parts = np.column_stack([match, np.ones(n), first, second])
    mix_a, mix_b = first.mean(axis=0), second.mean(axis=0)
    chance = float(mix_a @ mix_b)
    # The variance under independence (Fleiss, Cohen and Everitt), widened where a thread's items go together.
    variance = (chance + chance**2 - (mix_a * mix_b) @ (mix_a + mix_b)) / n
    by_thread, by_item = (jackknife(parts, groups, kappa) for groups in (threads, None))
    if by_item.error > 1e-9 and by_thread.error > by_item.error:
        variance *= (by_thread.error / by_item.error) ** 2
    p = None
    if variance > 1e-12:
        z = -abs(match.mean() - chance) / np.sqrt(variance)
        p = float(2 * (stdtr(by_thread.degrees, z) if 0 < by_thread.degrees < by_item.degrees else ndtr(z)))
    return Comparison(
        share(match, threads), coefficient(parts, threads, kappa, n, ONE_LABEL, chance), chance, p
    )


def score(reference: pd.Series, rater: pd.Series, threads: pd.Series | None = None) -> Scores:
    (truth, given), labels, groups = _aligned([reference, rater], threads)
    if not len(truth):
        return Scores(NOTHING_SHARED, NOTHING_SHARED, NOTHING_SHARED, [], [])
    is_true, is_given = np.eye(len(labels))[truth], np.eye(len(labels))[given]
    parts = np.column_stack([is_true * is_given, is_given, is_true])

    def macro(weight_given: float, weight_true: float) -> Estimate:
        def statistic(sums: np.ndarray) -> np.ndarray:
            right, given, true = np.split(sums, 3, axis=1)
            each = np.nan_to_num(right / (weight_given * given + weight_true * true))
            return each.sum(axis=1) / (given + true > 0).sum(axis=1)

        return proportion(parts, groups, statistic)

    return Scores(
        macro(1, 0), macro(0, 1), macro(0.5, 0.5), list(labels), (is_true.T @ is_given).astype(int).tolist()
    )


def paired_test(
    reference: pd.Series, first: pd.Series, second: pd.Series, threads: pd.Series | None = None
) -> Difference:
    """McNemar's exact test; where items share threads, its form for clusters."""
    (truth, a, b), _, groups = _aligned([reference, first, second], threads)
    if not len(truth):
        return Difference(NOTHING_SHARED, None)
    lead = (a == truth).astype(float) - (b == truth)
    difference = coefficient(np.column_stack([lead, np.ones(len(lead))]), groups, ratio, len(lead), "")
    by_thread = np.bincount(groups, lead)
    if 1 < len(np.unique(groups)) < len(groups):
        return Difference(difference, float(chdtrc(1, lead.sum() ** 2 / max(by_thread @ by_thread, 1))))
    wins, losses = int((lead > 0).sum()), int((lead < 0).sum())
    return Difference(difference, min(float(2 * bdtr(min(wins, losses), wins + losses, 0.5)), 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for the number of tests. [0.01, 0.04, 0.03] gives [0.03, 0.06, 0.06]."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).tolist()


def rank_correlation(first: pd.Series, second: pd.Series, threads: pd.Series | None = None) -> Estimate:
    """Spearman's, of two Series of numbers."""
    both = pd.concat([first, second], axis=1, join="inner").dropna()
    if both.empty:
        return NOTHING_SHARED
    x, y = (both.rank() - (len(both) + 1) / 2).to_numpy().T

    def statistic(sums: np.ndarray) -> np.ndarray:
        n, sx, sy, xx, yy, xy = sums.T
        return (n * xy - sx * sy) / np.sqrt((n * xx - sx**2) * (n * yy - sy**2))

    parts = np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y])
    return coefficient(
        parts, thread_numbers(both.index, threads), statistic, len(x), "one of the two never varies"
    )


def _aligned(raters: list[pd.Series], threads: pd.Series | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """On the items that all have labelled: their labels as numbers, those labels, and the items' threads."""
    table = pd.concat([rater.dropna() for rater in raters], axis=1, join="inner")
    codes, labels = pd.factorize(table.to_numpy(object).T.ravel(), sort=True)
    return codes.reshape(len(raters), len(table)), labels, thread_numbers(table.index, threads)
