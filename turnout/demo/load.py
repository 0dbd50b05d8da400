"""Puts the sample through the real importers, a simulated crowd and the real models."""

import csv
import tempfile
from pathlib import Path

from django.db import transaction

from annotation.models import Dataset, Study, Worker
from annotation.studies.design import preset
from annotation.studies.editing import create_study
from annotation.work.workers import work_path
from jobs.progress import Progress
from jobs.queueing import wait_for
from modeling.runs import job_of, start_run
from pairs.settings import RedditSettings
from reports.summaries import stored
from turnout.demo import systems, team
from turnout.demo.crowd import simulate
from turnout.demo.sample import MIN_FIRST_TIER, write_sample

MODELS = {"demo-ama": "logreg", "demo-tweets": "svm"}


def load_demo(progress: Progress) -> dict[str, str]:
    """Adds whatever part of the demo is missing. Returns by study the path at which to try it."""
    studies = Study.objects.filter(name__in=MODELS).order_by("name")
    has_team = Dataset.objects.filter(name=team.NAME).exists()
    missing = [
        *([] if studies.exists() else [_create_studies]),
        *([] if has_team else [_create_team_project]),
        *([] if Dataset.objects.filter(name=systems.NAME).exists() else [systems.create_systems_study]),
    ]
    for create in missing:
        progress(0, "Loading the demo")
        with tempfile.TemporaryDirectory() as folder, transaction.atomic():
            write_sample(Path(folder))
            create(Path(folder))
    for study in studies:
        if not study.dataset.runs.filter(metrics__isnull=False).exists():
            progress(0.5, "Training the demo's models")
            wait_for(job_of(start_run(study.dataset, MODELS[study.name])))
        stored(study, "report", exact=True)
    paths = {study.name: study.path for study in studies}
    for study in Study.objects.filter(name=systems.NAME):
        stored(study, "report", exact=True)
        paths[study.name] = study.path
    for visitor in Worker.objects.filter(study__name=team.NAME, outside_id=team.VISITOR, revoked=False):
        stored(visitor.study, "report", exact=True)
        paths[team.NAME] = work_path(visitor)
    return paths


def _create_studies(folder: Path) -> None:
    from pairs.reddit import import_reddit
    from pairs.tweets import import_tweets

    pairs = import_reddit("demo-ama", [folder / "ama.jsonl"], RedditSettings(min_first_tier=MIN_FIRST_TIER))
    answered = dict(pairs.items.values_list("key", "truth"))
    simulate(create_study("demo-ama", pairs, preset("ama")), answered, doubt=0.55)

    tweets = import_tweets("demo-tweets", [folder / "tweets.jsonl"])
    simulate(create_study("demo-tweets", tweets, preset("tweets")), _intended_labels(folder), doubt=0.2)


def _create_team_project(folder: Path) -> None:
    from pairs.tweets import import_tweets

    team.create_team_project(import_tweets(team.NAME, [folder / "tweets.jsonl"]), _intended_labels(folder))


def _intended_labels(folder: Path) -> dict[str, str]:
    rows = csv.DictReader((folder / "tweet_labels.csv").read_text().splitlines())
    return {row["id"]: row["label"] for row in rows}
