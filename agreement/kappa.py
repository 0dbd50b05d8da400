"""Agreement, raw and corrected for chance."""

import numpy as np
import pandas as pd
from scipy import sparse

from agreement.estimate import Estimate
from agreement.votes import Votes

NO_OVERLAP = "no item has two votes"
ONE_LABEL = "only one label was used, so chance alone explains the agreement"


def observed_agreement(votes: Votes) -> Estimate:
    """The chance that two votes on an item match, averaged over items."""
    counts = votes.counts[votes.counts.sum(axis=1) > 1]
    if not len(counts):
        return Estimate(None, 0, NO_OVERLAP)
    totals = counts.sum(axis=1)
    matching = (counts * (counts - 1)).sum(axis=1) / (totals * (totals - 1))
    return Estimate(float(matching.mean()), len(counts))


def fleiss_kappa(votes: Votes) -> Estimate:
    """Fleiss' kappa, in Gwet's form for unequal counts. AAA, BBB gives 1; ABC, ABC gives -0.5."""
    observed = observed_agreement(votes)
    if observed.value is None:
        return observed
    if len(votes.labels) < 2:
        return Estimate(None, observed.n, ONE_LABEL)
    shares = (votes.counts / votes.counts.sum(axis=1, keepdims=True)).mean(axis=0)
    chance = float(shares @ shares)
    return Estimate((observed.value - chance) / (1 - chance), observed.n)


def cohen_pairs(votes: Votes, min_items: int = 1) -> pd.DataFrame:
    """A row for each two workers with `min_items` in common: `first`, `second`, `n`, `agreement`, `kappa`.

    Kappa is NaN where both used one and the same label throughout.
    """
    shape = len(votes.workers), len(votes.items)

    def voted(which: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((np.ones(which.sum()), (votes.worker[which], votes.item[which])), shape=shape)

    anything = voted(np.ones(len(votes), bool))
    common = sparse.triu(anything @ anything.T, k=1).tocoo()
    enough = common.data >= min_items
    first, second, n = common.row[enough], common.col[enough], common.data[enough]
    matches, expected = np.zeros(len(n)), np.zeros(len(n))
    for label in range(len(votes.labels) if len(n) else 0):
        chose = voted(votes.label == label)
        matches += (chose @ chose.T)[first, second]
        on_common_items = chose @ anything.T
        expected += on_common_items[first, second] * on_common_items[second, first]
    with np.errstate(invalid="ignore"):
        kappa = (matches * n - expected) / (n * n - expected)
    columns = {"first": votes.workers[first], "second": votes.workers[second], "n": n.astype(int)}
    return pd.DataFrame({**columns, "agreement": matches / n, "kappa": kappa})


def cohen_kappa(first: pd.Series, second: pd.Series) -> tuple[Estimate, Estimate]:
    """Raw agreement and Cohen's kappa of two raters' labels, each indexed by item."""
    both = pd.concat({0: first, 1: second}, names=["worker", "item"]).rename("label").reset_index()
    pairs = cohen_pairs(Votes.of(both))
    if pairs.empty:
        return (Estimate(None, 0, "they share no item"),) * 2
    n, agreement, kappa = int(pairs["n"][0]), float(pairs["agreement"][0]), float(pairs["kappa"][0])
    return Estimate(agreement, n), Estimate(None, n, ONE_LABEL) if np.isnan(kappa) else Estimate(kappa, n)
