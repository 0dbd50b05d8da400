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

from annotation.datasets.from_table import HEADINGS, draft_from
from annotation.datasets.storing import store_dataset
from annotation.datasets.table_reader import TableReader
from annotation.models import Dataset, Study
from annotation.studies.editing import create_study, find_study, free_name
from annotation.studies.from_files import dataset_for
from annotation.studies.study_file import StudyFile, read_study_file
from console.uploading.doubts import doubt_of
from console.uploading.stopped import Stopped, record
from console.uploading.wording import without_flags
from errors import UserError
from jobs.models import Job
from jobs.progress import Progress
from jobs.queueing import enqueue
from modeling.runs import find_run
from tabular import Table
from tabular.files import read_text
from tabular.reading import Reading, VoteReading
from tabular.writing import Sheet, write_table

KEPT_SECONDS = 2 * 86_400
# A larger upload waits its turn behind training, and leaves the quick queue free.
QUICK_BYTES = 50 * 10**6
PREDICTIONS = "predictions.csv"
GONE = "The files are no longer here: send them again."
# The parts of a reading, as a job's arguments hold them.
Parts = dict[str, Any] | None


def folder_of(user_id: int, token: str) -> Path:
    return Path(settings.MEDIA_ROOT, "uploads", f"{user_id}-{token}")


def files_in(folder: Path) -> list[Path]:
    return sorted((folder / "sent").glob("*"))


def keep(user_id: int, files: Sequence[UploadedFile]) -> str:
    """Store files for two days, and return the token by which the user comes back to them."""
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


def is_study_file(file: Path) -> bool:
    return file.suffix.lower() == ".toml"


def study_and_data(files: Sequence[Path]) -> tuple[StudyFile, list[Path]]:
    """The one study file among these, and the others."""
    study, *others = filter(is_study_file, files)
    if others:
        raise UserError("Send one study file at a time.")
    return read_study_file(read_text(study), study.name), [file for file in files if file != study]


def table_of_items(files: Sequence[Path], reading: Reading, is_plain: bool) -> Table:
    """The table as both its preview and its job read it. If it `is_plain`, it is never taken for another kind."""
    reader = TableReader(reading)
    return reader.read(files, [] if is_plain else reader.expected(HEADINGS), splits=True)


def start_reading(
    folder: Path, reader: str, title: str, options: dict[str, Any], page: str, sent: str
) -> Job:
    """Start storing an upload. `page` is its preview, and `sent` that page's form, to come back to if it fails."""
    is_quick = sum(file.stat().st_size for file in files_in(folder)) < QUICK_BYTES and reader != "predict"
    kind = "upload" if is_quick else "long upload"
    return enqueue(kind, title, folder=folder.name, reader=reader, options=options, page=page, sent=sent)


def upload_job(
    folder: str, reader: str, options: dict[str, Any], progress: Progress, page: str = "", sent: str = ""
) -> dict[str, Any]:
    """Store an upload. In its result, `next` is the page that shows what was made."""
    place = Path(settings.MEDIA_ROOT, "uploads", folder)
    if not (files := files_in(place)):
        raise UserError(GONE)
    try:
        result = READERS[reader](files, progress, **options)
    except UserError as error:
        record(place, stopped := Stopped(page, sent, doubt_of(error)))
        raise UserError(stopped.doubt.problem) from None
    shutil.rmtree(place / "sent")
    return result | {"notes": list(map(without_flags, result.get("notes", [])))}


def _on_to(dataset: Dataset) -> dict[str, Any]:
    return {"next": reverse("dataset", args=[dataset.name])}


def _items(
    files: list[Path],
    progress: Progress,
    name: str,
    columns: dict[str, str],
    context: list[str],
    reading: Parts = None,
    is_plain: bool = False,
) -> dict[str, Any]:
    progress(0, "Reading the table")
    table = table_of_items(files, Reading(**reading or {}), is_plain)
    draft = draft_from(table, [file.name for file in files], columns, context)
    progress(0.5, "Storing the items")
    return _on_to(store_dataset(name, draft))


def _reddit(
    files: list[Path],
    progress: Progress,
    name: str,
    reading: Parts = None,
    columns: Parts = None,
    **filters: Any,
) -> dict[str, Any]:
    from pairs.reddit import RedditSettings, import_reddit

    return _on_to(
        import_reddit(name, files, RedditSettings(**filters), progress, Reading(**reading or {}), columns)
    )


def _tweets(
    files: list[Path],
    progress: Progress,
    name: str,
    reading: Parts = None,
    columns: Parts = None,
    **filters: Any,
) -> dict[str, Any]:
    from pairs.tweets import TweetSettings, import_tweets

    return _on_to(
        import_tweets(name, files, TweetSettings(**filters), progress, Reading(**reading or {}), columns)
    )


def _study(files: list[Path], progress: Progress, name: str, reading: dict[str, Any]) -> dict[str, Any]:
    source, data = study_and_data(files)
    dataset = dataset_for(source, data, free_name(name, Dataset), progress, Reading(**reading))
    return {"next": reverse("study", args=[create_study(name, dataset, source.design, draft=True).name])}


def _vote_reading(parts: dict[str, Any]) -> VoteReading:
    return VoteReading(**{part: given for part, given in parts.items() if given})


def _votes(files: list[Path], progress: Progress, name: str, is_new: bool, **parts: Any) -> dict[str, Any]:
    from annotation.imports.votes import import_votes

    progress(0, "Reading the votes")
    if is_new and Study.objects.filter(name=name).exists():
        raise UserError(f"A study named {name!r} already exists: choose another name.")
    if not is_new:
        # A study that was deleted meanwhile must not be made again.
        find_study(name)
    notes = import_votes(name, files, _vote_reading(parts)).notes
    return {"next": reverse("report", args=[name]), "notes": notes}


def _predictions(
    files: list[Path], progress: Progress, study: str, name: str, replace: bool = False, **parts: Any
) -> dict[str, Any]:
    from modeling.imported import import_file

    notes = import_file(find_study(study), files, _vote_reading(parts), name or None, replace)["notes"]
    return {"next": reverse("report", args=[study]), "notes": notes}


def _predict(
    files: list[Path], progress: Progress, run: str, reading: Parts = None, columns: Parts = None
) -> dict[str, Any]:
    from modeling.predicting import predict_file

    predictions, seen = predict_file(find_run(run), files[0], progress, Reading(**reading or {}), columns)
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
    "study": _study,
}
