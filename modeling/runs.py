"""Starting and finding runs. The web process calls these, so they load no model."""

from typing import Any

from django.db import transaction

from annotation.models import Dataset
from jobs.models import Job
from jobs.queueing import enqueue
from mistakes import UserError
from modeling.catalogue import MODELS
from modeling.models import Run


def start_run(dataset: Dataset, model: str, seed: int = 0) -> Run:
    if model not in MODELS:
        raise UserError(f"There is no model named {model!r}: choose from {', '.join(MODELS)}.")
    if not 0 <= seed < 2**32:
        raise UserError(f"The seed must be from 0 to {2**32 - 1}.")
    with transaction.atomic():
        job = enqueue("train", f"Train {model} on {dataset}")
        run = Run.objects.create(dataset=dataset, model=model, seed=seed, job=job)
        job.arguments = {"run_id": run.id}
        job.save(update_fields=["arguments"])
    return run


def job_of(run: Run) -> Job:
    """Every run that was trained here has one."""
    return Job.objects.get(run=run)


def find_run(number: str) -> Run:
    run = Run.objects.filter(id=int(number), metrics__isnull=False).first() if number.isdecimal() else None
    if not run:
        raise UserError(f"There is no finished run {number}: give the number that `train` printed.")
    if run.job_id is None:
        raise UserError(f"Run {number} was {run.taught_by}, so there is no model to apply.")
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
