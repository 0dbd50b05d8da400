"""Turns a submitted page into votes. Call these under the study's lock."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone

from annotation import seats, sql
from annotation.leasing import Lease
from annotation.models import Assignment, Study, Vote, Worker
from mistakes import UserError


class BadAnswers(UserError):
    """An item has no answer, or one that is not among the study's labels."""

    lease: Lease | None = None


def field_name(position: int) -> str:
    """Fields go by position on the page, so that they say nothing about the item."""
    return f"q{position + 1}"


def read_labels(study: Study, item_count: int, form: Mapping[str, Any]) -> list[str]:
    labels = [form.get(field_name(position), "") for position in range(item_count)]
    allowed = study.label_values
    for number, label in enumerate(labels, 1):
        where = f"Question {number}" if item_count > 1 else "The question"
        if not label:
            raise BadAnswers(f"{where} has no answer.")
        if label not in allowed:
            raise BadAnswers(f"{where} has an answer that is not one of its choices.")
    return labels


def submit(study: Study, worker: Worker, assignment_id: int, form: Mapping[str, Any]) -> None:
    """Store the page's votes. A repeat changes nothing."""
    found = sql.instances(
        Assignment,
        """SELECT a.*, p.item_ids FROM annotation_assignment a JOIN annotation_page p ON p.id = a.page_id
           WHERE a.id = %s AND a.worker_id = %s""",
        assignment_id,
        worker.id,
    )
    if not found:
        raise Assignment.DoesNotExist
    assignment = found[0]
    if assignment.state == Assignment.State.SUBMITTED:
        return
    lease = Lease(assignment.id, json.loads(vars(assignment)["item_ids"]), assignment.shown)
    try:
        labels = read_labels(study, len(lease.item_ids), form)
    except BadAnswers as bad:
        bad.lease = lease
        raise

    now = timezone.now()
    seated = assignment.seated or (not worker.is_expert and seats.take_seat(assignment.page_id))
    sql.execute(
        "UPDATE annotation_assignment SET state = 'submitted', seated = %s, submitted_at = %s WHERE id = %s",
        seated,
        now,
        assignment.id,
    )
    status = Vote.Status.EXPERT if worker.is_expert else Vote.Status.COUNTED if seated else Vote.Status.LATE
    store_votes(worker, lease, labels, (now - assignment.leased_at).total_seconds(), status)


def store_votes(
    worker: Worker, lease: Lease, labels: Sequence[str], page_seconds: float, status: str
) -> None:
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
            str(status),
        )
    worker.pages_done += 1
    sql.execute("UPDATE annotation_worker SET pages_done = pages_done + 1 WHERE id = %s", worker.id)
