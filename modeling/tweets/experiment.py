"""Trains the models of the paper's tables on one split, and scores them on another."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from errors import UserError
from jobs.progress import Progress
from modeling.base import Classifier
from modeling.holdout import TRAINING_SPLITS
from modeling.metrics import measure
from modeling.tweets.features import make_group, side_by_side
from modeling.tweets.published import BEST, SPLIT_SIZES, TABLE_1, TABLE_2
from modeling.tweets.reader import Reader
from modeling.tweets.settings import Resources
from modeling.tweets.svm import fit_svm, probabilities
from modeling.tweets.topics import CATEGORIES, assigned

TOPIC_FEATURES = "topics:prior_snippet"
ERRORS_PER_LABEL = 5


class Experiment:
    def __init__(self, examples: pd.DataFrame, seed: int, scored_on: str = "") -> None:
        examples = examples[examples["label"] != ""]
        splits, drawn = examples["split"], not examples["split"].isin(TRAINING_SPLITS).any()
        if drawn or splits.isin(TRAINING_SPLITS).all():
            splits, drawn = _draw_splits(examples, seed), True
        training = splits.isin(TRAINING_SPLITS)
        held_out = sorted(set(splits[~training]), key=lambda name: (name != "test", not name, name))
        self.labels = sorted(set(examples["label"][training]))
        if len(self.labels) < 2 or not held_out:
            raise UserError("The tables need training examples of two labels, and others to score.")
        if scored_on and scored_on not in held_out:
            raise UserError(f"There is no held-out split {scored_on}; there are {', '.join(held_out)}.")
        scored_on = scored_on or held_out[0]
        self.seed, self.learn, self.score = seed, examples[training], examples[splits == scored_on]
        self.targets = np.searchsorted(self.labels, self.learn["label"].tolist())
        self.note = (
            f"Trained on {len(self.learn):,} examples, and scored on the {len(self.score):,} of "
            f"{scored_on or 'no split'}{f', as drawn with seed {seed}' if drawn else ''}. "
            "The paper's figures are on its test split."
        )

    def one_model(self, model: Classifier) -> dict[str, Any]:
        model.fit(self.learn, self.targets)
        return {**self._figures(model.scores(self.score.drop(columns="label"))), "notes": model.notes}

    def svm_rows(self, settings: Resources, progress: Progress) -> dict[str, Any]:
        """Each feature group is computed once. One that fails costs only the rows that need it."""
        rows = {title: row.features for title, row in (TABLE_1 | TABLE_2).items() if row.features}
        names = list(dict.fromkeys(name for features in rows.values() for name in features))
        both, blocks, failures = pd.concat([self.learn, self.score]), dict[str, Any](), dict[str, str]()

        def within(share: float, step: str) -> None:
            progress((len(blocks) + len(failures) + share) / (len(names) + 1), step)

        reader = Reader(settings, within)
        for name in names:
            within(0, f"computing {name}")
            try:
                group = make_group(name, reader, self.seed)
                group.fit(self.learn)
                blocks[name] = group.transform(both)
            except UserError as error:
                failures[name] = str(error)

        result: dict[str, Any] = {"rows": {}, "notes": reader.notes}
        for title, features in rows.items():
            within(0, f"training {title}")
            if reasons := [failures[name] for name in features if name in failures]:
                result["rows"][title] = {"error": reasons[0]}
                continue
            matrix = side_by_side(blocks[name] for name in features)
            learner = fit_svm(matrix[: len(self.learn)], self.targets, self.seed)
            scores = probabilities(learner.decision_function(matrix[len(self.learn) :]))
            result["rows"][title] = self._figures(scores)
            if title == BEST:
                result["errors"] = self._errors(scores)
        if TOPIC_FEATURES in blocks:
            result["topics"] = self._labels_by_topic(
                both["label"], assigned(blocks[TOPIC_FEATURES], settings.topics)
            )
        else:
            result["no topics"] = failures[TOPIC_FEATURES]
        return result

    def _figures(self, scores: np.ndarray) -> dict[str, Any]:
        truth = self.score["label"].to_numpy(object)
        precision, recall, _, _ = precision_recall_fscore_support(
            truth, self._predicted(scores), labels=self.labels, zero_division=0
        )
        by_label = dict(zip(self.labels, np.c_[precision, recall].tolist(), strict=True))
        return {**measure(truth, scores, self.labels, [np.arange(len(truth))]), "by_label": by_label}

    def _predicted(self, scores: np.ndarray) -> np.ndarray:
        return np.array(self.labels, object)[scores.argmax(axis=1)]

    def _errors(self, scores: np.ndarray) -> list[list[str]]:
        """For each label, those that the model was surest of."""
        scored = self.score.assign(predicted=self._predicted(scores), sure=scores.max(axis=1))
        wrong = scored[scored["label"] != scored["predicted"]].sort_values(["label", "sure"], ascending=False)
        shown = wrong.groupby("label").head(ERRORS_PER_LABEL)
        return shown[["key", "label", "predicted", "prior", "text"]].to_numpy().tolist()

    def _labels_by_topic(self, labels: pd.Series, topics: np.ndarray) -> dict[str, dict[str, int]]:
        return {
            topic: {label: int(count) for label, count in labels[about].value_counts().items()}
            for topic, about in zip(CATEGORIES, topics.T, strict=True)
            if about.any()
        }


def _draw_splits(examples: pd.DataFrame, seed: int) -> pd.Series:
    """In the paper's proportions, with a thread, or the copies of a text, in one split."""
    groups, distinct = pd.factorize(examples["thread"].where(examples["thread"] != "", examples["text"]))
    places = np.random.default_rng(seed).permutation(len(distinct))[groups]
    ends = np.cumsum(SPLIT_SIZES) * len(distinct) / sum(SPLIT_SIZES)
    return pd.Series(
        np.array(["train", "dev", "test"])[np.searchsorted(ends, places, "right")], examples.index
    )
