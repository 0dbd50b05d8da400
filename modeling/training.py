"""The training job: fits a model, scores every item with a copy that never saw it, and stores both."""

from typing import Any

import numpy as np
import pandas as pd
from django.db import transaction

from annotation.kinds.pair import OPTIONS
from annotation.models import Dataset
from annotation.sql import insert_rows
from jobs.progress import Progress
from mistakes import UserError
from modeling.catalogue import Classifier, build
from modeling.examples import examples_of
from modeling.holdout import Fold, plan
from modeling.metrics import measure
from modeling.models import Prediction, Run

OUT_OF_FOLD = "out of fold"


def train_job(run_id: int, progress: Progress) -> dict[str, Any]:
    run = Run.objects.select_related("dataset").get(id=run_id)
    progress(0, "Reading the examples")
    examples, run.taught_by = examples_of(run.dataset)
    folds, final = plan(examples, run.seed)
    run.labels = sorted(set(examples["label"].iloc[final.learn]))

    scores = np.zeros((len(examples), len(run.labels)))
    for number, fold in enumerate(folds, 1):
        progress(number / (len(folds) + 2), f"Training fold {number} of {len(folds)}")
        _fit_and_score(run, examples, fold, scores)
    progress((len(folds) + 1) / (len(folds) + 2), "Training the final model")
    model = _fit_and_score(run, examples, final, scores)

    run.metrics = _metrics(examples, scores, run.labels, folds, final)
    if run.dataset.kind == Dataset.Kind.PAIRS:
        predictions, run.metrics["pair_accuracy"] = _choose_in_pairs(run.dataset, examples, scores[:, 1])
    else:
        chosen = [run.labels[number] for number in scores.argmax(axis=1)]
        predictions = list(zip(examples["id"].tolist(), chosen, scores.max(axis=1).tolist(), strict=True))
    progress(1, "Storing the run")
    run.folder.mkdir(parents=True, exist_ok=True)
    model.save(run.folder)
    with transaction.atomic():
        run.save()
        run.predictions.all().delete()
        insert_rows(
            Prediction, ["run_id", "item_id", "label", "confidence"], [(run.id, *p) for p in predictions]
        )
    return {"run": run.id, "model": run.model, "metrics": run.metrics}


def _fit_and_score(run: Run, examples: pd.DataFrame, fold: Fold, scores: np.ndarray) -> Classifier:
    learn = examples.iloc[fold.learn]
    # A rare label may be missing from a fold.
    present, targets = np.unique(np.searchsorted(run.labels, learn["label"].tolist()), return_inverse=True)
    if len(present) < 2:
        raise UserError("The training examples need two different labels, each in more than one thread.")
    model = build(run.model, run.seed)
    model.fit(learn, targets)
    if len(fold.score):
        scores[np.ix_(fold.score, present)] = model.scores(examples.iloc[fold.score])
    return model


def _metrics(
    examples: pd.DataFrame, scores: np.ndarray, labels: list[str], folds: list[Fold], final: Fold
) -> dict[str, Any]:
    """The figures of each split, with those of the first held-out one repeated at the top."""
    truth, splits = examples["label"].to_numpy(object), examples["split"].to_numpy(object)
    held_out = final.score[truth[final.score] != ""]
    by_split = {
        name or "no split": measure(truth, scores, labels, [held_out[splits[held_out] == name]])
        for name in sorted(set(splits[held_out]))
    }
    by_split[OUT_OF_FOLD] = measure(truth, scores, labels, [fold.score for fold in folds])
    first = next(iter(by_split))
    return {"scored_on": first, **by_split[first], "splits": by_split}


def _choose_in_pairs(
    dataset: Dataset, questions: pd.DataFrame, answered: np.ndarray
) -> tuple[list[tuple[int, str, float]], float | None]:
    """The likelier question of each pair, and how often that was the answered one."""
    chance = dict(zip(questions["key"], answered.clip(1e-9, 1 - 1e-9).tolist(), strict=True))
    predictions, right = [], 0
    for item_id, options, truth in dataset.items.values_list("id", "options", "truth"):
        a, b = (chance[option["id"]] for option in options)
        a_not_b = a * (1 - b) / (a * (1 - b) + b * (1 - a))
        # Which question is A was drawn at random, so an exact tie is settled by a fair coin.
        label = OPTIONS[a_not_b < 0.5]
        predictions.append((item_id, label, max(a_not_b, 1 - a_not_b)))
        right += label == truth
    return predictions, right / len(predictions) if predictions else None
