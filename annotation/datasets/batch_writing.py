"""Stores a dataset in short transactions, hidden until it is whole, so that votes never wait for long."""

import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

import msgspec
from django.db import DatabaseError, IntegrityError, connection, models, transaction
from django.utils import timezone

from annotation.datasets.drafts import DatasetDraft
from annotation.datasets.recipe import STORED_AS
from annotation.media.cleaning import with_clean_files
from annotation.media.folders import folder_of, new_folder_name, remove_files
from annotation.models import AmaPost, Dataset, Item, Thread
from annotation.sql import execute, insert_rows
from errors import UserError
from jobs.progress import Progress

ROWS_AT_ONCE = 5000
# SQLite has no queue: a waiting writer sleeps and tries again, and must then find the lock free.
PAUSE_SECONDS = 0.01
# An import that has stored nothing for this long has crashed.
ABANDONED_AFTER = timedelta(minutes=10)
SIGN_OF_LIFE_SECONDS = 30


def store_hidden(name: str, draft: DatasetDraft, fingerprint: str, progress: Progress) -> Dataset:
    """Store a draft, and return the dataset of that name: another's, if that import finished first."""
    for abandoned in Dataset.with_unfinished.filter(storing_at__lt=timezone.now() - ABANDONED_AFTER):
        discard(abandoned)
    dataset = Dataset.with_unfinished.create(
        # It takes its name last, so that a crashed import does not hold on to it.
        name=f"-{uuid.uuid4().hex}",
        storing_at=timezone.now(),
        kind=draft.kind,
        columns_json=msgspec.to_builtins(draft.columns) | {STORED_AS: msgspec.to_builtins(draft.recipe)},
        source=draft.source,
        truth_name=draft.truth_name,
        files=draft.files,
        settings=draft.settings,
        fingerprint=fingerprint,
        media_folder=new_folder_name() if draft.sources else "",
    )
    try:
        if draft.sources:
            draft = with_clean_files(draft, folder_of(dataset), _showing_life(dataset, progress))
        _insert_all(dataset, draft, progress)
        outcome = {"funnel": draft.funnel, "notes": draft.notes, "tables": draft.tables}
        with suppress(IntegrityError), transaction.atomic():
            update_unfinished(dataset, name=name, storing_at=None, item_count=len(draft.items), **outcome)
    finally:
        # If the database itself has failed, a later import clears up.
        with suppress(DatabaseError):
            if not Dataset.objects.filter(id=dataset.id).exists():
                # First, since a full disk leaves no room to delete rows in.
                remove_files(dataset)
                discard(dataset)
    return Dataset.objects.get(name=name)


def _showing_life(dataset: Dataset, progress: Progress) -> Progress:
    """A progress that also keeps the dataset from being taken for abandoned."""
    last = time.monotonic()

    def report(share: float, step: str) -> None:
        nonlocal last
        progress(share, step)
        if time.monotonic() - last > SIGN_OF_LIFE_SECONDS:
            update_unfinished(dataset, storing_at=timezone.now())
            last = time.monotonic()

    return report


def _insert_all(dataset: Dataset, draft: DatasetDraft, progress: Progress) -> None:
    contents: dict[type[models.Model], Sequence[Any]] = {
        Thread: draft.threads,
        AmaPost: draft.questions,
        Item: draft.items,
    }
    total, done = sum(map(len, contents.values())), 0
    for model, drafts in contents.items():
        for start in range(0, len(drafts), ROWS_AT_ONCE):
            progress((done + start) / total, "Storing the dataset")
            insert(model, dataset, drafts[start : start + ROWS_AT_ONCE])
            if start and connection.vendor == "sqlite":
                time.sleep(PAUSE_SECONDS)
        done += len(drafts)


def insert(model: type[models.Model], dataset: Dataset, drafts: Sequence[Any]) -> None:
    """Store one batch of rows, and note that the import is still alive."""
    names = drafts[0]._fields
    columns: list[Sequence[Any]] = list(zip(*drafts, strict=True))
    for index, name in enumerate(names):
        if isinstance(model._meta.get_field(name), models.JSONField):
            columns[index] = [
                value if value is None or isinstance(value, str) else msgspec.json.encode(value).decode()
                for value in columns[index]
            ]
    rows = list(zip([dataset.pk] * len(drafts), *columns, strict=True))
    with transaction.atomic():
        update_unfinished(dataset, storing_at=timezone.now())
        insert_rows(model, ["dataset_id", *names], rows)


def update_unfinished(dataset: Dataset, **fields: Any) -> None:
    """Change a dataset that is being stored, unless it was cleared away as abandoned."""
    if not Dataset.with_unfinished.filter(id=dataset.id, name=dataset.name).update(**fields):
        raise UserError("The import stood still for so long that its rows were cleared: run it again.")


def discard(dataset: Dataset) -> None:
    """Delete an unfinished dataset. It is renamed first, which stops an import that was only asleep."""
    unfinished = Dataset.with_unfinished.filter(id=dataset.id, storing_at__isnull=False)
    if not unfinished.update(name=f"-{uuid.uuid4().hex}"):
        return
    remove_files(dataset)
    for model in (Item, AmaPost, Thread):
        table = model._meta.db_table
        some = f"SELECT id FROM {table} WHERE dataset_id = %s LIMIT {ROWS_AT_ONCE}"
        while execute(f"DELETE FROM {table} WHERE id IN ({some})", dataset.id):
            pass
    unfinished.delete()
