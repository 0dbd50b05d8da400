"""The marketplace's one lock, and what time alone changes: deadlines, auto-approval and expiry.

Every request first applies what has fallen due, so these hold with no background process.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from annotation import sql
from annotation.work.tickets import Queue
from marketplace.models import Assignment, Hit

HITS = Queue("marketplace_hit", "hit_type_id")
ADVISORY_LOCK = int.from_bytes(b"market")


@contextmanager
def turn() -> Iterator[datetime]:
    """A transaction in which nobody else writes here, and nothing is overdue. Yields the time."""
    with transaction.atomic():
        # SQLite's transactions take its one write lock as they begin.
        if connection.vendor == "postgresql":
            sql.rows("SELECT pg_advisory_xact_lock(%s)", ADVISORY_LOCK)
        now = timezone.now()
        if _anything_due(now):
            _apply_due(now)
        yield now


def catch_up() -> datetime:
    """For those who only read: takes the lock only if something has fallen due. Returns the time."""
    now = timezone.now()
    if not _anything_due(now):
        return now
    with turn() as now:
        return now


def release(held: Assignment, state: str) -> None:
    """End an accepted assignment with no answer, and offer its seat again. Call inside `turn`."""
    Assignment.objects.filter(id=held.id).update(state=state, seated=False, due_at=None)
    count(held.hit_id, pending=-1)
    HITS.requeue(held.hit_type_id, held.hit_id, 1)


def count(hit_id: int, pending: int = 0, completed: int = 0) -> None:
    sql.execute(
        "UPDATE marketplace_hit SET pending = pending + %s, completed = completed + %s WHERE id = %s",
        pending,
        completed,
        hit_id,
    )


def _anything_due(now: datetime) -> bool:
    return sql.rows(
        """SELECT EXISTS (SELECT 1 FROM marketplace_assignment WHERE due_at <= %s)
               OR EXISTS (SELECT 1 FROM marketplace_hit WHERE NOT expired AND expires_at <= %s)""",
        now,
        now,
    )[0][0]


def _apply_due(now: datetime) -> None:
    Hit.objects.filter(expired=False, expires_at__lte=now).update(expired=True)
    due = Assignment.objects.filter(due_at__lte=now)
    for held in list(due.filter(state=Assignment.State.ACCEPTED)):
        release(held, Assignment.State.ABANDONED)
    for hit_id, approved in Counter(due.values_list("hit_id", flat=True)).items():
        count(hit_id, completed=approved)
    due.update(state=Assignment.State.APPROVED, decided_at=F("due_at"), due_at=None)
