"""The one input shape: a row for each item, worker and label."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Votes:
    """`item`, `worker` and `label` hold, for each vote, a position in `items`, `workers` and `labels`."""

    items: pd.Index
    workers: pd.Index
    labels: pd.Index
    item: np.ndarray
    worker: np.ndarray
    label: np.ndarray

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        """A row without a label is no vote. Of a worker's several votes on an item, the last counts."""
        frame = frame[["item", "worker", "label"]].dropna().drop_duplicates(["item", "worker"], keep="last")
        (item, items), (worker, workers), (label, labels) = (
            pd.factorize(frame[column], sort=True) for column in frame
        )
        return cls(items, workers, labels, item, worker, label)

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def counts(self) -> np.ndarray:
        """Votes by item (rows) and label (columns)."""
        shape = len(self.items), len(self.labels)
        return np.bincount(self.item * shape[1] + self.label, minlength=shape[0] * shape[1]).reshape(shape)
