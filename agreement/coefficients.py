"""Agreement among any number of workers. Each function takes Votes, or a frame of item, worker and label."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from agreement.estimate import NO_OVERLAP, ONE_LABEL, Estimate, beyond_chance, coefficient, ratio, share
from agreement.variance import numeric_alpha
from agreement.votes import Votes

Input: TypeAlias = Votes | pd.DataFrame


def observed_agreement(given: Input) -> Estimate:
    """The chance that two votes on an item match, averaged over items."""
    votes = Votes.of(given)
    matching, paired = _matching(votes.counts)
    return share(matching[paired], votes.thread[paired]) if paired.any() else Estimate(None, 0, NO_OVERLAP)


def fleiss_kappa(given: Input) -> Estimate:
    """In Gwet's form, which allows unequal counts. AAA, BBB gives 1; ABC, ABC gives -0.5."""
    votes = Votes.of(given)
    return kappa_of_counts(votes.counts, votes.thread, gwet=False)


def gwet_ac1(given: Input) -> Estimate:
    """Stays high where agreement is high and one label dominates, as kappa does not."""
    votes = Votes.of(given)
    return kappa_of_counts(votes.counts, votes.thread, gwet=True)


def label_agreement(given: Input) -> dict[Any, Estimate]:
    """For each label, Fleiss' kappa of that label against all others."""
    votes = Votes.of(given)
    totals = votes.counts.sum(axis=1)
    return {
        label: kappa_of_counts(np.column_stack([chosen, totals - chosen]), votes.thread, gwet=False)
        for label, chosen in zip(votes.labels, votes.counts.T, strict=True)
    }


def krippendorff_alpha(given: Input, level: str = "nominal") -> Estimate:
    """`level` is nominal, ordinal or interval. The last two need labels that are numbers."""
    votes = Votes.of(given)
    paired = votes.counts.sum(axis=1) > 1
    counts = votes.counts[paired].astype(float)
    if not len(counts):
        return Estimate(None, 0, NO_OVERLAP)
    if level in ("ordinal", "interval"):
        if votes.numbers is None:
            return Estimate(None, len(counts), "the labels are not numbers")
        return numeric_alpha(votes.item, votes.numbers[votes.label], votes.thread, level == "ordinal")
    if level != "nominal":
        raise ValueError(f"level must be nominal, ordinal or interval, not {level!r}")
    distance = 1 - np.eye(len(votes.labels))
    disagreement = ((counts @ distance) * counts).sum(axis=1) / (counts.sum(axis=1) - 1)

    def alpha(sums: np.ndarray) -> np.ndarray:
        totals = sums[:, 1:]
        return 1 - (totals.sum(axis=1) - 1) * sums[:, 0] / ((totals @ distance) * totals).sum(axis=1)

    parts = np.column_stack([disagreement, counts])
    return coefficient(parts, votes.thread[paired], alpha, len(counts), ONE_LABEL, _alike(counts))


def cohen_kappa(given: Input) -> Estimate:
    """Pooled over pairs of workers, with chance from each worker's own mix of labels.

    For two workers it is Cohen's kappa, and where all vote on every item it is Conger's.
    """
    votes = Votes.of(given)
    matching, paired = _matching(votes.counts)
    if not paired.any():
        return Estimate(None, 0, NO_OVERLAP)
    kept = paired[votes.item]
    item, worker, label = votes.item[kept], votes.worker[kept], votes.label[kept]
    size, cast = votes.counts.sum(axis=1)[item], np.bincount(worker)[worker]
    chance, pull = np.zeros(len(item)), np.zeros(len(item))
    for each in range(len(votes.labels)):
        own = np.bincount(worker, label == each)[worker] / cast
        others = (np.bincount(item, own)[item] - own) / (size * (size - 1))
        chance += own * others
        # How leaving a vote out would move its worker's mix, and so chance elsewhere. It sums to zero.
        pull += 2 * np.bincount(worker, others)[worker] * ((label == each) - own) / cast
    parts = np.column_stack([matching, paired, np.bincount(item, chance + pull, len(paired))])[paired]

    def kappa(sums: np.ndarray) -> np.ndarray:
        return beyond_chance(ratio(sums), sums[:, 2] / sums[:, 1])

    return coefficient(parts, votes.thread[paired], kappa, len(parts), ONE_LABEL, float(parts[:, 2].mean()))


def _alike(counts: np.ndarray) -> float:
    """The chance that two votes from anywhere match."""
    return float(((counts.sum(axis=0) / counts.sum()) ** 2).sum())


def _matching(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By item: the share of its pairs of votes that match, and whether it has any pair."""
    totals = counts.sum(axis=1)
    return (counts * (counts - 1)).sum(axis=1) / np.maximum(totals * (totals - 1), 1), totals > 1


def kappa_of_counts(counts: np.ndarray, threads: np.ndarray, gwet: bool) -> Estimate:
    """Fleiss' kappa, or Gwet's AC1, from the votes by item (rows) and label (columns)."""
    matching, paired = _matching(counts)
    if not paired.any():
        return Estimate(None, 0, NO_OVERLAP)

    def statistic(sums: np.ndarray) -> np.ndarray:
        alike = ((sums[:, 2:] / sums[:, 2:].sum(axis=1, keepdims=True)) ** 2).sum(axis=1)
        return beyond_chance(ratio(sums), (1 - alike) / (counts.shape[1] - 1) if gwet else alike)

    parts = np.column_stack([matching, paired, counts / counts.sum(axis=1, keepdims=True)])
    return coefficient(
        parts, threads, statistic, int(paired.sum()), ONE_LABEL, 0.5 if gwet else _alike(counts)
    )
