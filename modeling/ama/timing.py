"""The paper's future work: an additive model of what was known when a question was asked, and its words."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import SplineTransformer

from errors import UserError
from modeling.base import Classifier

FACTS = ["thread_age", "questions", "posts", "host_posts", "host_idle", "answers", "seen_questions"]
WORDING = ["length"]
TIMES = [*WORDING, "thread_age", "questions"]
REPLIES = [*TIMES, "host_idle", "host_has_posted", "host_share", "reply_rate", "waiting", "passed_over"]
# A regression for each, so that a question is scored on as much as is known of it. The fullest is last.
LEVELS = {"wording": WORDING, "times": TIMES, "replies": REPLIES}
# Words are many and say little, so they are scaled down, which penalises their weights more.
WORD_SCALE = 0.2
NOTES = {
    "wording": "The questions have no times, so this model knows only their words and length.",
    "times": "The table does not say when the host replied, so this model knows only the questions' times "
    "and wording.",
}
PLAIN_NOTE = "A question without its thread's history, as in a plain file, is scored by its wording alone."


def features_of(examples: pd.DataFrame) -> pd.DataFrame:
    """On log scales, since threads differ in size by orders of magnitude. What is not known is NaN."""
    known = [json.loads(facts) for facts in examples.get("facts", ["{}"] * len(examples))]
    facts = pd.DataFrame(known, columns=FACTS, dtype=float)
    amounts = facts[["thread_age", "questions", "host_idle"]].assign(
        length=examples["text"].str.len().to_numpy(float),
        waiting=facts["questions"] - facts["seen_questions"],
        passed_over=(facts["seen_questions"] - facts["answers"]).clip(lower=0),
    )
    return amounts.apply(np.log1p).assign(
        host_has_posted=facts["host_posts"].clip(upper=1),
        host_share=_log_odds(facts["host_posts"], facts["posts"]),
        reply_rate=_log_odds(facts["answers"], facts["seen_questions"]),
    )


def _log_odds(count: pd.Series, total: pd.Series) -> pd.Series:
    """By Laplace's rule of succession, so that a new thread is at even odds."""
    return logit((count + 1) / (np.maximum(total, count) + 2))


class Timing(Classifier):
    def fit(self, examples: pd.DataFrame, targets: np.ndarray) -> None:
        self.words = TfidfVectorizer(min_df=3)
        try:
            words = self.words.fit_transform(examples["text"])
        except ValueError:
            raise UserError("The training texts have too few words in common to learn from.") from None
        features = features_of(examples)
        self.ranges = features[REPLIES].agg(["min", "max"]).to_numpy()
        levels = [level for level, names in LEVELS.items() if features[names].notna().to_numpy().all()]
        # By level, with the bias last.
        self.weights: dict[str, np.ndarray] = {}
        for done, level in enumerate(levels):
            self.progress(done / len(levels), "training")
            learner = LogisticRegression(max_iter=1000).fit(self._inputs(level, features, words), targets)
            self.weights[level] = np.append(learner.coef_, learner.intercept_)
        self.notes = [NOTES[levels[-1]]] if levels[-1] in NOTES else []
        if len(levels) > 1:
            self.notes.append(PLAIN_NOTE)

    def scores(self, examples: pd.DataFrame) -> np.ndarray:
        features, words = features_of(examples), self.words.transform(examples["text"])
        margins = np.zeros(len(examples))
        for level, weights in self.weights.items():
            known = features[LEVELS[level]].notna().to_numpy().all(axis=1)
            if known.any():
                inputs = self._inputs(level, features[known], words[known])
                margins[known] = inputs @ weights[:-1] + weights[-1]
        return expit(np.column_stack([-margins, margins]))

    def save(self, folder: Path) -> None:
        (folder / "words.json").write_text(json.dumps(self.words.get_feature_names_out().tolist()))
        arrays = {"idf": self.words.idf_, "ranges": self.ranges, **self.weights}
        np.savez(folder / "weights.npz", allow_pickle=False, **arrays)

    def load(self, folder: Path) -> None:
        self.words = TfidfVectorizer(vocabulary=json.loads((folder / "words.json").read_text()))
        with np.load(folder / "weights.npz") as stored:
            self.words.idf_, self.ranges = stored["idf"], stored["ranges"]
            self.weights = {level: stored[level] for level in LEVELS if level in stored}

    def _inputs(self, level: str, features: pd.DataFrame, words: sparse.csr_matrix) -> sparse.csr_matrix:
        """Each feature acts through a smooth curve over its training range, which is flat beyond that."""
        names = LEVELS[level]
        low, high = self.ranges[:, : len(names)]
        shares = (features[names].to_numpy() - low) / np.where(high > low, high - low, np.inf)
        curves = SplineTransformer(n_knots=3, degree=2).fit([[0] * len(names), [1] * len(names)])
        return sparse.hstack([curves.transform(shares.clip(0, 1)), WORD_SCALE * words], format="csr")
