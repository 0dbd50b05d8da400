"""The models by name. Their modules load only when one trains or predicts."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from django.utils.module_loading import import_string

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd


class Classifier(Protocol):
    """Takes examples as modeling.examples gives them."""

    def fit(self, examples: "pd.DataFrame", targets: "np.ndarray") -> None:
        """`targets` are label numbers from 0, and each of them occurs."""

    def scores(self, examples: "pd.DataFrame") -> "np.ndarray":
        """A row for each example and a column for each label. Each row sums to 1."""

    def save(self, folder: Path) -> None: ...

    def load(self, folder: Path) -> None: ...


class Entry(NamedTuple):
    description: str
    path: str


MODELS = {
    "logreg": Entry("Bag-of-words logistic regression", "modeling.linear.WordCountLogistic"),
    "svm": Entry("Linear SVM on TF-IDF unigrams", "modeling.linear.UnigramSvm"),
}


def build(name: str, seed: int) -> Classifier:
    return import_string(MODELS[name].path)(seed)
