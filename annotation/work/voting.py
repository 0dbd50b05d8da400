"""Turns a submitted page into votes. Call these under the study's lock."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import Enum, auto
from typing import Any

from django.utils import timezone

from annotation import sql
from annotation.models import Assignment, Page, Remark, Study, Vote, Worker
from annotation.studies.states import ENDED
from annotation.work import seats
from annotation.work.leasing import Lease, may_work
from annotation.work.onboarding import needs_consent
from annotation.work.seating import vote_status
from errors import UserError

MAX_REMARK = 2000
FLAGS = frozenset(Remark.Flag.values)


class BadAnswers(UserError):
    """The page cannot be stored as it is, and the worker can put that right."""


class Outcome(Enum):
    SAVED = auto()
    # Saved, but without a seat.
    LATE = auto()
    # The rest are not saved.
    ANSWERED_OTHERWISE = auto()
    STUDY_ENDED = auto()
    PAGE_GONE = auto()


def field_name(position: int) -> str:
    """An item's form field. It goes by position on the page, so that it says nothing about the item."""
    return f"q{position + 1}"


def form_value(label: str, order: str) -> str:
    """What a form sends for a label. A pair's texts go by their places, since their letters name columns."""
    return str(order.index(label) + 1) if label in list(order) else label


def label_of(study: Study, value: str, order: str) -> str | None:
    """The label that a form's value stands for, if any."""
    return next((label for label in study.label_values if form_value(label, order) == value), None)


def letters_as_places(form: Mapping[str, Any], orders: Sequence[str]) -> dict[str, Any]:
    """A form from release 0.1.0, which named a pair's texts A and B, as it would be sent today."""
    fields = [field_name(position) for position in range(len(orders))]
    places = {name: form_value(form.get(name, ""), order) for name, order in zip(fields, orders, strict=True)}
    return dict(form.items()) | places


def read_labels(study: Study, orders: Sequence[str], form: Mapping[str, Any]) -> list[str]:
    """The label that a form gives each item, or BadAnswers."""
    labels = []
    for position, order in enumerate(orders):
        where = f"Question {position + 1}" if len(orders) > 1 else "The question"
        if not (value := form.get(field_name(position), "")):
            raise BadAnswers(f"{where} has no answer.")
        if (label := label_of(study, value, order)) is None:
            raise BadAnswers(f"{where} has an answer that is not one of its choices.")
        labels.append(label)
    return labels


def submit(
    study: Study, worker: Worker, assignment: Assignment, lease: Lease, form: Mapping[str, Any]
) -> Outcome:
    """Store the page's votes and remarks. A repeat changes no vote."""
    if assignment.id <= study.last_lettered_assignment:
        form = letters_as_places(form, lease.shown)
    if assignment.state in (Assignment.State.SUBMITTED, Assignment.State.IMPORTED):
        store_remarks(worker, lease.item_ids, form)
        return _outcome_of_repeat(study, worker, lease, form)
    now = timezone.now()
    if study.state in ENDED and not (
        assignment.state == Assignment.State.LEASED and now < assignment.expires_at
    ):
        return Outcome.STUDY_ENDED
    labels = read_labels(study, lease.shown, form)
    if needs_consent(study, worker):
        raise BadAnswers("Please read the consent form, and tick its box if you agree.")

    seated, withdrawn = assignment.seated, ""
    if lease.purpose == Page.Purpose.WORK and not (seated or worker.is_expert or worker.excluded):
        if may_work(study, worker):
            seated = seats.take(assignment.page_id)
        else:
            withdrawn = str(Vote.Status.LATE)
    sql.execute(
        """UPDATE annotation_assignment SET state = 'submitted', seated = %s, withdrawn = %s, submitted_at = %s
           WHERE id = %s""",
        seated,
        withdrawn,
        now,
        assignment.id,
    )
    status = vote_status(lease.purpose, seated, worker.excluded, worker.is_expert)
    store_votes(worker, lease, labels, seconds_between(assignment.leased_at, now), status)
    store_remarks(worker, lease.item_ids, form)
    return Outcome.LATE if status == Vote.Status.LATE else Outcome.SAVED


def _outcome_of_repeat(study: Study, worker: Worker, lease: Lease, form: Mapping[str, Any]) -> Outcome:
    """A page that comes again is acknowledged only if it says what is stored."""
    stored = {vote.item_id: vote for vote in worker.votes.filter(item_id__in=lease.item_ids)}
    for position, (item_id, order) in enumerate(zip(lease.item_ids, lease.shown, strict=True)):
        given = label_of(study, form.get(field_name(position), ""), order)
        if item_id not in stored or stored[item_id].label != given:
            return Outcome.ANSWERED_OTHERWISE
    return Outcome.LATE if stored[lease.item_ids[0]].status == Vote.Status.LATE else Outcome.SAVED


def find_assignment(worker: Worker, assignment_id: int) -> tuple[Assignment, Lease] | None:
    """One of the worker's own assignments, and its page."""
    found = sql.instances(
        Assignment,
        """SELECT a.*, p.item_ids, p.purpose FROM annotation_assignment a
           JOIN annotation_page p ON p.id = a.page_id WHERE a.id = %s AND a.worker_id = %s""",
        assignment_id,
        worker.id,
    )
    if not found:
        return None
    assignment, page = found[0], vars(found[0])
    item_ids = json.loads(page["item_ids"])
    return assignment, Lease(
        assignment.id, item_ids, assignment.shown or [""] * len(item_ids), page["purpose"]
    )


def seconds_between(start: datetime, end: datetime) -> float | None:
    """None where a clock was set back in between."""
    return (end - start).total_seconds() if end >= start else None


def store_votes(
    worker: Worker, lease: Lease, labels: Sequence[str], page_seconds: float | None, status: str
) -> None:
    """Store a vote for each item of the page, and count the page as done."""
    seconds = page_seconds and round(page_seconds / len(labels), 3)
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
            status,
        )
    if lease.purpose in Page.PAID:
        worker.pages_done += 1
        sql.execute("UPDATE annotation_worker SET pages_done = pages_done + 1 WHERE id = %s", worker.id)


def store_remarks(worker: Worker, item_ids: Sequence[int], form: Mapping[str, Any]) -> None:
    """Store the form's flags and comments. What the worker said of an item earlier is added to, never lost."""
    for position, item_id in enumerate(item_ids):
        flag, text = (form.get(f"{field_name(position)}_{part}", "") for part in ("flag", "note"))
        flag, text = flag if flag in FLAGS else "", text.replace("\0", "").strip()[:MAX_REMARK]
        if flag or text:
            remark, _ = Remark.objects.get_or_create(worker=worker, item_id=item_id)
            if text not in remark.text:
                remark.text = text if remark.text in text else f"{remark.text}\n\n{text}"[: 5 * MAX_REMARK]
            remark.flag = flag or remark.flag
            remark.save()
