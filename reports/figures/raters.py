"""Everything whose labels can be set against the crowd's."""

from dataclasses import dataclass

import pandas as pd

from annotation.models import Study, Vote, Worker
from annotation.studies.frames import as_study_labels, frame_of, mirrored, mirrored_items
from modeling.models import Run
from modeling.runs import runs_in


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

    turned = mirrored_items(study)

    def add(name: str, kind: str, rows: pd.DataFrame, note: str = "") -> None:
        rows = rows[rows.index.isin(truth.index)]
        labels = mirrored(as_study_labels(study, rows["label"]), rows.index, turned)
        # Labels from another task on the same dataset would only show as no agreement at all.
        if labels.isin(study.label_values).any():
            raters.append(Rater(name, kind, labels, rows.get("confidence"), note))

    add(study.dataset.truth_name or "Dataset label", "truth", truth[truth != ""].to_frame("label"))
    for expert in study.workers.filter(crowd=Worker.EXPERTS).order_by("id"):
        votes = frame_of(expert.votes.filter(status=Vote.Status.EXPERT), item="item_id", label="label")
        add(
            f"Expert ({'simulated' if expert.simulated else expert.pseudonym})",
            "expert",
            votes.set_index("item"),
        )
    latest = {run.model: run for run in runs_in(study).filter(metrics__isnull=False).order_by("id")}
    for run in latest.values():
        predictions = frame_of(run.predictions.all(), item="item_id", label="label", confidence="confidence")
        add(run.model, "model", predictions.set_index("item"), _provenance(run))
    return raters


def _provenance(run: Run) -> str:
    """Where a run's labels came from, and what is known of whether it had seen their items."""
    if not run.metrics:
        unknown = (
            ""
            if run.job_id and run.job and run.job.kind == "apply"
            else "; Turnout cannot tell whether it had seen these items"
        )
        return f"Run {run.id}, {run.taught_by}{unknown}"
    # Runs of release 0.1.0 were kept from their own items, but not from copies of them.
    echoes = run.metrics.get("repeats_in_other_context")
    unseen = "texts" if echoes == 0 else "items"
    but = f"; {echoes:,} have a text that it trained on in another context" if echoes else ""
    return (
        f"Run {run.id}, trained on {run.taught_by}, and scored only on {unseen} that it did not train on{but}"
    )
