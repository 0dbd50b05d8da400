"""What a model must do."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

import msgspec
import numpy as np
import pandas as pd

from jobs.progress import Progress, silent


class NoSettings(msgspec.Struct, forbid_unknown_fields=True):
    """Subclasses give each setting a default. Users change them with `--set name=value`."""


class Classifier(ABC):
    """Takes examples as modeling.examples gives them. It must learn nothing, not even words, outside `fit`."""

    Settings: ClassVar[type[NoSettings]] = NoSettings
    # A costly model gets fewer folds, and none where the data has a split of its own.
    costly: ClassVar[bool] = False

    def __init__(self, settings: Any = None, seed: int = 0, progress: Progress = silent) -> None:
        self.settings: Any = settings or self.Settings()
        self.seed = seed
        # Long work calls this every second or so: that is also how it is cancelled.
        self.progress = progress
        # The learning curve, which `fit` fills: {"seen": examples so far, "loss": ...} for each point.
        self.curve: list[dict[str, float]] = []
        # Sentences on which resources stood in for the paper's.
        self.notes: list[str] = []

    @abstractmethod
    def fit(self, examples: pd.DataFrame, targets: np.ndarray) -> None:
        """`targets` are label numbers from 0, and each of them occurs."""

    @abstractmethod
    def scores(self, examples: pd.DataFrame) -> np.ndarray:
        """A row for each example and a column for each label. Each row sums to 1."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """As JSON, npz or safetensors: loading a run must never run code."""

    @abstractmethod
    def load(self, folder: Path) -> None: ...
