"""Agreement on rankings. Each `label` lists things with the best first, and they may differ by item."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from agreement.answers import Answers, flattened, runs, tally
from agreement.estimate import Estimate, coefficient, ratio, share

NO_PAIR = "no item has two rankings of the same things"


class Concordance(NamedTuple):
    """Kendall's W, and the mean Spearman's rho of two rankings of an item. Chance gives rho 0, but not W."""

    kendall_w: Estimate
    spearman: Estimate


def mean_ranks(given: Answers | pd.DataFrame, threads: pd.Series | None = None) -> dict[str, Estimate]:
    """Each thing's mean rank on an item, averaged over the items that have it. The best is 1, and first."""
    answers = Answers.of(given, threads)
    vote, thing, names = _ranked(answers)
    rank = _places(vote)
    thing, item, means = _means(thing, answers.item[vote], rank)
    # As a share of the way from first to last, a rank's interval stays among the ranks that there are.
    span = max(int(rank.max(initial=0)) - 1, 1)

    def estimate(run: slice) -> Estimate:
        value, n = float(means[run].mean()), run.stop - run.start
        found = share((means[run] - 1) / span, pd.factorize(answers.thread[item[run]])[0]) if n > 1 else None
        if found is None or found.low is None or found.high is None:
            return Estimate(value, n)
        return Estimate(value, n, None, min(1 + span * found.low, value), max(1 + span * found.high, value))

    estimates = zip(names, map(estimate, runs(thing, len(names))), strict=True)
    return dict(sorted(estimates, key=lambda entry: entry[1].value or 0))


def concordance(given: Answers | pd.DataFrame, threads: pd.Series | None = None) -> Concordance:
    """Kendall's W and the rho that it implies, each averaged over the items with two or more rankings.

    Where an item's rankings list different things, they are compared on those that all of them list.
    """
    answers = Answers.of(given, threads)
    vote, thing, names = _ranked(answers)
    item, size = answers.item[vote], len(answers.items)
    rankings = np.bincount(answers.item[np.unique(vote)], minlength=size)
    _, cell, listed = np.unique(item * len(names) + thing, return_inverse=True, return_counts=True)
    common = listed[cell] == rankings[item]
    item, _, rank_sums = tally(item[common], thing[common], _places(vote[common]))
    things = np.bincount(item, minlength=size)
    squares = np.bincount(item, (rank_sums - (rankings * (things + 1) / 2)[item]) ** 2, size)
    usable = (rankings > 1) & (things > 1)
    if not usable.any():
        return Concordance(Estimate(None, 0, NO_PAIR), Estimate(None, 0, NO_PAIR))
    m, k, thread = rankings[usable].astype(float), things[usable].astype(float), answers.thread[usable]
    w = 12 * squares[usable] / (m**2 * (k**3 - k))
    rho = np.column_stack([(m * w - 1) / (m - 1), np.ones(len(w))])
    # A ranking that differs can lower rho by 2, as a vote does kappa where chance is a half.
    return Concordance(share(w, thread), coefficient(rho, thread, ratio, len(w), NO_PAIR, chance=0.5))


def consensus_orders(given: Answers | pd.DataFrame) -> pd.DataFrame:
    """By item: `order`, its things by mean rank, in groups that are tied; `label`, `outcome` and `votes`.

    An order of [["a", "b"], ["c"]] has the outcome "tie" and no label. [["a"], ["b"]] has the outcome
    "consensus" and the label ["a", "b"].
    """
    answers = Answers.of(given)
    vote, thing, names = _ranked(answers)
    item, thing, means = _means(answers.item[vote], thing, _places(vote))
    best_first = np.lexsort((means, item))
    entries = list(zip(means[best_first].tolist(), names[thing[best_first]], strict=True))
    rows: list[tuple[list[str] | None, str, list[list[str]]]] = []
    for run in runs(item, len(answers.items)):
        order = [[name for _, name in tied] for _, tied in groupby(entries[run], lambda entry: entry[0])]
        if len(order) < run.stop - run.start:
            rows.append((None, "tie", order))
        else:
            rows.append(([name for (name,) in order], "consensus", order))
    orders = pd.DataFrame(rows, answers.items, ["label", "outcome", "order"])
    orders["votes"] = np.bincount(answers.item[np.unique(vote)], minlength=len(orders))
    return orders[orders["votes"] > 0]


def _ranked(answers: Answers) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The vote and thing of each place in each ranking, and the things' names."""
    vote, thing, names = flattened(answers.label)
    if len(tally(vote, thing)[0]) < len(vote):
        raise ValueError("A ranking lists the same thing twice.")
    return vote, thing, names


def _places(vote: np.ndarray) -> np.ndarray:
    """Count from 1 within each vote. [0, 0, 0, 1, 1] gives [1, 2, 3, 1, 2]."""
    sizes = np.bincount(vote)
    return np.arange(1, len(vote) + 1) - (np.cumsum(sizes) - sizes)[vote]


def _means(first: np.ndarray, second: np.ndarray, ranks: np.ndarray) -> tuple[np.ndarray, ...]:
    """The distinct pairs of two codes, in order, each with its mean rank."""
    *pairs, sums = tally(first, second, ranks)
    return *pairs, sums / tally(first, second)[2]
