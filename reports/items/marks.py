"""Flags, comments and skips, as they stand now. Each function gives an item's id once for each that it has."""

from collections.abc import Collection
from typing import Any

import msgspec
from django.db.models import QuerySet

from annotation import sql
from annotation.models import Assignment, Comment, Page, Remark, Study, Worker


def flagged(study: Study, worker: Worker | None = None, among: Collection[int] | None = None) -> list[int]:
    return _item_ids(Remark.objects.exclude(flag=""), study, worker, among)


def commented(study: Study, worker: Worker | None = None, among: Collection[int] | None = None) -> list[int]:
    """Both the comments that came with votes, and the lines of the discussion."""
    with_votes = _item_ids(Remark.objects.exclude(text=""), study, worker, among)
    return with_votes + _item_ids(Comment.objects.all(), study, worker, among)


def skipped(study: Study, rounds: Collection[int], worker: Worker | None = None) -> list[int]:
    """A worker skips a whole page, and so each of its items."""
    skips = skips_in(study).filter(page__round__in=rounds)
    pages = sql.plain_values(skips.filter(worker=worker) if worker else skips, "page__item_ids")
    return msgspec.json.decode("[" + ",".join(page.strip("[]") for (page,) in pages) + "]")


def skips_in(study: Study) -> QuerySet[Assignment]:
    return study.assignments.filter(was_skipped=True, page__purpose=Page.Purpose.WORK)


def _item_ids(
    rows: QuerySet[Any], study: Study, worker: Worker | None, among: Collection[int] | None
) -> list[int]:
    of_study = "worker__study" if rows.model is Remark else "study"
    if worker:
        rows = rows.filter(worker=worker)
    # For a few items the study is picked out afterwards, or SQLite would read all of its rows.
    rows = rows.filter(**{of_study: study}) if among is None else rows.filter(item_id__in=among or [0])
    return [item_id for item_id, owner in sql.plain_values(rows, "item_id", of_study) if owner == study.id]
