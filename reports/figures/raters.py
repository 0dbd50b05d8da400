"""Everything whose labels can be set against the crowd's."""

from dataclasses import dataclass

import pandas as pd

from annotation.models import Study, Vote, Worker
from annotation.studies.frames import as_study_labels, frame_of


@dataclass(frozen=True)
class Rater:
    name: str
    kind: str
    # By item id.
    labels: pd.Series
    confidence: pd.Series | None = None
    note: str = ""


def raters_of(study: Study, truth: pd.Series, crowd: pd.Series, simulated: bool) -> list[Rater]:
    """The crowd, the hidden truth, each expert and each model's latest run. `truth` has all the study's items."""
    raters = [Rater("Crowd (simulated)" if simulated else "Crowd", "crowd", crowd.dropna())]

    def add(name: str, kind: str, rows: pd.DataFrame, note: str = "") -> None:
        rows = rows[rows.index.isin(truth.index)]
        labels = as_study_labels(study, rows["label"])
        # Labels from another task on the same dataset would only show as no agreement at all.
        if labels.isin(study.label_values).any():
            raters.append(Rater(name, kind, labels, rows.get("confidence"), note))

    add(study.dataset.truth_name or "Dataset label", "truth", truth[truth != ""].to_frame("label"))
    for expert in study.workers.filter(crowd=Worker.EXPERTS).order_by("id"):
        votes = frame_of(expert.votes.filter(status=Vote.Status.EXPERT), item="item_id", label="label")
        add(
            f"Expert ({'simulated' if expert.simulated else expert.outside_id})",
            "expert",
            votes.set_index("item"),
        )
    latest = {run.model: run for run in study.dataset.runs.filter(metrics__isnull=False).order_by("id")}
    for run in latest.values():
        predictions = frame_of(run.predictions.all(), item="item_id", label="label", confidence="confidence")
        source = f"trained on {run.taught_by}" if run.metrics else run.taught_by
        add(run.model, "model", predictions.set_index("item"), f"Run {run.id}, {source}")
    return raters
