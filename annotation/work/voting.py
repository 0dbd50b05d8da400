"""Turns a submitted page into votes. Call these under the study's lock."""

import json
from collections.abc import Sequence
from datetime import datetime
from enum import Enum, auto

from django.db.models import QuerySet
from django.utils import timezone

from annotation import sql
from annotation.models import Assignment, Page, Remark, Study, Vote, Worker
from annotation.questions.showing import Showing
from annotation.work import seats
from annotation.work.answering import Answered, BadAnswers, Form, item_field, letters_as_places, read_answers
from annotation.work.items import as_drawn, load_items
from annotation.work.leasing import Lease
from annotation.work.limits import has_ended_for, may_work
from annotation.work.onboarding import needs_consent
from annotation.work.seating import vote_status

MAX_REMARK = 2000
FLAGS = frozenset(Remark.Flag.values)


class Outcome(Enum):
    """Its name, in lower case, is that of the words that tell the worker."""

    SAVED = auto()
    CHANGED = auto()
    # Saved, but without a seat.
    LATE = auto()
    # The rest are not saved.
    ANSWERED_OTHERWISE = auto()
    STUDY_ENDED = auto()
    ROUND_ENDED = auto()
    PAGE_GONE = auto()
    CANNOT_CHANGE = auto()


def items_of(study: Study, lease: Lease) -> dict[str, Showing]:
    """A page's items by their fields' names, with as much of each as reading its answers needs."""
    items = load_items(lease.item_ids) if study.task.reads_fields else [None] * len(lease.item_ids)
    return as_drawn(study, items, lease.draws)


def submit(study: Study, worker: Worker, assignment: Assignment, lease: Lease, form: Form) -> Outcome:
    """Store the page's votes and remarks. A repeat changes no vote."""
    if assignment.id <= study.last_lettered_assignment:
        form = letters_as_places(form, lease.draws)
    if assignment.state in (Assignment.State.SUBMITTED, Assignment.State.IMPORTED):
        store_remarks(worker, lease.item_ids, form)
        return outcome_of_repeat(study, worker, lease, form)
    now = timezone.now()
    if has_ended_for(study, worker) and not (
        assignment.state == Assignment.State.LEASED and now < assignment.expires_at
    ):
        return Outcome.ROUND_ENDED if study.scope else Outcome.STUDY_ENDED
    page = read_answers(study.task.questions, items_of(study, lease), form)
    if needs_consent(study, worker):
        raise BadAnswers(study.task.said["needs_consent"])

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
    seconds = seconds_between(assignment.leased_at, now)
    store_votes(worker, lease, page, seconds, status, version_read(study, worker))
    store_remarks(worker, lease.item_ids, form)
    return Outcome.LATE if status == Vote.Status.LATE else Outcome.SAVED


def version_read(study: Study, worker: Worker, on_page: int = 0) -> int:
    """The latest version of this round's instructions that the worker has been shown, here or `on_page`."""
    latest = study.instructions_version
    return min(max(worker.instructions_version or latest, on_page), latest)


def outcome_of_repeat(study: Study, worker: Worker, lease: Lease, form: Form) -> Outcome:
    """A page that comes again is acknowledged only if it says what is stored."""
    stored = {vote.item_id: vote for vote in votes_on(worker, lease)}
    try:
        page = read_answers(study.task.questions, items_of(study, lease), form)
    except BadAnswers:
        return Outcome.ANSWERED_OTHERWISE
    for item_id, given in zip(lease.item_ids, page, strict=True):
        if item_id not in stored or stored[item_id].answers != given.answers:
            return Outcome.ANSWERED_OTHERWISE
    return Outcome.LATE if stored[lease.item_ids[0]].status == Vote.Status.LATE else Outcome.SAVED


def votes_on(worker: Worker, lease: Lease) -> QuerySet[Vote]:
    """The worker's votes on a page's items, in its round."""
    return worker.votes.filter(item_id__in=lease.item_ids, round=lease.round)


def find_assignment(worker: Worker, assignment_id: int) -> tuple[Assignment, Lease] | None:
    """One of the worker's own assignments, and its page."""
    found = sql.instances(
        Assignment,
        """SELECT a.*, p.item_ids, p.purpose, p.round FROM annotation_assignment a
           JOIN annotation_page p ON p.id = a.page_id WHERE a.id = %s AND a.worker_id = %s""",
        assignment_id,
        worker.id,
    )
    if not found:
        return None
    assignment, page = found[0], vars(found[0])
    item_ids = json.loads(page["item_ids"])
    return assignment, Lease(
        assignment.id, item_ids, assignment.draws or [""] * len(item_ids), page["purpose"], page["round"]
    )


def seconds_between(start: datetime, end: datetime) -> float | None:
    """None where a clock was set back in between."""
    return (end - start).total_seconds() if end >= start else None


def store_votes(
    worker: Worker,
    lease: Lease,
    page: Sequence[Answered],
    page_seconds: float | None,
    status: str,
    version: int,
) -> None:
    """Store a vote for each item of the page, under this version of the instructions, and count the page as done."""
    seconds = page_seconds and round(page_seconds / len(page), 3)
    for item_id, (answers, traces) in zip(lease.item_ids, page, strict=True):
        sql.execute(
            """INSERT INTO annotation_vote
               (study_id, round, instructions_version, item_id, worker_id, assignment_id,
                answers, traces, seconds, status)
               VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s)""",
            worker.study_id,
            lease.round,
            version,
            item_id,
            worker.id,
            lease.assignment_id,
            answers,
            traces,
            seconds,
            status,
        )
    if lease.purpose in Page.PAID:
        # A page may come after its round has closed, and then counts for nothing in the next.
        [(worker.pages_done, worker.pages_before)] = sql.rows(
            """UPDATE annotation_worker SET pages_done = pages_done + 1, pages_before = pages_before
                   + (SELECT COUNT(*) FROM annotation_study WHERE id = %s AND round > %s)
               WHERE id = %s RETURNING pages_done, pages_before""",
            worker.study_id,
            lease.round,
            worker.id,
        )


def store_remarks(worker: Worker, item_ids: Sequence[int], form: Form) -> None:
    """Store the form's flags and comments. What the worker said of an item earlier is added to, never lost."""
    for position, item_id in enumerate(item_ids):
        flag, text = (form.get(f"{item_field(position)}_{part}", "") for part in ("flag", "note"))
        flag, text = flag if flag in FLAGS else "", text.replace("\0", "").strip()[:MAX_REMARK]
        if flag or text:
            remark, _ = Remark.objects.get_or_create(worker=worker, item_id=item_id)
            if text not in remark.text:
                remark.text = text if remark.text in text else f"{remark.text}\n\n{text}"[: 5 * MAX_REMARK]
            remark.flag = flag or remark.flag
            remark.save()
