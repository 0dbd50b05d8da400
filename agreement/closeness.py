"""One rater against another on numbers, sets or rankings. A rater is a Series of labels by item."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from agreement.estimate import Estimate, average, share
from agreement.overlap import masi
from agreement.rankings import concordance
from agreement.raters import NOTHING_SHARED, rank_correlation
from agreement.sets import as_set
from agreement.votes import thread_numbers


@dataclass(frozen=True)
class NumberComparison:
    spearman: Estimate
    mean_absolute_difference: Estimate


@dataclass(frozen=True)
class SetComparison:
    masi: Estimate
    exact_match: Estimate


@dataclass(frozen=True)
class RankingComparison:
    spearman: Estimate


def compare_numbers(
    first: pd.Series, second: pd.Series, threads: pd.Series | None = None
) -> NumberComparison:
    """Spearman's rho of two raters' numbers, and how far apart they are on average."""
    both = _side_by_side(first, second).astype(float)
    if both.empty:
        return NumberComparison(NOTHING_SHARED, NOTHING_SHARED)
    apart = average((both[0] - both[1]).abs().to_numpy(), thread_numbers(both.index, threads))
    if apart.low is not None:
        apart = replace(apart, low=max(apart.low, 0.0))
    return NumberComparison(rank_correlation(both[0], both[1], threads), apart)


def compare_sets(first: pd.Series, second: pd.Series, threads: pd.Series | None = None) -> SetComparison:
    """The mean MASI similarity of two raters' sets, and the share of items on which they are the same."""
    both = _side_by_side(first, second)
    if both.empty:
        return SetComparison(NOTHING_SHARED, NOTHING_SHARED)
    pairs = zip(map(as_set, both[0]), map(as_set, both[1]), strict=True)
    similarity = masi(*np.array([(len(a & b), len(a), len(b)) for a, b in pairs]).T)
    thread = thread_numbers(both.index, threads)
    return SetComparison(share(similarity, thread), share(similarity == 1, thread))


def compare_rankings(
    first: pd.Series, second: pd.Series, threads: pd.Series | None = None
) -> RankingComparison:
    """Spearman's rho of two raters' rankings of an item, on the things that both list, averaged over items."""
    both = _side_by_side(first, second)
    if both.empty:
        return RankingComparison(NOTHING_SHARED)
    votes = both.rename_axis("item").reset_index().melt("item", var_name="worker", value_name="label")
    return RankingComparison(concordance(votes, threads).spearman)


def _side_by_side(first: pd.Series, second: pd.Series) -> pd.DataFrame:
    """The items that both have labelled, with their labels in the columns 0 and 1."""
    return pd.concat([first.dropna(), second.dropna()], axis=1, join="inner", ignore_index=True)
