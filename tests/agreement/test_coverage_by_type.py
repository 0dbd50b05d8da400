"""Simulated studies of numbers, sets and rankings, whose 95% intervals must hold the truth about that often."""

from collections import Counter
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

import agreement

THINGS = np.array(list("abcd"))
RUNS = 400


def as_frame(labels):
    """Three workers vote on each item."""
    item, worker = np.divmod(np.arange(len(labels)), 3)
    return pd.DataFrame({"item": item, "worker": worker, "label": labels})


def first_two(frame):
    return (frame[frame["worker"] == worker].set_index("item")["label"] for worker in (0, 1))


def numbers(draw, items):
    frame = as_frame(
        (draw.normal(size=(items, 1)) + np.arange(3) * 0.3 + draw.normal(size=(items, 3))).ravel()
    )
    return agreement.summarise_numbers(frame), agreement.compare_numbers(*first_two(frame))


def sets(draw, items):
    ticked = (draw.random((items, 1, 4)) < 0.3) ^ (draw.random((items, 3, 4)) < 0.12)
    frame = as_frame([THINGS[vote].tolist() for vote in ticked.reshape(-1, 4)])
    found = agreement.summarise_sets(frame)
    found |= {key: found[key]["a"] for key in ("label_kappa", "label_share")}
    return found, agreement.compare_sets(*first_two(frame))


def rankings(draw, items):
    scores = np.arange(4) / 2 + draw.normal(size=(items, 1, 4)) + draw.normal(size=(items, 3, 4))
    frame = as_frame(THINGS[scores.reshape(-1, 4).argsort()].tolist())
    found = agreement.summarise_rankings(frame)
    return found | {"mean_ranks": found["mean_ranks"]["a"]}, agreement.compare_rankings(*first_two(frame))


def figures(study, draw, items):
    summary, comparison = study(draw, items)
    del summary["resampled_by"]
    return summary | {f"pair_{key}": found for key, found in asdict(comparison).items()}


@pytest.mark.parametrize("study", [numbers, sets, rankings])
def test_intervals_cover_about_95_percent(study):
    draw, covered = np.random.default_rng(0), Counter()
    truth = figures(study, draw, 60_000)
    for _ in range(RUNS):
        for key, found in figures(study, draw, 80).items():
            covered[key] += found["low"] <= truth[key]["value"] <= found["high"]
    coverage = {key: count / RUNS for key, count in covered.items()}
    print(coverage)
    assert all(0.92 <= share <= 0.98 for share in coverage.values()), coverage
