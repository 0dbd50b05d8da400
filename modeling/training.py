"""The training job: fits a model, scores items with a copy that never saw them, and stores both."""

from typing import Any

import msgspec
import numpy as np
import pandas as pd

from annotation.studies.scopes import final_scope
from errors import UserError
from jobs.progress import Progress
from modeling.base import Classifier
from modeling.catalogue import model_class, read_settings
from modeling.examples import examples_of, examples_of_question
from modeling.holdout import Fold, plan
from modeling.inputs import inputs_of_question, store_inputs
from modeling.metrics import measure
from modeling.models import Run
from modeling.storing import store_predictions, store_split

OUT_OF_FOLD = "out of fold"


def train_job(run_id: int, progress: Progress, question: str = "") -> dict[str, Any]:
    """Train on the dataset's own text and labels, or on the question with this key in the run's study."""
    run = Run.objects.select_related("dataset").get(id=run_id)
    progress(0, "Reading the examples")
    kind = model_class(run.model)
    settings = read_settings(kind.Settings, run.settings)
    if question and run.study:
        view, asked = final_scope(run.study, question)
        found, inputs = examples_of_question(view, asked), inputs_of_question(view, asked)
    else:
        found, inputs = examples_of(run.dataset), None
    examples, run.taught_by = found.frame, found.taught_by
    if found.study:
        run.answer_for(found.study)
    folds, final = plan(examples, run.seed, kind.costly)
    run.labels = sorted(set(examples["label"].iloc[final.learn]))

    # An example that no model has scored keeps a row of zeros.
    scores = np.zeros((len(examples), len(run.labels)))
    for number, fold in enumerate([*folds, final]):
        stage = f"Fold {number + 1} of {len(folds)}" if number < len(folds) else "The final model"

        def within(share: float, step: str, done: int = number, stage: str = stage) -> None:
            progress((done + share) / (len(folds) + 1), f"{stage}: {step}")

        within(0, "training")
        model = kind(settings, run.seed, within)
        _fit_and_score(model, run.labels, examples, fold, scores)

    progress(1, "Storing the run")
    run.settings, run.curve, run.notes = msgspec.to_builtins(settings), model.curve, model.notes
    repeats = sum(fold.repeats for fold in [*folds, final])
    run.metrics = _metrics(examples, scores, run.labels, folds, final) | {"repeats_left_out": repeats}
    if repeats:
        run.notes.append(
            f"{repeats:,} examples repeat a text that it trained on, and were neither scored nor labelled."
        )
    if echoes := sum(fold.in_other_context for fold in [*folds, final]):
        run.notes.append(
            f"{echoes:,} examples that it scored have a text that it trained on in another context."
        )
    run.metrics["repeats_in_other_context"] = echoes
    run.folder.mkdir(parents=True, exist_ok=True)
    model.save(run.folder)
    store_split(run, examples, folds, final)
    if inputs:
        store_inputs(run, inputs)
    store_predictions(run, found, scores, question)
    return {"run": run.id, "model": run.model, "metrics": run.metrics, "notes": run.notes}


def _fit_and_score(
    model: Classifier, labels: list[str], examples: pd.DataFrame, fold: Fold, scores: np.ndarray
) -> None:
    learn = examples.iloc[fold.learn]
    # A rare label may be missing from a fold.
    present, targets = np.unique(np.searchsorted(labels, learn["label"].tolist()), return_inverse=True)
    if len(present) < 2:
        raise UserError("The training examples need two different labels, each in more than one thread.")
    model.fit(learn, targets)
    if len(fold.score):
        scores[np.ix_(fold.score, present)] = model.scores(examples.iloc[fold.score].drop(columns="label"))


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
    if folds:
        labelled = [fold.score[truth[fold.score] != ""] for fold in folds]
        by_split[OUT_OF_FOLD] = measure(truth, scores, labels, [rows for rows in labelled if len(rows)])
    first = next(iter(by_split))
    return {"scored_on": first, **by_split[first], "splits": by_split}
