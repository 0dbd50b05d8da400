"""A paper's tables as one job, with a job of its own for each model that they need."""

from typing import Any, NamedTuple, Protocol

import msgspec

from annotation.models import Dataset
from errors import UserError
from jobs.models import Job
from jobs.progress import Progress
from jobs.queueing import enqueue
from jobs.subjobs import run_subjobs
from modeling.catalogue import load, read_settings

# By kind of dataset: a Paper class.
PAPERS = {"pairs": "modeling.ama.tables.AmaPaper", "texts": "modeling.tweets.tables.TweetPaper"}
TWEET_LABELS = {"RQ", "IQ"}


class ResultTable(NamedTuple):
    title: str
    header: list[str]
    # Text, ready to print. A row that could not be run says so.
    rows: list[list[str]]
    notes: list[str]


class Paper(Protocol):
    """Made as Paper(dataset, settings, seed), once in each job."""

    Settings: type[msgspec.Struct]

    def cells(self) -> dict[str, dict[str, Any]]:
        """By title, the JSON arguments of each piece of work."""

    def run_cell(self, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
        """Its figures, as JSON. A UserError marks it as not run."""

    def tables(self, results: dict[str, dict[str, Any]]) -> list[ResultTable]:
        """By title, each cell's result, or {"error": why}."""


def fits_a_paper(dataset: Dataset) -> bool:
    """Whether its tables could stand beside a paper's: AMAs, or texts with a prior that are rhetorical or not."""
    if dataset.kind == Dataset.Kind.PAIRS:
        return dataset.has_threads
    if not (dataset.columns.text and dataset.columns.context):
        return False
    if known := set(dataset.items.exclude(truth="").values_list("truth", flat=True).distinct()[:10]):
        return known >= TWEET_LABELS
    mains = (study.task.main for study in dataset.studies.only("task_json", "dataset"))
    return any(main and set(main.labels()) >= TWEET_LABELS for main in mains)


def start_tables(dataset: Dataset, seed: int, settings: dict[str, Any]) -> Job:
    if not dataset.columns.text:
        raise UserError(f"The papers' tables need a text: import {dataset} again with --text COLUMN.")
    if dataset.kind == Dataset.Kind.PAIRS and not dataset.has_threads:
        raise UserError(f"The papers' tables are for AMAs and for texts, and {dataset} holds other pairs.")
    return enqueue(
        "tables", f"The paper's tables for {dataset}", dataset_id=dataset.id, seed=seed, settings=settings
    )


def tables_job(dataset_id: int, seed: int, settings: dict[str, Any], progress: Progress) -> dict[str, Any]:
    paper = _paper(dataset_id, seed, settings)
    shared = {"dataset_id": dataset_id, "seed": seed, "settings": settings}
    jobs = run_subjobs(
        "cell", {title: {**shared, "cell": cell} for title, cell in paper.cells().items()}, progress
    )
    if all(job.result is None for job in jobs.values()):
        raise UserError(next(job.error for job in jobs.values()))
    results = {
        title: job.result or {"error": job.error or "It was cancelled."} for title, job in jobs.items()
    }
    return {"tables": [table._asdict() for table in paper.tables(results)]}


def cell_job(
    dataset_id: int, seed: int, settings: dict[str, Any], cell: dict[str, Any], progress: Progress
) -> Any:
    return _paper(dataset_id, seed, settings).run_cell(cell, progress)


def _paper(dataset_id: int, seed: int, settings: dict[str, Any]) -> Paper:
    dataset = Dataset.objects.get(id=dataset_id)
    kind = load(PAPERS[dataset.kind])
    return kind(dataset, read_settings(kind.Settings, settings), seed)
