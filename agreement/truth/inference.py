"""Runs a method by name, and turns its probabilities into labels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from agreement.majority import majority
from agreement.truth.ballots import Ballots, normalised
from agreement.truth.best import best
from agreement.truth.dawid_skene import dawid_skene
from agreement.votes import Votes

METHODS: dict[str, Callable[[Ballots], np.ndarray]] = {
    "majority": lambda ballots: ballots.shares,
    "dawid_skene": dawid_skene,
    "best": best,
}
TIE = 1e-9


@dataclass(frozen=True)
class Inference:
    # By item: `label`, `outcome`, `probability`, `votes`, and `agreeing`, the votes for the likeliest label.
    labels: pd.DataFrame
    # Items x labels. For a majority, the shares of the votes.
    probabilities: pd.DataFrame
    votes: Votes = field(repr=False)

    @cached_property
    def confusion(self) -> np.ndarray:
        """Workers x true label x given label. A row is uniform where the worker met no such item."""
        return normalised(Ballots(self.votes).tally(self.probabilities.to_numpy()) + TIE)


def infer(votes: Votes, method: str, discard: str | None = None) -> Inference:
    """The outcome is "majority" or "inferred", or, without a label, "tie" or "discarded"."""
    if method not in METHODS:
        raise ValueError(f"There is no method named {method!r}: choose from {', '.join(METHODS)}.")
    labels = majority(votes, discard)
    labels.insert(2, "probability", 0.0)
    if not len(votes):
        nothing = pd.DataFrame(index=votes.items, columns=votes.labels, dtype=float)
        return Inference(labels, nothing, votes)

    beliefs = normalised(METHODS[method](Ballots(votes)))
    labels["probability"] = top = beliefs.max(axis=1)
    if method != "majority":
        likeliest = beliefs >= top[:, None] - TIE
        outcome = np.where(likeliest.sum(axis=1) > 1, "tie", "inferred").astype(object)
        outcome[labels["outcome"] == "discarded"] = "discarded"
        winner = pd.Series(votes.labels.to_numpy(object)[beliefs.argmax(axis=1)], votes.items, object)
        labels["label"] = winner.where(outcome == "inferred")
        labels["outcome"] = outcome
        labels["agreeing"] = (votes.counts * likeliest).max(axis=1)
    return Inference(labels, pd.DataFrame(beliefs, votes.items, votes.labels), votes)
