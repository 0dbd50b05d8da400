"""The study's lock. Whatever is written under it marks the study's stored figures as out of date."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.db import connection, transaction

from annotation import sql
from annotation.models import Study


@contextmanager
def locked(study_id: int) -> Iterator[Study]:
    """A transaction in which nobody else changes the study. Yields the study as it now stands.

    It watches the statements itself, so that no caller has to know which changes alter a figure.
    """
    wrote = False

    def watch(execute: Callable[..., Any], statement: str, values: Any, many: bool, context: Any) -> Any:
        nonlocal wrote
        result, verb = execute(statement, values, many, context), statement.lstrip()[:6].upper()
        if verb == "INSERT" or (verb in ("UPDATE", "DELETE") and context["cursor"].rowcount):
            wrote = True
        return result

    with locked_for_voting(study_id) as study:
        with connection.execute_wrapper(watch):
            yield study
        if wrote:
            mark_figures_stale(study_id)


@contextmanager
def locked_for_voting(study_id: int) -> Iterator[Study]:
    """The same lock, for a worker's turn alone. A lease alters no figure, and a new vote shows by its id."""
    # SQLite has no row locks, and needs none: its transactions take the one write lock as they begin.
    row_lock = connection.ops.for_update_sql(no_key=True) if connection.features.has_select_for_update else ""
    with nullcontext() if row_lock or connection.in_atomic_block else _in_line(), transaction.atomic():
        found = sql.instances(Study, f"SELECT * FROM annotation_study WHERE id = %s {row_lock}", study_id)
        if not found:
            raise Study.DoesNotExist
        yield found[0]


def mark_figures_stale(study_id: int) -> None:
    sql.execute("UPDATE annotation_study SET revision = revision + 1 WHERE id = %s", study_id)


@contextmanager
def _in_line() -> Iterator[None]:
    """Queue on a file. SQLite has a waiting writer sleep and ask again, which lets latecomers overtake."""
    with (settings.TURNOUT_HOME / "voting.lock").open("ab", buffering=0) as line:
        locks.lock(line, locks.LOCK_EX)
        yield
