"""Everything whose labels can be set against the crowd's."""

from dataclasses import dataclass

import pandas as pd

from annotation.frames import as_study_labels, frame_of
from annotation.models import Study, Vote, Worker


@dataclass(frozen=True)
class Rater:
    name: str
    kind: str
    # By item id.
    labels: pd.Series
    note: str = ""


def raters_of(study: Study, item_ids: list[int], crowd: pd.DataFrame, simulated: bool) -> list[Rater]:
    """The crowd, the hidden truth, each expert and each model's latest run, on the study's items."""
    raters = [Rater("Crowd (simulated)" if simulated else "Crowd", "crowd", crowd["label"].dropna())]

    def add(name: str, kind: str, rows: pd.DataFrame, note: str = "") -> None:
        labels = rows.set_index("item")["label"]
        labels = labels[labels.index.isin(item_ids)]
        if len(labels):
            raters.append(Rater(name, kind, as_study_labels(study, labels), note))

    dataset = study.dataset
    add(dataset.truth_name, "truth", frame_of(dataset.items.exclude(truth=""), item="id", label="truth"))
    for expert in study.workers.filter(crowd=Worker.EXPERTS).order_by("id"):
        votes = frame_of(expert.votes.filter(status=Vote.Status.EXPERT), item="item_id", label="label")
        add(f"Expert ({'simulated' if expert.simulated else expert.outside_id})", "expert", votes)
    latest = {run.model: run for run in dataset.runs.filter(metrics__isnull=False).order_by("id")}
    for run in latest.values():
        predictions = frame_of(run.predictions.all(), item="item_id", label="label")
        add(run.model, "model", predictions, f"Run {run.id}, trained on {run.taught_by}")
    return raters
