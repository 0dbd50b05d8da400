"""Stores the answers of a model that was run elsewhere, as a run without a job."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from django.db import transaction
from django.utils import timezone

from annotation.imports.answers import Parser, items_of
from annotation.imports.matching import item_ids
from annotation.imports.reading import read_answers
from annotation.models import Study
from annotation.studies.locking import locked
from errors import UserError
from modeling.models import Prediction, Run
from modeling.predictions import Predicted, as_label, insert_predictions
from tabular.reading import VoteReading
from tabular.votes.reading import Paths

MAX_NAME = 80


def import_predictions(
    study: Study,
    name: str,
    frame: pd.DataFrame,
    source: str = "the API",
    item_columns: Sequence[str] = (),
    is_own: bool = False,
) -> Run:
    """Store a model's answers for a study, in place of those that it gave to the same questions before.

    `frame` has `item` (a key), `label`, and perhaps `question`, `confidence` and the option's `text`.
    Unknown items are left out.
    """
    dataset = study.dataset
    if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
        raise UserError(f"A model's name takes 1 to {MAX_NAME} printable characters.")
    if frame.empty or not {"item", "label"} <= set(frame):
        raise UserError(f"{name} has no predictions: each needs an item and a label.")
    frame = frame.reindex(columns=["item", "question", "label", "text", "confidence"]).reset_index(drop=True)
    for column in ("item", "question", "label", "text"):
        frame[column] = frame[column].astype("str").fillna("").str.replace("\0", "").str.strip()
    keys = {key: study.task.question(key).key for key in frame["question"].unique()}
    ids = item_ids(dataset, frame["item"], item_columns)
    if not ids.any():
        raise UserError(
            f"The dataset {dataset} has none of the items of {name}, such as {frame['item'][0]!r}."
        )
    frame = frame.assign(id=ids, question=frame["question"].map(keys))[(ids > 0) & (frame["label"] != "")]
    if frame.empty:
        raise UserError(f"{name} has no predictions: each needs an item and a label.")
    predictions = _parsed(study, frame.drop_duplicates(["id", "question"], keep="last"), is_own)

    with locked(study.id):
        earlier = study.runs.filter(model=name, job=None)
        main = study.task.main
        kept = Prediction.objects.filter(run__in=earlier).exclude(
            question__in=[*keys.values(), *([""] if main and main.key in keys.values() else [])]
        )
        predictions += map(Predicted._make, kept.values_list("item_id", "question", "label", "confidence"))
        earlier.delete()
        only = study.task.only
        run = Run.objects.create(
            dataset=dataset,
            study=study,
            model=name,
            labels=sorted({each.label for each in predictions}) if only and only.is_categorical() else [],
            metrics={},
            finished_at=timezone.now(),
            taught_by=f"imported from {source}",
        )
        insert_predictions(run, predictions)
    return run


def _parsed(study: Study, frame: pd.DataFrame, is_own: bool) -> list[Predicted]:
    """A model may give a label that is not among fixed options. It is kept, and so counts as wrong."""
    items, predictions = items_of(study, frame["id"]), []
    parsers = {question.key: Parser(study, question, is_own) for question in study.task.questions}
    rows = frame[["id", "question", "label", "text"]].to_numpy(object).tolist()
    for (item_id, key, cell, text), confidence in zip(rows, _confidences(frame["confidence"]), strict=True):
        parser = parsers[key]
        try:
            label = as_label(parser.question, parser.answer(cell, items[item_id], text))
        except ValueError as wanted:
            if parser.by_item or not parser.question.is_categorical():
                raise parser.refusal(cell, items[item_id], wanted) from None
            label = cell
        predictions.append(Predicted(item_id, key, label, confidence))
    return predictions


def confidence_from_score(scores: pd.Series, label_count: int) -> pd.Series:
    """Of two labels, `predict` writes the score of the second. The label given has the larger share."""
    numbers = pd.to_numeric(scores, errors="coerce")
    if not numbers.dropna().between(0, 1).all():
        return pd.Series(None, scores.index, dtype=float)
    return numbers.where(numbers >= 0.5, 1 - numbers) if label_count == 2 else numbers


def _confidences(cells: pd.Series) -> list[float | None]:
    numbers = pd.to_numeric(cells, errors="coerce")
    if len(wrong := cells[cells.notna() & (cells != "") & ~numbers.between(0, 1)]):
        raise UserError(f"A confidence is a number from 0 to 1, such as 0.85, and {wrong.iloc[0]} is not.")
    return [None if pd.isna(number) else float(number) for number in numbers]


def import_file(study: Study, paths: Paths, reading: VoteReading, name: str | None = None) -> dict[str, Any]:
    """Make a run for each model in a file, or for the one that is named."""
    read = read_answers(study.task, paths, reading, name or "")
    votes, parts = read.file.votes, []
    for key_, cells in read.questions.items():
        part = votes[["worker", "item"]].assign(question=key_, label=cells.answer, text=cells.text)
        # One confidence cannot be that of several answers.
        if len(read.questions) == 1:
            part["confidence"] = _confidence(study, key_, votes, cells.answer)
        parts.append(part[part["label"] != ""])
    models = {str(model): frame for model, frame in pd.concat(parts).groupby("worker", sort=False)}
    if name and len(models) > 1 and name not in models:
        raise UserError(f"{read.file.name} has no model {name!r}, only {', '.join(list(models)[:20])}.")
    if not models:
        raise UserError(f"{read.file.name} has no predictions: each needs an item and a label.")
    if name:
        models = {name: models.get(name, next(iter(models.values())))}
    file = read.file
    stored = import_models(study, models, file.name, file.notes, file.item_columns, file.is_own)
    return stored | {"reading": file.reading.parts(), "tool": file.tool}


def _confidence(study: Study, key: str, votes: pd.DataFrame, labels: pd.Series) -> pd.Series | None:
    question = study.task.by_key[key]
    if "confidence" in votes or "score" not in votes or not question.is_categorical():
        return votes.get("confidence")
    count = max(labels.str.casefold().nunique(), len(set(question.labels()) - {question.discard}))
    return confidence_from_score(votes["score"], 2 if question.panes() else count)


def import_models(
    study: Study,
    models: Mapping[str, pd.DataFrame],
    source: str,
    notes: Sequence[str] = (),
    item_columns: Sequence[str] = (),
    is_own: bool = False,
) -> dict[str, Any]:
    """Store a run for each model, all or none, and say what became of their predictions."""
    runs, notes, task = [], list(notes), study.task
    with transaction.atomic():
        for model, frame in models.items():
            run = import_predictions(study, model, frame, source, item_columns, is_own)
            questions = {task.question(key).key for key in frame["question"].unique()}
            given = run.predictions.filter(question__in=questions)
            stored = given.count()
            runs.append({"run": run.id, "model": model, "predictions": stored})
            if stored < len(frame):
                notes.append(f"{model}: items not in the dataset were left out: {len(frame) - stored:,}.")
            for question in (q for q in task.questions if q.key in questions and q.is_categorical()):
                labels = set(given.filter(question=question.key).values_list("label", flat=True))
                if strange := sorted(labels - set(question.labels())):
                    of = study if task.only else question.key
                    notes.append(f"{model}: these are not labels of {of}: {', '.join(strange[:8])}.")
    return {"runs": runs, "predictions": sum(run["predictions"] for run in runs), "notes": notes}
