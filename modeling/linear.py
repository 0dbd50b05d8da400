"""The two papers' linear baselines, on the words of the question."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from errors import UserError
from modeling.base import Classifier

# As in the paper's tokeniser, one-letter words, punctuation and emoji are tokens too.
TWEET_TOKEN = r"[@#']?\w+|[^\w\s]+"


class WordModel(Classifier):
    """Stored as its vocabulary and weights, so that loading one runs no code."""

    words: Any
    learner: Any

    def fit(self, examples: pd.DataFrame, targets: np.ndarray) -> None:
        try:
            features = self.words.fit_transform(examples["text"])
        except ValueError:
            raise UserError("The training texts have too few words in common to learn from.") from None
        self.learner.fit(features, targets)
        self.weights, self.bias = self.learner.coef_, self.learner.intercept_

    def scores(self, examples: pd.DataFrame) -> np.ndarray:
        margins = self.words.transform(examples["text"]) @ self.weights.T + self.bias
        if margins.shape[1] == 1:
            margins = np.hstack([np.zeros_like(margins), margins])
        return softmax(margins, axis=1)

    def save(self, folder: Path) -> None:
        (folder / "words.json").write_text(json.dumps(self.words.get_feature_names_out().tolist()))
        np.savez(
            folder / "weights.npz", weights=self.weights, bias=self.bias, idf=getattr(self.words, "idf_", [])
        )

    def load(self, folder: Path) -> None:
        self.words.set_params(vocabulary=json.loads((folder / "words.json").read_text()))
        with np.load(folder / "weights.npz") as stored:
            self.weights, self.bias = stored["weights"], stored["bias"]
            if len(stored["idf"]):
                self.words.idf_ = stored["idf"]


class WordCountLogistic(WordModel):
    """Arumae, Qi and Liu: L2 logistic regression on unigrams without stop words."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.words = CountVectorizer(stop_words="english")
        self.learner = LogisticRegression(max_iter=1000, random_state=self.seed)


class UnigramSvm(WordModel):
    """Zhuang and Riloff: a linear SVM with C = 0.1, on TF-IDF of the unigrams in three or more texts."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.words = TfidfVectorizer(min_df=3, token_pattern=TWEET_TOKEN)
        self.learner = LinearSVC(C=0.1, random_state=self.seed)
