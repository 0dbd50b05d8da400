"""The alternative annotator test: can this model stand in for a person? (Calderon, Reichart and Dror, 2025)"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from agreement.coefficients import Input
from agreement.votes import Votes

MIN_ITEMS = 30
FALSE_DISCOVERIES = 0.05


@dataclass(frozen=True)
class AltTest:
    epsilon: float
    people: int
    # The share of people whom the model can replace, and its mean share of wins against a person.
    winning_rate: float | None = None
    advantage: float | None = None
    passes: bool | None = None
    reason: str | None = None


def alt_test(given: Input, model: pd.Series, epsilon: float = 0.1) -> AltTest:
    """`epsilon` is the lead that a person may have: 0.1 for a crowd, up to 0.2 for experts."""
    votes = Votes.of(given)
    answers = model.dropna().reindex(votes.items)
    usable = (answers.notna().to_numpy() & (votes.counts.sum(axis=1) > 1))[votes.item]
    item, worker, label = votes.item[usable], votes.worker[usable], votes.label[usable]
    # A label that no person used is -1, and has no support.
    chosen = votes.labels.get_indexer(answers)[item]
    for_person = votes.counts[item, label] - 1
    for_model = np.where(chosen >= 0, votes.counts[item, chosen] - (chosen == label), 0)
    model_wins = for_model >= for_person
    lead = (for_person >= for_model).astype(float) - model_wins

    n = np.bincount(worker)
    enough = n >= MIN_ITEMS
    if not enough.any():
        return AltTest(
            epsilon, 0, reason=f"no worker shares {MIN_ITEMS} items with the model and another worker"
        )
    mean, square, wins = (
        np.bincount(worker, values)[enough] / n[enough] for values in (lead, lead**2, model_wins)
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        t = (mean - epsilon) / np.sqrt(np.maximum(square - mean**2, 0) / (n[enough] - 1))
    rate = _discoveries(stdtr(n[enough] - 1, t)) / int(enough.sum())
    return AltTest(epsilon, int(enough.sum()), rate, float(wins.mean()), rate >= 0.5)


def _discoveries(p: np.ndarray) -> int:
    """By Benjamini and Yekutieli's procedure."""
    ranks = np.arange(1, len(p) + 1)
    return int(ranks[np.sort(p) <= FALSE_DISCOVERIES * ranks / (len(p) * (1 / ranks).sum())].max(initial=0))
