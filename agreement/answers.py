"""Votes whose labels are numbers, sets or rankings, of which any number may be distinct."""

from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd

from agreement.votes import standing_votes, thread_numbers


@dataclass(frozen=True)
class Answers:
    """`item`, `worker` and `label` have an entry for each vote, and `thread` one for each of `items`."""

    items: pd.Index
    item: np.ndarray
    worker: np.ndarray
    label: np.ndarray
    thread: np.ndarray

    @classmethod
    def of(cls, frame: pd.DataFrame | Self, threads: pd.Series | None = None) -> Self:
        """Number the items and workers of a frame. Which rows count is as for `Votes`."""
        if not isinstance(frame, pd.DataFrame):
            return frame
        frame, threads = standing_votes(frame, threads)
        item, items = pd.factorize(frame["item"], sort=True)
        worker, _ = pd.factorize(frame["worker"])
        return cls(items, item, worker, frame["label"].to_numpy(), thread_numbers(items, threads))

    @property
    def cast(self) -> np.ndarray:
        """The number of votes on each item."""
        return np.bincount(self.item)


def flattened(lists: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each member of each list, its list's position and its own among the sorted names; and the names."""
    if any(isinstance(members, str) for members in lists):
        raise TypeError("Each label must be a list of names, not one text.")
    sizes = np.fromiter(map(len, lists), int, len(lists))
    member, names = pd.factorize(np.fromiter(chain.from_iterable(lists), object), sort=True)
    return np.repeat(np.arange(len(lists)), sizes), member, names


def tally(first: np.ndarray, second: np.ndarray, weights: np.ndarray | None = None) -> tuple[np.ndarray, ...]:
    """The distinct pairs of two codes, in order, each with its count or its sum of weights.

    [0, 0, 1] and [2, 2, 0] give [0, 1], [2, 0] and [2, 1].
    """
    width = second.max(initial=0) + 1
    cells, cell = np.unique(first * width + second, return_inverse=True)
    return cells // width, cells % width, np.bincount(cell, weights)


def runs(codes: np.ndarray, count: int) -> list[slice]:
    """Where each code from 0 to `count` - 1 stands, among codes that are sorted."""
    edges = np.searchsorted(codes, np.arange(count + 1)).tolist()
    return list(map(slice, edges[:-1], edges[1:]))
