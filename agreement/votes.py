"""The one input shape: a row for each item, worker and label."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from errors import UserError

MAX_LABELS = 1000
MAX_CELLS = 50_000_000


@dataclass(frozen=True)
class Votes:
    """`item`, `worker` and `label` hold, for each vote, a position in `items`, `workers` and `labels`."""

    items: pd.Index
    workers: pd.Index
    labels: pd.Index
    item: np.ndarray
    worker: np.ndarray
    label: np.ndarray
    # By item, where the frame had a `thread` column.
    threads: pd.Series | None = None

    @classmethod
    def of(cls, frame: pd.DataFrame | Self, threads: pd.Series | None = None) -> Self:
        """A row without a label is no vote. Of a worker's several votes on an item, the last counts."""
        if not isinstance(frame, pd.DataFrame):
            return frame
        frame, threads = standing_votes(frame, threads)
        (item, items), (worker, workers), (label, labels) = (
            pd.factorize(frame[column], sort=True) for column in frame
        )
        if len(labels) > MAX_LABELS or len(items) * len(labels) > MAX_CELLS:
            raise UserError(f"The votes have {len(labels):,} different labels, too many to be choices.")
        return cls(items, workers, labels, item, worker, label, threads)

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def counts(self) -> np.ndarray:
        """Votes by item (rows) and label (columns)."""
        shape = len(self.items), len(self.labels)
        return np.bincount(self.item * shape[1] + self.label, minlength=shape[0] * shape[1]).reshape(shape)

    @cached_property
    def thread(self) -> np.ndarray:
        return thread_numbers(self.items, self.threads)

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """The labels as numbers, if they all are."""
        numbers = pd.to_numeric(pd.Series(self.labels, dtype=object), errors="coerce").to_numpy(float)
        return numbers if np.isfinite(numbers).all() else None


def standing_votes(frame: pd.DataFrame, threads: pd.Series | None) -> tuple[pd.DataFrame, pd.Series | None]:
    """Each worker's last labelled row on each item, and the threads: the frame's own, if it has that column."""
    if "thread" in frame:
        threads = frame.drop_duplicates("item").set_index("item")["thread"]
    return frame[["item", "worker", "label"]].dropna().drop_duplicates(
        ["item", "worker"], keep="last"
    ), threads


def thread_numbers(items: pd.Index, threads: pd.Series | None) -> np.ndarray:
    """A number for each item, shared within a thread. An item without a thread is one by itself."""
    if threads is None:
        return np.arange(len(items))
    numbers, named = pd.factorize(threads[threads != ""].reindex(items))
    numbers[numbers < 0] = len(named) + np.arange((numbers < 0).sum())
    return numbers
