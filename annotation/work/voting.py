"""Turns a submitted page into votes. Call these under the study's lock."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone

from annotation import sql
from annotation.models import Assignment, Page, Remark, Study, Vote, Worker
from annotation.work import seats
from annotation.work.leasing import Lease, may_work
from errors import UserError

MAX_REMARK = 2000
FLAGS = frozenset(Remark.Flag.values)


class BadAnswers(UserError):
    """An item has no answer, or one that is not among the study's labels."""

    lease: Lease | None = None


def field_name(position: int) -> str:
    """An item's form field. It goes by position on the page, so that it says nothing about the item."""
    return f"q{position + 1}"


def read_labels(study: Study, item_count: int, form: Mapping[str, Any]) -> list[str]:
    """The label that a form gives each item, or BadAnswers."""
    labels = [form.get(field_name(position), "") for position in range(item_count)]
    allowed = study.label_values
    for number, label in enumerate(labels, 1):
        where = f"Question {number}" if item_count > 1 else "The question"
        if not label:
            raise BadAnswers(f"{where} has no answer.")
        if label not in allowed:
            raise BadAnswers(f"{where} has an answer that is not one of its choices.")
    return labels


def submit(study: Study, worker: Worker, assignment_id: int, form: Mapping[str, Any]) -> Lease:
    """Store the page's votes, and return that page. A repeat changes nothing."""
    assignment, lease = find_assignment(worker, assignment_id)
    if assignment.state == Assignment.State.SUBMITTED:
        return lease
    try:
        labels = read_labels(study, len(lease.item_ids), form)
    except BadAnswers as bad:
        bad.lease = lease
        raise

    now = timezone.now()
    needs_seat = lease.purpose == Page.Purpose.WORK and not worker.is_expert and may_work(study, worker)
    seated = assignment.seated or (needs_seat and seats.take_seat(assignment.page_id))
    sql.execute(
        "UPDATE annotation_assignment SET state = 'submitted', seated = %s, submitted_at = %s WHERE id = %s",
        seated,
        now,
        assignment.id,
    )
    store_votes(worker, lease, labels, (now - assignment.leased_at).total_seconds(), seated)
    store_remarks(worker, lease.item_ids, form)
    return lease


def find_assignment(worker: Worker, assignment_id: int) -> tuple[Assignment, Lease]:
    """One of the worker's own assignments, and its page."""
    found = sql.instances(
        Assignment,
        """SELECT a.*, p.item_ids, p.purpose FROM annotation_assignment a
           JOIN annotation_page p ON p.id = a.page_id WHERE a.id = %s AND a.worker_id = %s""",
        assignment_id,
        worker.id,
    )
    if not found:
        raise Assignment.DoesNotExist
    assignment, page = found[0], vars(found[0])
    return assignment, Lease(assignment.id, json.loads(page["item_ids"]), assignment.shown, page["purpose"])


def vote_status(worker: Worker, purpose: str, seated: bool, withdrawn: str = "") -> str:
    if purpose != Page.Purpose.WORK:
        return purpose
    if worker.excluded:
        return Vote.Status.EXCLUDED
    if worker.is_expert:
        return Vote.Status.EXPERT
    return withdrawn or (Vote.Status.COUNTED if seated else Vote.Status.LATE)


def store_votes(
    worker: Worker, lease: Lease, labels: Sequence[str], page_seconds: float, seated: bool
) -> None:
    """Store a vote for each item of the page, and count the page as done."""
    seconds = round(page_seconds / len(labels), 3)
    for item_id, label, shown in zip(lease.item_ids, labels, lease.shown, strict=True):
        sql.execute(
            """INSERT INTO annotation_vote
               (study_id, item_id, worker_id, assignment_id, label, shown, seconds, status)
               VALUES (%s, %s, %s, %s, %s, %s, %s, %s)""",
            worker.study_id,
            item_id,
            worker.id,
            lease.assignment_id,
            label,
            shown,
            seconds,
            str(vote_status(worker, lease.purpose, seated)),
        )
    if lease.purpose in Page.PAID:
        worker.pages_done += 1
        sql.execute("UPDATE annotation_worker SET pages_done = pages_done + 1 WHERE id = %s", worker.id)


def store_remarks(worker: Worker, item_ids: Sequence[int], form: Mapping[str, Any]) -> None:
    """Store the form's flags and comments."""
    for position, item_id in enumerate(item_ids):
        flag, text = (form.get(f"{field_name(position)}_{part}", "") for part in ("flag", "note"))
        flag, text = flag if flag in FLAGS else "", text.replace("\0", "").strip()[:MAX_REMARK]
        if flag or text:
            Remark.objects.update_or_create(
                worker=worker, item_id=item_id, defaults={"flag": flag, "text": text}
            )
