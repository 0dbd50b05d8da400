"""Votes as a sparse matrix, and the steps that the iterative methods share."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from agreement.votes import Votes
from errors import UserError

# Rounding each step keeps floating-point noise from growing until it breaks an exact tie.
DECIMALS = 11
MAX_TABLE = 20_000_000


class Ballots:
    """Beliefs are items x labels. Tables are workers x true label x given label."""

    def __init__(self, votes: Votes) -> None:
        self.workers, self.labels = len(votes.workers), len(votes.labels)
        self.counts = votes.counts
        self.shares = normalised(votes.counts)
        cells = votes.item, votes.worker * self.labels + votes.label
        self._cast = csr_array((np.ones(len(votes)), cells), (len(votes.items), self.workers * self.labels))

    def tally(self, beliefs: np.ndarray) -> np.ndarray:
        """How often each worker is expected to have given each label for each true one."""
        if self.workers * self.labels**2 > MAX_TABLE:
            raise UserError(
                f"{self.workers:,} workers and {self.labels:,} labels are too many for confusion matrices: "
                "use the majority."
            )
        return (self._cast.T @ beliefs).reshape(self.workers, self.labels, beliefs.shape[1]).swapaxes(1, 2)

    def total(self, table: np.ndarray) -> np.ndarray:
        """For each item and true label, the sum of the table's entries for the item's votes."""
        return self._cast @ table.swapaxes(1, 2).reshape(self.workers * self.labels, -1)


def normalised(weights: np.ndarray) -> np.ndarray:
    # einsum sums over a short last axis several times faster than `sum` does.
    return weights / np.einsum("...i->...", weights)[..., None]


def softmax(scores: np.ndarray) -> np.ndarray:
    by_label = np.ascontiguousarray(scores.T)
    weights = np.exp(by_label - by_label.max(axis=0))
    return (weights / weights.sum(axis=0)).T


def converge(
    step: Callable[[np.ndarray], np.ndarray], beliefs: np.ndarray, most: int = 50, tolerance: float = 1e-3
) -> np.ndarray:
    for _ in range(most):
        before, beliefs = beliefs, step(beliefs).round(DECIMALS)
        if np.abs(beliefs - before).max() < tolerance:
            break
    return beliefs
