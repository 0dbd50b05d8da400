"""Starting and finding runs. The web process calls these, so they load no model."""

import re
from typing import Any

from django.db import transaction

from annotation.models import Dataset, Study
from errors import UserError
from jobs.models import Job
from jobs.queueing import enqueue
from modeling.catalogue import BEST, MODELS, ModelInfo
from modeling.models import Run

MAX_CALLS = 1000


def start_run(dataset: Dataset, model: str, seed: int = 0, settings: dict[str, Any] | None = None) -> Run:
    model = BEST[dataset.kind if dataset.has_threads else "texts"] if model == "best" else model
    if model not in models_for(dataset):
        raise UserError(
            f"{dataset} has no model named {model!r}: choose from best, {', '.join(models_for(dataset))}."
        )
    if not 0 <= seed < 2**32:
        raise UserError(f"The seed must be from 0 to {2**32 - 1}.")
    run = Run(dataset=dataset, model=model, seed=seed, settings=settings or {})
    return with_job(run, "train", f"Train {model} on {dataset}")


def start_applying(source: Run, dataset: Dataset) -> Run:
    """Labels for another dataset's items, which its studies' reports then show."""
    if dataset == source.dataset:
        raise UserError(f"{source} has already labelled the items of {dataset} that it may.")
    if dataset.kind == Dataset.Kind.PAIRS and len(source.labels) != 2:
        raise UserError(
            f"To choose within pairs a model needs two labels, and {source} has {len(source.labels)}."
        )
    run = Run(dataset=dataset, model=f"{source.model} from {source.dataset}"[:80], labels=source.labels)
    return with_job(run, "apply", f"Apply {source} to {dataset}", source_id=source.id)


def start_rating(study: Study, model: str, endpoint: str = "", max_calls: int = MAX_CALLS) -> Run:
    """Without an endpoint the model runs here, and no text leaves the machine."""
    if not model.strip() or max_calls < 0 or not re.fullmatch(r"(https?://[^\s@?]+)?", endpoint):
        raise UserError(
            "Give a model's name, a cap of 0 or more, and an endpoint that is a plain http(s) URL."
        )
    run = Run(
        dataset=study.dataset,
        model=f"{model.strip().rpartition('/')[2][:60]} (model-labelled)",
        labels=study.label_values,
        taught_by=f"model-labelled by {model}, from the instructions of {study}",
        settings={
            "model": model.strip(),
            "endpoint": endpoint.rstrip("/"),
            "max_calls": max_calls,
            "calls": 0,
        },
    )
    return with_job(run, "rate", f"Have {model} rate {study}", study_id=study.id)


def with_job(run: Run, kind: str, title: str, **arguments: Any) -> Run:
    with transaction.atomic():
        run.save()
        run.job = enqueue(kind, title, run_id=run.id, **arguments)
        run.save(update_fields=["job"])
    return run


def models_for(dataset: Dataset) -> dict[str, ModelInfo]:
    kind = dataset.kind if dataset.has_threads else "texts"
    return {name: entry for name, entry in MODELS.items() if entry.only in ("", kind)}


def job_of(run: Run) -> Job:
    """Every run that was trained here has one."""
    return Job.objects.get(run=run)


def find_run(number: str) -> Run:
    run = Run.objects.filter(id=int(number), metrics__isnull=False).first() if number.isdecimal() else None
    if not run:
        raise UserError(f"There is no finished run {number}: give the number that `train` printed.")
    if not run.has_model:
        raise UserError(f"Run {number} holds only labels ({run.taught_by}), so there is no model to apply.")
    return run


def describe_metrics(metrics: dict[str, Any]) -> str:
    if not metrics:
        return "not scored"
    figures = [f"macro-F1 {100 * metrics['macro_f1']:.1f}", f"accuracy {metrics['accuracy']:.1%}"]
    if metrics["auc"] is not None:
        figures.append(f"AUC {metrics['auc']:.3f}")
    if metrics.get("pair_accuracy") is not None:
        figures.append(f"{metrics['pair_accuracy']:.1%} right within pairs")
    return f"{', '.join(figures)} ({metrics['n']:,} examples, {metrics['scored_on']})"
