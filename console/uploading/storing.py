"""Stores each kind of upload, with the same functions as the commands."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.module_loading import import_string

from annotation.datasets.from_table import draft_from
from annotation.datasets.outputs import drawing_of, import_outputs
from annotation.datasets.storing import store_dataset
from annotation.media.bundle import bundle_of
from annotation.models import Dataset, Study
from annotation.plurals import counted
from annotation.studies.editing import create_study, find_study, free_name
from annotation.studies.from_files import dataset_for
from console.uploading.opening import study_and_data, table_of_items
from errors import UserError
from jobs.progress import Progress
from modeling.runs import find_run
from pairs.settings import RedditSettings, TweetSettings
from tabular.reading import Reading, VoteReading
from tabular.systems.outputs import OutputReading
from tabular.writing import Sheet, write_table

PREDICTIONS = "predictions.csv"
# The parts of a reading, as a job's arguments hold them.
Parts = dict[str, Any] | None


class Corpus(NamedTuple):
    what: str
    settings: type[Any]
    # The function's dotted path, since a preview has no need to load it.
    importer: str


CORPORA = {
    "import_reddit": Corpus("Reddit AMAs", RedditSettings, "pairs.reddit.import_reddit"),
    "import_tweets": Corpus("tweets", TweetSettings, "pairs.tweets.import_tweets"),
}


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
    table = table_of_items(bundle := bundle_of(files), Reading(**reading or {}), is_plain)
    draft = draft_from(table, [file.name for file in files], columns, context, bundle)
    return _on_to(store_dataset(name, draft, progress))


def _outputs(
    files: list[Path], progress: Progress, name: str, drawing: dict[str, Any], reading: dict[str, str]
) -> dict[str, Any]:
    """The task has been chosen, so the builder comes next."""
    dataset = import_outputs(name, files, drawing_of(drawing), OutputReading(**reading), progress)
    return {"next": reverse("design", args=[dataset.name, dataset.columns.made_for])}


def _corpus(
    importer: str,
    files: list[Path],
    progress: Progress,
    name: str,
    reading: Parts = None,
    columns: Parts = None,
    **filters: Any,
) -> dict[str, Any]:
    corpus = CORPORA[importer]
    store = import_string(corpus.importer)
    return _on_to(store(name, files, corpus.settings(**filters), progress, Reading(**reading or {}), columns))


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
    files: list[Path], progress: Progress, study: str, name: str, runs: Collection[int] = (), **parts: Any
) -> dict[str, Any]:
    """`runs` are those that the user gave leave to replace."""
    from annotation.imports.reading import read_answers
    from modeling.given import models_in
    from modeling.replacing import import_replacing

    found = find_study(study)
    read = read_answers(found.task, files, _vote_reading(parts), name)
    notes = read.file.notes + import_replacing(found, read, models_in(found, read, name), runs)
    return {"next": reverse("report", args=[study]), "notes": notes}


def _predict(
    files: list[Path], progress: Progress, run: str, reading: Parts = None, columns: Parts = None
) -> dict[str, Any]:
    from modeling.predicting import predict_file

    predictions, seen = predict_file(find_run(run), files[0], progress, Reading(**reading or {}), columns)
    write_table(Sheet.of(predictions), files[0].parent.parent / PREDICTIONS)
    return {
        "download": True,
        "notes": [f"It labelled {counted(len(predictions), 'text')}, and had trained on {seen:,} of them."],
    }


READERS: dict[str, Any] = {
    "import_items": _items,
    "import_outputs": _outputs,
    **{importer: partial(_corpus, importer) for importer in CORPORA},
    "import_votes": _votes,
    "import_predictions": _predictions,
    "predict": _predict,
    "study": _study,
}
