"""A page's seats. They change only here, and only under the study's lock."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from django.conf import settings
from django.core.files import locks
from django.db import connection, transaction

from annotation import sql
from annotation.models import Study


class Seated(NamedTuple):
    """A table with `free_seats` and `ticket`, and the column within which its tickets are numbered.

    The marketplace keeps its HITs this way too: a HIT is its page, and a HIT type its study.
    """

    table: str
    queue: str


PAGES = Seated("annotation_page", "study_id")


@contextmanager
def locked(study_id: int) -> Iterator[Study]:
    """A transaction in which nobody else changes the study's seats. Yields the study as it now stands."""
    # SQLite has no row locks, and needs none: its transactions take the one write lock as they begin.
    row_lock = connection.ops.for_update_sql(no_key=True) if connection.features.has_select_for_update else ""
    with nullcontext() if row_lock or connection.in_atomic_block else _in_line(), transaction.atomic():
        found = sql.instances(Study, f"SELECT * FROM annotation_study WHERE id = %s {row_lock}", study_id)
        if not found:
            raise Study.DoesNotExist
        yield found[0]


@contextmanager
def _in_line() -> Iterator[None]:
    """SQLite has a waiting writer sleep and ask again. Those who queue here go on the moment that it is free."""
    with (settings.TURNOUT_HOME / "voting.lock").open("ab", buffering=0) as line:
        locks.lock(line, locks.LOCK_EX)
        yield


def take_seat(page_id: int, *, of: Seated = PAGES) -> bool:
    """Take one of the page's free seats. False if there is none."""
    return bool(
        sql.execute(
            f"UPDATE {of.table} SET free_seats = free_seats - 1 WHERE id = %s AND free_seats > 0", page_id
        )
    )


def free_seats(study_id: int, page_id: int, count: int = 1, *, of: Seated = PAGES) -> None:
    """Give seats back, and send the page to the tail so that workers who have passed it meet it again."""
    sql.execute(
        f"UPDATE {of.table} SET free_seats = free_seats + %s, ticket = %s WHERE id = %s",
        count,
        last_ticket(study_id, of=of) + 1,
        page_id,
    )


def open_withheld(study_id: int, page_ids: Sequence[int]) -> None:
    """Open one more seat on each page, and send it to the tail."""
    for ticket, page_id in enumerate(page_ids, last_ticket(study_id) + 1):
        sql.execute(
            """UPDATE annotation_page SET free_seats = free_seats + 1, withheld_seats = withheld_seats - 1,
               settled = FALSE, ticket = %s WHERE id = %s""",
            ticket,
            page_id,
        )


def last_ticket(study_id: int, *, of: Seated = PAGES) -> int:
    """The ticket at the tail of the queue."""
    return sql.rows(f"SELECT MAX(ticket) FROM {of.table} WHERE {of.queue} = %s", study_id)[0][0] or 0
