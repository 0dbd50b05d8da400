"""Decides which model scores which example, so that none is scored by a model that trained on it."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from errors import UserError

FOLDS, COSTLY_FOLDS = 5, 3
TRAINING_SPLITS = ("train", "training")


class Fold(NamedTuple):
    """Row numbers to learn from, and to score."""

    learn: np.ndarray
    score: np.ndarray
    # How many rows are not scored, as they repeat one that is learnt.
    repeats: int = 0
    # How many are scored though their text is learnt, in another context.
    in_other_context: int = 0


def plan(examples: pd.DataFrame, seed: int, costly: bool = False) -> tuple[list[Fold], Fold]:
    """Folds that score the training examples, and the final model, which scores all others.

    The training examples are the split named "train", or where there is none, all that have a label.
    """
    training = (examples["label"] != "").to_numpy()
    in_train_split = examples["split"].str.casefold().isin(TRAINING_SPLITS).to_numpy()
    if in_train_split.any():
        training = training & in_train_split
    rows = np.flatnonzero(training)
    texts, wordings, has_context = _wordings(examples)

    def fold(learn: np.ndarray, score: np.ndarray) -> Fold:
        same_text = np.isin(texts[score], texts[learn])
        # Two copies of a text differ only if both have a context, and those differ.
        repeated = (
            np.isin(wordings[score], wordings[learn])
            | (same_text & ~has_context[score])
            | np.isin(texts[score], texts[learn[~has_context[learn]]])
        )
        return Fold(learn, score[~repeated], int(repeated.sum()), int((same_text & ~repeated).sum()))

    final = fold(rows, np.flatnonzero(~training))
    if costly and (examples["label"].iloc[final.score] != "").any():
        return [], final
    names = _group_names(examples)
    groups = pd.factorize(names.iloc[rows])[0]
    count = min(COSTLY_FOLDS if costly else FOLDS, len(set(groups)))
    if count < 2:
        raise UserError(
            "A model is scored on threads that it did not train on, so it needs at least two. "
            "Pairs that are linked by shared texts count as one thread."
        )
    splitter = GroupKFold(count, shuffle=True, random_state=seed)
    # An unlabelled copy of a training text goes to the fold that holds its thread out.
    copies = np.setdiff1d(np.flatnonzero(examples["label"] == ""), final.score)
    copies = copies[names.iloc[copies].isin(names.iloc[rows])]
    folds = [
        fold(rows[learn], np.append(rows[score], copies[names.iloc[copies].isin(names.iloc[rows[score]])]))
        for learn, score in splitter.split(rows, groups=groups)
    ]
    if not any(training[each.score].any() for each in folds):
        raise UserError("Every text is repeated in other threads, which leaves none to score a model on.")
    return folds, final._replace(repeats=final.repeats - len(copies))


def plain(text: str) -> str:
    """The letters and digits alone, without handles, so that a tokenised copy is the same text."""
    return re.sub(r"@\w+|\W", "", text.casefold())


def _wordings(examples: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each example: a number for its text, one for its text in its context, and whether it has a context."""
    # The context of an AMA's question is its thread.
    contexts = examples["thread"] if "asked_at" in examples else examples["prior"].map(plain)
    texts = examples["text"].map(lambda text: plain(text) or text)
    return pd.factorize(texts)[0], pd.factorize(contexts + "\n" + texts)[0], (contexts != "").to_numpy()


def _group_names(examples: pd.DataFrame) -> pd.Series:
    """A thread stays in one fold. Without threads, so do copies of one text."""
    return examples["thread"].where(examples["thread"] != "", examples["text"])
