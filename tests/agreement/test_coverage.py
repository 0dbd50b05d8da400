"""Simulated studies, in which the 95% intervals must hold the true value 93 to 97% of the time."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import agreement
from agreement import Votes

STATISTICS = {
    "observed": agreement.observed_agreement,
    "fleiss": agreement.fleiss_kappa,
    "cohen": agreement.cohen_kappa,
    "alpha": agreement.krippendorff_alpha,
    "ordinal": partial(agreement.krippendorff_alpha, level="ordinal"),
    "interval": partial(agreement.krippendorff_alpha, level="interval"),
    "ac1": agreement.gwet_ac1,
    "pair": lambda votes: next(agreement.worker_pairs(votes, among=2))[2].kappa,
}


def study(draw, threads, size, missing):
    """Four workers and three labels. A thread's items are all easy or all hard, so they go together."""
    items = threads * size
    care = np.repeat(draw.choice([0.35, 0.9], threads), size)[:, None]
    truth = draw.choice(3, (items, 1), p=[0.5, 0.3, 0.2])
    labels = np.where(draw.random((items, 4)) < care, truth, draw.integers(3, size=(items, 4)))
    item, worker = np.nonzero((draw.random((items, 4)) >= missing) | (np.arange(4) == 0))
    thread = pd.Series(np.arange(items) // size) if size > 1 else None
    return Votes(
        pd.RangeIndex(items), pd.RangeIndex(4), pd.RangeIndex(3), item, worker, labels[item, worker], thread
    )


@pytest.mark.parametrize(("threads", "size", "missing"), [(80, 1, 0), (300, 1, 0.3), (40, 5, 0.1)])
def test_intervals_cover_93_to_97_percent(threads, size, missing):
    draw, runs = np.random.default_rng(0), 1500
    population = study(draw, 400_000 // size, size, missing)
    truth = {name: statistic(population).value for name, statistic in STATISTICS.items()}
    covered = dict.fromkeys(STATISTICS, 0)
    for _ in range(runs):
        votes = study(draw, threads, size, missing)
        for name, statistic in STATISTICS.items():
            estimate = statistic(votes)
            covered[name] += estimate.low <= truth[name] <= estimate.high
    coverage = {name: round(count / runs, 3) for name, count in covered.items()}
    print(coverage)
    assert all(0.93 <= share <= 0.97 for share in coverage.values()), coverage
