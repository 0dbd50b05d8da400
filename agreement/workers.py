"""How each worker compares with the others, and whether the difference is more than luck."""

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc, ndtr

from agreement.votes import Votes

# A study tests many workers in several ways, so each test must rarely accuse a careful one.
RARELY = 0.005
LOPSIDED = 0.85


def worker_profiles(votes: Votes) -> pd.DataFrame:
    """By worker, on the items that others voted on too.

    `agreement` is the mean share of the others who chose the same, and `chance` what the worker's mix of
    labels would get if it ignored the items. `others_share` is how often they chose the worker's `top_label`.
    """
    size = len(votes.workers)
    others = votes.counts[votes.item].astype(float)
    others[np.arange(len(votes)), votes.label] -= 1
    shared = others.sum(axis=1) > 0
    worker, label = votes.worker[shared], votes.label[shared]
    others = others[shared] / others[shared].sum(axis=1, keepdims=True)
    n = np.bincount(worker, minlength=size)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(worker, values, minlength=size) / np.where(n, n, np.nan)

    labels = range(len(votes.labels))
    own = np.array([mean(label == each) for each in labels]).reshape(len(labels), size)
    theirs = np.array([mean(others[:, each]) for each in labels]).reshape(len(labels), size)
    match = others[np.arange(len(label)), label]
    top = np.nan_to_num(own).argmax(axis=0) if size else np.zeros(0, int)
    return pd.DataFrame(
        {
            "n": n,
            "agreement": mean(match),
            "spread": np.sqrt(np.maximum(mean(match**2) - mean(match) ** 2, 0)),
            "chance": (own * theirs).sum(axis=0),
            "top_label": votes.labels[top],
            "top_share": own[top, np.arange(size)],
            "others_share": theirs[top, np.arange(size)],
        },
        index=votes.workers,
    )


def near_chance(profiles: pd.DataFrame) -> pd.Series:
    """Who beats chance by less than a third of what the median worker does, and clearly by less."""
    excess = profiles["agreement"] - profiles["chance"]
    typical = excess.median()
    error = np.maximum(profiles["spread"], profiles["spread"].median()) / np.sqrt(profiles["n"])
    return (excess < typical / 3) & (ndtr((excess - typical) / error) < RARELY) & (profiles["n"] >= 10)


def too_few(hits: pd.Series, tries: pd.Series, rate: float | pd.Series) -> pd.Series:
    """Whether so few hits would be rare for someone who hits at this rate."""
    return pd.Series(bdtr(hits.astype(int), tries.astype(int), rate) < RARELY, index=hits.index)


def lopsided(share: pd.Series, tries: pd.Series, rate: float | pd.Series) -> pd.Series:
    """Whether one choice has nearly all of the tries, which would be rare at this rate."""
    hits = (share.fillna(0) * tries).round().astype(int)
    return (share >= LOPSIDED) & (bdtrc(hits - 1, tries.astype(int), rate) < RARELY)


def leans(share: pd.Series, tries: pd.Series, usual: pd.Series) -> pd.Series:
    """Whether one choice has nearly all of the tries, where its `usual` share among the others is far lower."""
    return lopsided(share, tries, usual.clip(0.05, 0.95)) & (share > usual + 0.2)
