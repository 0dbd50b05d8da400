"""Hands pages to workers. The cost of a lease does not grow with the pages that a worker has done.

Call everything here inside `turn`.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation import sql
from annotation.models import Assignment, Page, Study, Worker
from annotation.studies.locking import locked_for_voting
from annotation.studies.states import ENDED
from annotation.work import adaptive, seats

REAPED_AT_ONCE = 8
NEW_TO_WORKER = """COALESCE((SELECT state FROM annotation_assignment
                             WHERE worker_id = %s AND page_id = p.id), 'expired') = 'expired'"""


@dataclass(frozen=True)
class Lease:
    """An assignment, with what it takes to show its page."""

    assignment_id: int
    item_ids: list[int]
    draws: list[str]
    purpose: str


@contextmanager
def turn(study_id: int, worker_id: int) -> Iterator[tuple[Study, Worker]]:
    """Take the study's lock, and yield the study and the worker as they now stand."""
    with locked_for_voting(study_id) as study:
        found = sql.instances(
            Worker, "SELECT * FROM annotation_worker WHERE id = %s AND study_id = %s", worker_id, study_id
        )
        if not found:
            raise Worker.DoesNotExist
        yield study, found[0]


def lease_page(study: Study, worker: Worker) -> Lease | None:
    """The page that the worker holds, else a new one, else None."""
    now = timezone.now()
    if study.state in ENDED:
        reap_all(study)
    held = _held(worker)
    if held or study.state != Study.State.OPEN or not may_work(study, worker):
        return held
    if worker.stage != Worker.Stage.WORK:
        return _lease_apart(study, worker, worker.stage, now)
    sql.follow_indexes()
    while True:
        reaped = _reap(study, now)
        if lease := _lease_next(study, worker, now):
            return lease
        if reaped < REAPED_AT_ONCE and not adaptive.judge_next_block(study):
            break
    # Nothing up to the last ticket can open to this worker without getting a new ticket.
    _move_cursor(worker, seats.PAGES.last_ticket(study.id))
    return None


def page_limit(study: Study, worker: Worker) -> int:
    """The most pages that the worker can do."""
    if worker.is_expert:
        return study.page_count
    checks = min(study.check_page_count, study.page_count // max(study.check_every - 1, 1) + 1)
    return min(n for n in (study.page_count + checks, study.max_pages, worker.page_limit) if n is not None)


def may_work(study: Study, worker: Worker) -> bool:
    """Whether the worker may have another page."""
    return not (worker.blocked or worker.excluded or worker.finished) and worker.pages_done < page_limit(
        study, worker
    )


def give_up(study: Study, worker: Worker) -> None:
    """End the lease that the worker holds, if any."""
    for lease in worker.assignments.filter(state=Assignment.State.LEASED):
        _release(study, lease.id, lease.page_id, lease.seated, Assignment.State.EXPIRED)


def skip(study: Study, worker: Worker, assignment_id: int) -> None:
    """Give the page back. It is not offered to this worker again unless they ask."""
    held = Assignment.objects.filter(id=assignment_id, worker=worker, page__purpose__in=Page.PAID)
    for page_id, seated in held.filter(state=Assignment.State.LEASED).values_list("page_id", "seated"):
        _release(study, assignment_id, page_id, seated, Assignment.State.SKIPPED)
    held.filter(state=Assignment.State.EXPIRED).update(state=Assignment.State.SKIPPED)
    held.filter(state=Assignment.State.SKIPPED).update(was_skipped=True)


def offer_skipped_again(worker: Worker) -> None:
    if worker.assignments.filter(state=Assignment.State.SKIPPED).update(state=Assignment.State.EXPIRED):
        _move_cursor(worker, 0)


def reap_all(study: Study) -> None:
    """Free every overdue seat, for those who count free seats and do not lease."""
    while _reap(study, timezone.now()):
        pass


def new_draws(study: Study, item_ids: list[int]) -> list[str]:
    """For each item, a secret that decides the order of whatever the study shuffles."""
    return [secrets.token_hex(6) if study.task.shuffles else "" for _ in item_ids]


def _held(worker: Worker) -> Lease | None:
    """The page that the worker holds, if any."""
    found = sql.rows(
        """SELECT a.id, p.item_ids, a.draws, p.purpose FROM annotation_assignment a
           JOIN annotation_page p ON p.id = a.page_id WHERE a.worker_id = %s AND a.state = 'leased'""",
        worker.id,
    )
    return next(
        (Lease(id_, json.loads(items), json.loads(draws), why) for id_, items, draws, why in found), None
    )


def _reap(study: Study, now: datetime) -> int:
    """End a few overdue leases, and return how many."""
    overdue = sql.rows(
        """SELECT id, page_id, seated FROM annotation_assignment
           WHERE study_id = %s AND state = 'leased' AND expires_at <= %s ORDER BY expires_at LIMIT %s""",
        study.id,
        now,
        REAPED_AT_ONCE,
    )
    for assignment_id, page_id, seated in overdue:
        _release(study, assignment_id, page_id, seated, Assignment.State.EXPIRED)
    return len(overdue)


def _release(study: Study, assignment_id: int, page_id: int, seated: bool, state: str) -> None:
    """End a lease, and give its seat back."""
    sql.execute(
        "UPDATE annotation_assignment SET state = %s, seated = FALSE WHERE id = %s AND state = 'leased'",
        str(state),
        assignment_id,
    )
    if seated:
        seats.recount(study, [page_id])
    else:
        # An expert's lease held no seat, but its page must come round again all the same.
        seats.PAGES.requeue(study.id, page_id)


def _lease_next(study: Study, worker: Worker, now: datetime) -> Lease | None:
    """Lease the first page past the worker's cursor, or a check if one is due."""
    needs_seat = not worker.is_expert
    found = sql.rows(
        f"""SELECT id, ticket, item_ids FROM annotation_page p
            WHERE study_id = %s AND ticket > %s {"AND free_seats > 0" if needs_seat else ""}
            AND purpose = 'work' AND {NEW_TO_WORKER} ORDER BY ticket LIMIT 1""",
        study.id,
        worker.cursor,
        worker.id,
    )
    if not found:
        return None
    if _check_is_due(study, worker) and (check := _lease_apart(study, worker, Page.Purpose.CHECK, now)):
        return check
    page_id, ticket, item_ids = found[0]
    _move_cursor(worker, ticket)
    seated = needs_seat and seats.take(page_id)
    return _assign(study, worker, page_id, json.loads(item_ids), Page.Purpose.WORK, seated, now)


def _check_is_due(study: Study, worker: Worker) -> bool:
    """Whether a check comes next: once in each run of `check_every` pages, at a secret place."""
    if not study.check_page_count or worker.is_expert:
        return False
    run, place = divmod(worker.pages_done, study.check_every)
    return int(salted_hmac("check", f"{worker.id}:{run}").hexdigest(), 16) % study.check_every == place


def _lease_apart(study: Study, worker: Worker, purpose: str, now: datetime) -> Lease | None:
    """Lease a page that every worker may do, and that takes no seat."""
    found = sql.rows(
        f"""SELECT id, item_ids FROM annotation_page p
            WHERE study_id = %s AND purpose IN ('check', 'practice', 'quiz') AND purpose = %s
            AND {NEW_TO_WORKER} ORDER BY id LIMIT 1""",
        study.id,
        str(purpose),
        worker.id,
    )
    return (
        _assign(study, worker, found[0][0], json.loads(found[0][1]), purpose, False, now) if found else None
    )


def _assign(
    study: Study, worker: Worker, page_id: int, item_ids: list[int], purpose: str, seated: bool, now: datetime
) -> Lease:
    """Store a lease, or renew the worker's earlier one on this page."""
    # A page taken again keeps its order, so that a form from the earlier lease is still read rightly.
    [(assignment_id, draws)] = sql.rows(
        """INSERT INTO annotation_assignment
           (study_id, page_id, worker_id, state, seated, draws, leased_at, expires_at)
           VALUES (%s, %s, %s, 'leased', %s, %s, %s, %s)
           ON CONFLICT (worker_id, page_id) DO UPDATE SET state = 'leased', seated = excluded.seated,
               leased_at = excluded.leased_at, expires_at = excluded.expires_at
           RETURNING id, draws""",
        study.id,
        page_id,
        worker.id,
        seated,
        new_draws(study, item_ids),
        now,
        now + timedelta(seconds=study.lease_seconds),
    )
    return Lease(assignment_id, item_ids, json.loads(draws), purpose)


def _move_cursor(worker: Worker, ticket: int) -> None:
    if ticket != worker.cursor:
        worker.cursor = ticket
        sql.execute('UPDATE annotation_worker SET "cursor" = %s WHERE id = %s', ticket, worker.id)
