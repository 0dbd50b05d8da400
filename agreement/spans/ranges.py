"""Arithmetic on many ranges of whole numbers at once. A range's end is excluded."""

from collections.abc import Iterator

import numpy as np


def numbered(*columns: np.ndarray) -> np.ndarray:
    """Each row's position among the distinct rows, in their order. The columns hold numbers from 0."""
    code = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        width = int(column.max(initial=0)) + 1
        if (int(code.max(initial=0)) + 1) * width >= 2**63:
            code = np.unique(code, return_inverse=True)[1]
        code = code * width + column
    if code.max(initial=0) < len(code):
        # Few distinct rows are counted faster than they are sorted.
        return (np.cumsum(np.bincount(code) > 0) - 1)[code]
    return np.unique(code, return_inverse=True)[1]


def firsts(codes: np.ndarray) -> np.ndarray:
    """Where each code first stands, in the order of the codes, which are small numbers from 0."""
    first = np.full(codes.max(initial=-1) + 1, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    return first[first < len(codes)]


def expanded(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each number in each range, after its range's position. [3, 7] to [5, 8] gives [0, 0, 1] and [3, 4, 7]."""
    sizes = np.maximum(ends - starts, 0)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(sizes) + sizes)[owner]


def united(group: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, ...]:
    """Join the ranges of a group that overlap or touch. Gives one member of each union, its start and its end."""
    shift = group * (ends.max(initial=0) + 1)
    order = np.argsort(shift + starts, kind="stable")
    reach = np.maximum.accumulate((shift + ends)[order])
    opens = np.ones(len(order), bool)
    opens[1:] = (shift + starts)[order[1:]] > reach[:-1]
    member = order[opens]
    return member, starts[member], reach[np.roll(opens, -1)] - shift[member]


def batches(costs: np.ndarray, budget: int) -> Iterator[slice]:
    """Runs of positions that each cost about the budget, so that memory stays bounded."""
    edges = np.flatnonzero(np.diff((np.cumsum(costs) - costs) // budget, prepend=-1)).tolist()
    return map(slice, edges, [*edges[1:], len(costs)])


def summed(codes: np.ndarray, weights: np.ndarray, size: int) -> np.ndarray:
    """The sum of the weights for each code below `size`. Unlike `bincount`, it gives floats even for none."""
    return np.bincount(codes, weights, size).astype(float, copy=False)
