"""Puts the sample through the real importers, a simulated crowd and the real models."""

import csv
import tempfile
from pathlib import Path

from django.db import transaction

from annotation.models import Study
from annotation.studies.design import preset
from annotation.studies.editing import create_study
from jobs.progress import Progress
from jobs.queueing import wait_for
from modeling.runs import job_of, start_run
from reports.summaries import stored
from turnout.demo.crowd import simulate

MODELS = {"demo-ama": "logreg", "demo-tweets": "svm"}


def load_demo(progress: Progress) -> list[Study]:
    """Adds whatever part of the demo is missing."""
    studies = Study.objects.filter(name__in=MODELS).order_by("name")
    if not studies.exists():
        progress(0, "Loading the demo")
        with tempfile.TemporaryDirectory() as folder, transaction.atomic():
            _create_studies(Path(folder))
    for study in studies:
        if not study.dataset.runs.filter(metrics__isnull=False).exists():
            progress(0.5, "Training the demo's models")
            wait_for(job_of(start_run(study.dataset, MODELS[study.name])))
        stored(study, "report", exact=True)
    return list(studies)


def _create_studies(folder: Path) -> None:
    from pairs.reddit import import_reddit
    from pairs.settings import RedditSettings
    from pairs.tweets import import_tweets
    from turnout.demo.sample import MIN_FIRST_TIER, write_sample

    write_sample(folder)
    pairs = import_reddit("demo-ama", [folder / "ama.jsonl"], RedditSettings(min_first_tier=MIN_FIRST_TIER))
    answered = dict(pairs.items.values_list("key", "truth"))
    simulate(create_study("demo-ama", pairs, preset("ama")), answered, doubt=0.55)

    tweets = import_tweets("demo-tweets", [folder / "tweets.jsonl"])
    intended = {
        row["id"]: row["label"]
        for row in csv.DictReader((folder / "tweet_labels.csv").read_text().splitlines())
    }
    simulate(create_study("demo-tweets", tweets, preset("tweets")), intended, doubt=0.2)
