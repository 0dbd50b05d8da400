"""Stores the labels of a model that was run elsewhere, as a run without a job."""

from typing import Any

import pandas as pd
from django.db import transaction
from django.utils import timezone

from annotation.imports.matching import as_options, item_ids, respelled
from annotation.models import Study
from annotation.sql import insert_rows
from annotation.studies.locking import locked
from errors import UserError
from modeling.models import Prediction, Run

MAX_NAME = 80


def import_predictions(study: Study, name: str, frame: pd.DataFrame, source: str = "the API") -> Run:
    """Store a model's labels for a study, in place of any that it has under the same name.

    `frame` has `item` (a key), `label` and perhaps `confidence`. Unknown items are left out.
    """
    dataset = study.dataset
    if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
        raise UserError(f"A model's name takes 1 to {MAX_NAME} printable characters.")
    if frame.empty or not {"item", "label"} <= set(frame):
        raise UserError(f"{name} has no predictions: each needs an item and a label.")
    frame = frame.reindex(columns=["item", "label", "confidence"]).reset_index(drop=True)
    for column in ("item", "label"):
        frame[column] = frame[column].astype("str").fillna("").str.replace("\0", "").str.strip()
    ids = item_ids(dataset, frame["item"])
    if not ids.any():
        raise UserError(
            f"The dataset {dataset} has none of the items of {name}, such as {frame['item'][0]!r}."
        )
    frame = frame.assign(id=ids)[(ids > 0) & (frame["label"] != "")].drop_duplicates("id", keep="last")
    if frame.empty:
        raise UserError(f"{name} has no predictions: each needs an item and a label.")
    labels = as_options(study, frame["id"], frame["label"]).tolist()
    confidences = _confidences(frame["confidence"])

    with locked(study.id):
        study.runs.filter(model=name, job=None).delete()
        run = Run.objects.create(
            dataset=dataset,
            study=study,
            model=name,
            labels=sorted(set(labels)),
            metrics={},
            finished_at=timezone.now(),
            taught_by=f"imported from {source}",
        )
        rows = zip([run.id] * len(frame), frame["id"].tolist(), labels, confidences, strict=True)
        insert_rows(Prediction, ["run_id", "item_id", "label", "confidence"], rows)
    return run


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


def import_models(
    study: Study, votes: pd.DataFrame, notes: list[str], file_name: str, name: str | None
) -> dict[str, Any]:
    """A run for each model in the column `worker`, or for the one that is named."""
    runs = []
    votes["label"] = respelled(study, votes["label"])
    if "score" in votes and "confidence" not in votes:
        label_count = max(votes["label"].nunique(), len(set(study.label_values) - {study.discard_label}))
        pairs = study.dataset.kind == "pairs"
        votes["confidence"] = confidence_from_score(votes["score"], 2 if pairs else label_count)
    models = {str(model): frame for model, frame in votes.groupby("worker", sort=False)}
    if name and len(models) > 1 and name not in models:
        raise UserError(f"{file_name} has no model {name!r}, only {', '.join(list(models)[:20])}.")
    if name:
        models = {name: models.get(name, votes)}

    with transaction.atomic():
        for model, frame in models.items():
            run = import_predictions(study, model, frame, file_name)
            stored = run.predictions.count()
            runs.append({"run": run.id, "model": model, "predictions": stored})
            if stored < len(frame):
                notes.append(f"{model}: items not in the dataset were left out: {len(frame) - stored:,}.")
            if strange := [label for label in run.labels if label not in study.label_values]:
                notes.append(f"{model}: these are not labels of {study}: {', '.join(strange[:8])}.")
    return {"runs": runs, "predictions": sum(run["predictions"] for run in runs), "notes": notes}
