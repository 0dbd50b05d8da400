"""Files that a researcher sends, and the job that reads them with the same functions as the commands."""

import secrets
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.urls import reverse

from annotation.datasets.from_table import import_items
from annotation.models import Dataset, Study
from annotation.studies.editing import find_study
from errors import UserError
from jobs.models import Job
from jobs.progress import Progress
from jobs.queueing import enqueue
from modeling.runs import find_run
from tabular.reading import VoteReading
from tabular.writing import Sheet, write_table

KEPT_SECONDS = 2 * 86_400
# A larger upload waits its turn behind training, and leaves the quick queue free.
QUICK_BYTES = 50 * 10**6
PREDICTIONS = "predictions.csv"


def folder_of(user_id: int, token: str) -> Path:
    return Path(settings.MEDIA_ROOT, "uploads", f"{user_id}-{token}")


def files_in(folder: Path) -> list[Path]:
    return sorted((folder / "sent").glob("*"))


def keep(user_id: int, files: Sequence[UploadedFile]) -> str:
    """Returns the token by which the user comes back to them."""
    names = [Path(file.name or "").name for file in files]
    if not files or len(set(names)) < len(names):
        raise UserError("Choose one or more files, each with a name of its own.")
    for old in Path(settings.MEDIA_ROOT, "uploads").glob("*"):
        if time.time() - old.stat().st_mtime > KEPT_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    token = secrets.token_hex(8)
    sent = folder_of(user_id, token) / "sent"
    sent.mkdir(parents=True)
    for name, file in zip(names, files, strict=True):
        with (sent / name).open("wb") as copy:
            shutil.copyfileobj(file, copy)
    return token


def start_reading(folder: Path, reader: str, title: str, **options: Any) -> Job:
    is_quick = sum(file.stat().st_size for file in files_in(folder)) < QUICK_BYTES and reader != "predict"
    return enqueue(
        "upload" if is_quick else "long upload", title, folder=folder.name, reader=reader, options=options
    )


def upload_job(folder: str, reader: str, options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """`next` is the page that shows what was made."""
    place = Path(settings.MEDIA_ROOT, "uploads", folder)
    if not (files := files_in(place)):
        raise UserError("The files are no longer here: send them again.")
    result = READERS[reader](files, progress, **options)
    shutil.rmtree(place / "sent")
    return result


def _on_to(dataset: Dataset) -> dict[str, Any]:
    return {"next": reverse("dataset", args=[dataset.name])}


def _items(
    files: list[Path], progress: Progress, name: str, columns: dict[str, str], context: list[str]
) -> dict[str, Any]:
    return _on_to(import_items(name, files, columns, context, progress))


def _reddit(files: list[Path], progress: Progress, name: str, **filters: Any) -> dict[str, Any]:
    from pairs.reddit import RedditSettings, import_reddit

    return _on_to(import_reddit(name, files, RedditSettings(**filters), progress))


def _tweets(files: list[Path], progress: Progress, name: str, **filters: Any) -> dict[str, Any]:
    from pairs.tweets import TweetSettings, import_tweets

    return _on_to(import_tweets(name, files, TweetSettings(**filters), progress))


def _votes(files: list[Path], progress: Progress, name: str, is_new: bool, **columns: Any) -> dict[str, Any]:
    from annotation.imports.votes import import_votes

    progress(0, "Reading the votes")
    if is_new and Study.objects.filter(name=name).exists():
        raise UserError(f"A study named {name!r} already exists: choose another name.")
    notes = import_votes(name, files, VoteReading(**{k: v for k, v in columns.items() if v})).notes
    return {"next": reverse("report", args=[name]), "notes": notes}


def _predictions(
    files: list[Path], progress: Progress, study: str, name: str, **columns: Any
) -> dict[str, Any]:
    from modeling.imported import import_file

    reading = VoteReading(**{k: v for k, v in columns.items() if v})
    notes = import_file(find_study(study), files, reading, name or None)["notes"]
    return {"next": reverse("report", args=[study]), "notes": notes}


def _predict(files: list[Path], progress: Progress, run: str) -> dict[str, Any]:
    from modeling.predicting import predict_file

    predictions, seen = predict_file(find_run(run), files[0], progress)
    write_table(Sheet.of(predictions), files[0].parent.parent / PREDICTIONS)
    return {
        "download": True,
        "notes": [f"It labelled {len(predictions):,} texts, and had trained on {seen:,} of them."],
    }


READERS: dict[str, Any] = {
    "import_items": _items,
    "import_reddit": _reddit,
    "import_tweets": _tweets,
    "import_votes": _votes,
    "import_predictions": _predictions,
    "predict": _predict,
}
