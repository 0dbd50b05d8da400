"""Hands pages to workers. The cost of a lease does not grow with the pages that a worker has done.

Call everything here inside `turn`.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation import sql
from annotation.models import Assignment, Page, Study, Worker
from annotation.studies.locking import locked_for_voting
from annotation.studies.states import ENDED
from annotation.work import adaptive, ahead, seats, shares
from annotation.work.ahead import NEW_TO_WORKER
from annotation.work.limits import is_open_to, may_work, page_limit

REAPED_AT_ONCE = 8


@dataclass(frozen=True)
class Lease:
    """An assignment, with what it takes to show its page."""

    assignment_id: int
    item_ids: list[int]
    draws: list[str]
    purpose: str
    round: int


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
    if held and held.round < study.round:
        # A page of a round that has closed is theirs only while its lease runs.
        reap_all(study)
        held = _held(worker)
    if held or not is_open_to(study, worker) or not may_work(study, worker):
        return held
    if worker.stage != Worker.Stage.WORK:
        return _lease_apart(study, worker, worker.stage, now)
    sql.follow_indexes()
    while True:
        reaped = _reap(study, now)
        if lease := _lease_next(study, worker, now):
            if study.task.media and worker.next_page_after != worker.pages_done:
                ahead.remember(worker, _page_to_follow(study, worker))
            return lease
        if reaped < REAPED_AT_ONCE and (study.state in ENDED or not adaptive.judge_next_block(study)):
            break
    # Nothing up to the last ticket can open to this worker without getting a new ticket.
    _move_cursor(worker, seats.PAGES.last_ticket(study.id))
    return None


def give_up(study: Study, worker: Worker) -> None:
    """End the lease that the worker holds, if any."""
    for lease in worker.assignments.filter(state=Assignment.State.LEASED):
        _release(study, lease.id, lease.page_id, lease.seated, Assignment.State.EXPIRED)


def skip(study: Study, worker: Worker, assignment_id: int) -> None:
    """Give the page back. It is not offered to this worker again unless they ask."""
    held = Assignment.objects.filter(id=assignment_id, worker=worker, page__purpose__in=Page.PAID)
    for page_id, seated in held.filter(state=Assignment.State.LEASED).values_list("page_id", "seated"):
        _release(study, assignment_id, page_id, seated, Assignment.State.SKIPPED)
    if (
        held.filter(state=Assignment.State.EXPIRED).update(state=Assignment.State.SKIPPED)
        and worker.is_invited
    ):
        # The rest of the team may have passed it, while it was still kept for this worker.
        seats.PAGES.requeue(study.id, held.get().page_id)
    held.filter(state=Assignment.State.SKIPPED).update(was_skipped=True)


def offer_skipped_again(study: Study, worker: Worker) -> None:
    if worker.share_size is not None:
        shares.keep_skipped(study, worker)
    skipped = worker.assignments.filter(state=Assignment.State.SKIPPED, page__round=study.round)
    if skipped.update(state=Assignment.State.EXPIRED):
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
        """SELECT a.id, p.item_ids, a.draws, p.purpose, p.round FROM annotation_assignment a
           JOIN annotation_page p ON p.id = a.page_id WHERE a.worker_id = %s AND a.state = 'leased'""",
        worker.id,
    )
    return next(
        (Lease(id_, json.loads(items), json.loads(draws), *rest) for id_, items, draws, *rest in found), None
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
    if not (found := ahead.open_pages(study, worker, 1)):
        return None
    is_due = _check_is_due(study, worker, worker.pages_done)
    if is_due and (check := _lease_apart(study, worker, Page.Purpose.CHECK, now)):
        return check
    first = found[0]
    page = (ahead.page_to_lease(study, worker) if study.task.media else None) or first
    # The cursor never passes an open page that the worker has not had.
    _move_cursor(worker, first.ticket if page.id == first.id else first.ticket - 1)
    seated = not worker.is_expert and seats.take(page.id)
    return _assign(study, worker, page.id, json.loads(page.item_ids), Page.Purpose.WORK, seated, now)


def _page_to_follow(study: Study, worker: Worker) -> int | None:
    """The id of the page that the worker would get for sending the one that they hold."""
    if worker.pages_done + 1 >= page_limit(study, worker) or not (
        page := ahead.unclaimed_page(study, worker)
    ):
        return None
    is_due = _check_is_due(study, worker, worker.pages_done + 1)
    return check[0] if is_due and (check := _next_apart(study, worker, Page.Purpose.CHECK)) else page.id


def _check_is_due(study: Study, worker: Worker, pages_done: int) -> bool:
    """Whether a check comes after so many pages: once in each run of `check_every`, at a secret place."""
    if not study.check_page_count or worker.is_expert:
        return False
    run, place = divmod(pages_done - worker.pages_before, study.check_every)
    secret = salted_hmac("check", f"{worker.id}:{worker.pages_before + run}")
    return int(secret.hexdigest(), 16) % study.check_every == place


def _lease_apart(study: Study, worker: Worker, purpose: str, now: datetime) -> Lease | None:
    """Lease a page that every worker may do, and that takes no seat."""
    page = _next_apart(study, worker, purpose)
    return _assign(study, worker, page[0], json.loads(page[1]), purpose, False, now) if page else None


def _next_apart(study: Study, worker: Worker, purpose: str) -> tuple[Any, ...] | None:
    """The id and the items of the first such page that the worker has not had."""
    found = sql.rows(
        f"""SELECT id, item_ids FROM annotation_page p
            WHERE study_id = %s AND purpose IN ('check', 'practice', 'quiz') AND purpose = %s
            AND round = %s AND {NEW_TO_WORKER} ORDER BY id LIMIT 1""",
        study.id,
        str(purpose),
        study.round,
        worker.id,
    )
    return found[0] if found else None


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
    return Lease(assignment_id, item_ids, json.loads(draws), purpose, study.round)


def _move_cursor(worker: Worker, ticket: int) -> None:
    if ticket != worker.cursor:
        worker.cursor = ticket
        sql.execute('UPDATE annotation_worker SET "cursor" = %s WHERE id = %s', ticket, worker.id)
