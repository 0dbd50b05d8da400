"""Cohen's kappa for each two workers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from agreement.coefficients import Input
from agreement.raters import Comparison, compare_codes
from agreement.votes import Votes


def worker_pairs(
    given: Input, min_items: int = 10, among: int | None = None
) -> Iterator[tuple[Any, Any, Comparison]]:
    """Two workers and how they compare, those with most items in common first.

    `among` keeps to so many of the most active workers.
    """
    votes = Votes.of(given)
    busiest = np.sort(np.argsort(-np.bincount(votes.worker), kind="stable")[:among])
    shape = len(votes.workers), len(votes.items)
    labels = sparse.csr_array((votes.label + 1, (votes.worker, votes.item)), shape=shape)[busiest]
    labels.sort_indices()
    voted = (labels > 0).astype(np.int32)
    common = sparse.triu(voted @ voted.T, k=1).tocoo()
    enough = np.flatnonzero(common.data >= min_items)
    for at in enough[np.lexsort((common.col[enough], common.row[enough], -common.data[enough]))]:
        a, b = (slice(labels.indptr[row], labels.indptr[row + 1]) for row in (common.row[at], common.col[at]))
        items, in_a, in_b = np.intersect1d(
            labels.indices[a], labels.indices[b], assume_unique=True, return_indices=True
        )
        threads = np.unique(votes.thread[items], return_inverse=True)[1]
        first, second = votes.workers[busiest[[common.row[at], common.col[at]]]]
        yield first, second, compare_codes(labels.data[a][in_a] - 1, labels.data[b][in_b] - 1, threads)
