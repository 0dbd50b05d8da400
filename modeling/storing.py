"""A run's predictions, and the record of what it trained on."""

import hashlib

import numpy as np
import pandas as pd

from annotation.models import Dataset
from annotation.questions.compare import SIDES
from modeling.examples import Examples
from modeling.holdout import Fold, plain
from modeling.models import Run
from modeling.predictions import Predicted, replace_predictions


def store_split(run: Run, examples: pd.DataFrame, folds: list[Fold], final: Fold) -> None:
    """Texts are kept only as digests, by which `was_trained_on` knows them in any other file."""
    fold_of = np.zeros(len(examples), int)
    for number, fold in enumerate(folds, 1):
        fold_of[fold.score] = number
    trained = np.isin(np.arange(len(examples)), final.learn)
    split = examples[["key", "thread"]].assign(fold=fold_of, trained=trained, digest=_digests(examples))
    split.to_csv(run.folder / "split.csv", index=False)


def was_trained_on(run: Run, examples: pd.DataFrame, whole_threads: bool) -> np.ndarray:
    split = pd.read_csv(run.folder / "split.csv", dtype=str, keep_default_na=False).query("trained == 'True'")
    if whole_threads and run.dataset.kind == Dataset.Kind.PAIRS:
        return examples["thread"].isin(set(split["thread"]) - {""}).to_numpy()
    return pd.Series(_digests(examples)).isin(set(split["digest"])).to_numpy()


def store_predictions(run: Run, found: Examples, scores: np.ndarray, question: str = "") -> None:
    """Also saves the run. Examples whose row of scores is all zeros get no prediction."""
    scored = scores.sum(axis=1) > 0
    examples, scores = found.frame[scored], scores[scored]
    if found.pairs is not None:
        predictions, right = _choose_in_pairs(found.pairs, examples, scores[:, -1])
        run.metrics = run.metrics and run.metrics | {
            "pair_accuracy": sum(right) / len(right) if right else None,
            "pairs": len(predictions),
            "pairs_scored": len(right),
        }
    else:
        chosen = [run.labels[number] for number in scores.argmax(axis=1)]
        predictions = list(zip(examples["id"].tolist(), chosen, scores.max(axis=1).tolist(), strict=True))
    replace_predictions(run, [Predicted(item, question, label, score) for item, label, score in predictions])


def _digests(examples: pd.DataFrame) -> list[str]:
    return [hashlib.blake2b(plain(text).encode(), digest_size=8).hexdigest() for text in examples["text"]]


def _choose_in_pairs(
    pairs: pd.DataFrame, questions: pd.DataFrame, answered: np.ndarray
) -> tuple[list[tuple[int, str, float]], list[bool]]:
    """The likelier question of each pair, and for each with a known label, whether that was right."""
    chance = dict(zip(questions["key"], answered.clip(1e-9, 1 - 1e-9).tolist(), strict=True))
    predictions, right = [], []
    for item_id, options, truth, mirrored in (
        pairs[["id", "options", "truth", "mirrored"]].to_numpy().tolist()
    ):
        if all(option["id"] in chance for option in options):
            a, b = (chance[option["id"]] for option in options)
            a_not_b = a * (1 - b) / (a * (1 - b) + b * (1 - a))
            # Whether a pair is mirrored is a fair coin, and so is the order of an AMA's pair.
            label = SIDES[mirrored if a == b else a < b]
            predictions.append((item_id, label, max(a_not_b, 1 - a_not_b)))
            right += [label == truth] * (truth in [*SIDES])
    return predictions, right
