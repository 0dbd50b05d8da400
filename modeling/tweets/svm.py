"""The paper's linear SVM, on any of its feature groups."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.svm import LinearSVC

from errors import UserError
from modeling.base import Classifier
from modeling.tweets.features import BEST_COMBINATION, Group, make_group, side_by_side
from modeling.tweets.reader import Reader
from modeling.tweets.settings import Resources

PAPER_C = 0.1


def fit_svm(features: Any, targets: np.ndarray, seed: int, c: float = PAPER_C) -> LinearSVC:
    return LinearSVC(C=c, dual=False, random_state=seed).fit(features, targets)


def probabilities(margins: np.ndarray) -> np.ndarray:
    """Two labels share one margin."""
    margins = margins.reshape(len(margins), -1)
    return softmax(np.c_[0 * margins, margins] if margins.shape[1] == 1 else margins, axis=1)


class FeatureSvm(Classifier):
    class Settings(Resources):
        features: str = ",".join(BEST_COMBINATION)
        c: Annotated[float, msgspec.Meta(gt=0, le=1e6)] = PAPER_C

    def fit(self, examples: pd.DataFrame, targets: np.ndarray) -> None:
        self._make_groups()
        learner = fit_svm(self._features(examples, fit=True), targets, self.seed, self.settings.c)
        self.weights, self.bias = learner.coef_, learner.intercept_
        self.notes = list(self.reader.notes)

    def scores(self, examples: pd.DataFrame) -> np.ndarray:
        return probabilities(self._features(examples) @ self.weights.T + self.bias)

    def save(self, folder: Path) -> None:
        states = {name: group.state for name, group in self.groups.items()}
        (folder / "features.json").write_text(json.dumps(states))
        np.savez(folder / "svm.npz", weights=self.weights, bias=self.bias)

    def load(self, folder: Path) -> None:
        self._make_groups()
        for name, state in json.loads((folder / "features.json").read_text()).items():
            self.groups[name].state = state
        with np.load(folder / "svm.npz") as stored:
            self.weights, self.bias = stored["weights"], stored["bias"]

    def _make_groups(self) -> None:
        if not (names := self.settings.features.replace(",", " ").split()):
            raise UserError("Name at least one feature group, as in features=unigrams,attributes.")
        self._done = 0
        self.reader = Reader(self.settings, self._within_group)
        self.groups: dict[str, Group] = {name: make_group(name, self.reader, self.seed) for name in names}

    def _within_group(self, share: float, step: str) -> None:
        self.progress((self._done + share) / len(self.groups), step)

    def _features(self, examples: pd.DataFrame, fit: bool = False) -> Any:
        blocks = []
        for number, (name, group) in enumerate(self.groups.items()):
            # Scoring follows fitting, and must not send the progress back to the start.
            self._done = max(self._done, number)
            self._within_group(0, f"computing {name}")
            if fit:
                group.fit(examples)
            blocks.append(group.transform(examples))
        return side_by_side(blocks)
