"""Cleans a draft's files into its dataset's folder. The items of those that cannot be read are left out."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from annotation.datasets.drafts import DatasetDraft
from annotation.datasets.fingerprints import fingerprints
from annotation.media.folders import write_file
from annotation.media.kinds import AUDIO, IMAGE, NOUNS, Unusable
from annotation.media.leaving_out import without_unusable
from annotation.media.sources import Source
from jobs.progress import Progress

# By kind, the module that has its `make_of`, `common_form`, `describe` and `cleaned`.
CLEANERS = {IMAGE: "annotation.media.images", AUDIO: "annotation.media.audio"}
MOST_THREADS = 4


def with_clean_files(draft: DatasetDraft, folder: Path | None, progress: Progress) -> DatasetDraft:
    """The draft with each item's `media` filled in. Without a folder, nothing is written."""
    kinds, notes = draft.columns.media, list(draft.notes)
    problems: dict[Source, str] = {}
    stored: dict[Source, str] = {}
    for kind in dict.fromkeys(kinds.values()):
        cleaner = import_module(CLEANERS[kind])
        columns = [_files_in(draft, column) for column in kinds if kinds[column] == kind]
        files = list(dict.fromkeys(file for column in columns for file in column))
        makes = dict(_each(files, cleaner.make_of, problems, progress, f"Checking the {NOUNS[kind]}"))
        form = cleaner.common_form([{makes[file] for file in column if file in makes} for column in columns])
        clean = partial(_clean, cleaner, form, folder)
        stored.update(_each(list(makes), clean, problems, progress, f"Cleaning the {NOUNS[kind]}"))
        if note := cleaner.describe(form, list(makes.values())):
            notes.append(note)
    kept = without_unusable(replace(draft, notes=notes), "Unreadable file", lambda f: problems.get(f, ""))
    items = [
        item._replace(media={column: stored[file] for column, file in draft.sources[item.key].items()})
        for item in kept.items
    ]
    if folder:
        # A good file whose item had a bad one too.
        for name in set(stored.values()).difference(*((item.media or {}).values() for item in items)):
            (folder / name).unlink()
    return replace(kept, items=items, sources={}, known_fingerprints=fingerprints(draft))


def _files_in(draft: DatasetDraft, column: str) -> list[Source]:
    return [file for item in draft.items if (file := draft.sources[item.key].get(column))]


def _clean(cleaner: Any, form: Any, folder: Path | None, content: bytes) -> str:
    return write_file(folder, *cleaner.cleaned(content, form))


def _each(
    files: list[Source],
    work: Callable[[bytes], Any],
    problems: dict[Source, str],
    progress: Progress,
    step: str,
) -> Iterator[tuple[Source, Any]]:
    """Each file that `work` can use, and its result. The others go into `problems`."""

    def attempt(file: Source) -> Any:
        try:
            return work(file.read())
        except Unusable as unusable:
            problems[file] = str(unusable)

    # Both libraries let go of the interpreter while they decode and encode.
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
    try:
        for done, (file, result) in enumerate(zip(files, pool.map(attempt, files), strict=True)):
            progress(done / len(files), step)
            if file not in problems:
                yield file, result
    finally:
        pool.shutdown(cancel_futures=True)
