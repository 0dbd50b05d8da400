"""Intraclass correlations, numbered as by Shrout and Fleiss. Each `label` is a number."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from agreement.answers import Answers
from agreement.estimate import NO_OVERLAP, Estimate, coefficient
from agreement.numbers import numbers_of
from agreement.variance import alike, item_sums, paired_only, rescaled, spread

ONE_ITEM = "only one item has two votes"
NO_VARIANCE = "the votes do not vary between items"
INCOMPLETE = "not every worker rated every item"


class Intraclass(NamedTuple):
    """The reliability of one vote, and of the mean of an item's votes."""

    single: Estimate
    mean: Estimate


def icc(given: Answers | pd.DataFrame, threads: pd.Series | None = None) -> Intraclass:
    """ICC(1,1) and ICC(1,k), by one-way analysis of variance of the items with two or more votes.

    Counts may differ between items: k is then the analysis's adjusted mean count.
    """
    answers = Answers.of(given, threads)
    item, values, thread = paired_only(answers.item, numbers_of(answers), answers.thread)
    if len(thread) < 2:
        return _undefined(len(thread), ONE_ITEM if len(thread) else NO_OVERLAP)
    cast, total, squares, within = item_sums(item, rescaled(values))

    def statistic(sums: np.ndarray) -> np.ndarray:
        items, votes, cast_squared, total, squares, within = sums.T
        between = (spread(votes, total, squares) - within) / (items - 1)
        error = within / (votes - items)
        return (between - error) / (between + (_usual_count(items, votes, cast_squared) - 1) * error)

    parts = np.column_stack([np.ones(len(cast)), cast, cast**2, total, squares, within])
    single = coefficient(parts, thread, statistic, len(parts), NO_VARIANCE, alike(values))
    return Intraclass(single, _of_mean(single, float(_usual_count(*parts[:, :3].sum(axis=0)))))


def icc_two_way(given: Answers | pd.DataFrame, threads: pd.Series | None = None) -> Intraclass:
    """ICC(2,1) and ICC(2,k), of absolute agreement, where every worker rated every item."""
    answers = Answers.of(given, threads)
    values, n, k = numbers_of(answers), len(answers.items), int(answers.worker.max(initial=0)) + 1
    if len(values) == n:
        return _undefined(0, NO_OVERLAP)
    if len(values) < n * k:
        return _undefined(n, INCOMPLETE)
    if n < 2:
        return _undefined(n, ONE_ITEM)
    table = np.empty((n, k))
    table[answers.item, answers.worker] = rescaled(values)

    def statistic(sums: np.ndarray) -> np.ndarray:
        (items, squares, within), by_worker = sums[:, :3].T, sums[:, 3:]
        between = (spread(items * k, by_worker.sum(axis=1), squares) - within) / (items - 1)
        workers = by_worker.var(axis=1, ddof=1) / items
        error = (within / (k - 1) - workers) / (items - 1)
        return (between - error) / (between + (k - 1) * error + k * (workers - error) / items)

    parts = np.column_stack([np.ones(n), (table**2).sum(axis=1), k * table.var(axis=1), table])
    single = coefficient(parts, answers.thread, statistic, n, NO_VARIANCE, alike(values))
    return Intraclass(single, _of_mean(single, k))


def _undefined(n: int, reason: str) -> Intraclass:
    return Intraclass(Estimate(None, n, reason), Estimate(None, n, reason))


def _usual_count(items: np.ndarray, votes: np.ndarray, cast_squared: np.ndarray) -> np.ndarray:
    """The adjusted mean of votes an item, which is their number where all items have the same."""
    return (votes - cast_squared / votes) / (items - 1)


def _of_mean(single: Estimate, k: float) -> Estimate:
    """Step a reliability and its interval up to the mean of k votes, by Spearman and Brown's formula."""
    # Here the formula gives -1. Below, it falls without bound and then changes sign.
    floor = -1 / (2 * k - 1)
    if single.value is None:
        return single
    if single.value < floor - 1e-12:
        return Estimate(None, single.n, "the items' means differ far less than chance would make them")

    def stepped(one: float | None) -> float | None:
        return None if one is None else -1.0 if one <= floor else k * one / (1 + (k - 1) * one)

    return Estimate(stepped(single.value), single.n, None, stepped(single.low), stepped(single.high))
