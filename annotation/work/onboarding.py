"""The steps before the work: consent, instructions, survey, practice, quiz. Call inside `leasing.turn`."""

import hashlib
from collections.abc import Mapping
from typing import Any

from annotation.models import Page, Study, Vote, Worker
from annotation.sql import read_integer
from annotation.work import leasing, shares, surveys
from annotation.work.answering import graded
from annotation.work.leasing import Lease
from annotation.work.limits import is_open_to, may_work
from annotation.work.worker_states import move

Stage = Worker.Stage
# Prolific asks that people get two tries at a comprehension check.
QUIZ_TRIES = 2


def needs_consent(study: Study, worker: Worker) -> bool:
    """Asked afresh each time, since a consent form may be added after someone has been let in."""
    return bool(study.consent) and not worker.consented_at and not worker.is_expert


def consent_version(study: Study) -> str:
    """Goes with a consent, so that agreeing to an earlier text does not pass for agreeing to this one."""
    return hashlib.sha256(study.consent.encode()).hexdigest()[:12]


def to_read(study: Study, worker: Worker) -> str | None:
    """The page that the worker must get past first: "consent", "instructions", "changes" or the first survey."""
    if needs_consent(study, worker):
        return "consent"
    if worker.stage == Stage.INSTRUCTIONS:
        return "instructions"
    if has_changes_to_read(study, worker) and _could_have_a_page(study, worker):
        return "changes"
    return surveys.BEFORE if surveys.is_due(study, worker, surveys.BEFORE) else None


def _could_have_a_page(study: Study, worker: Worker) -> bool:
    """Anyone else has no use for changed instructions, which must not stand between them and their credit."""
    return worker.stage != Stage.FAILED_QUIZ and is_open_to(study, worker) and may_work(study, worker)


def has_changes_to_read(study: Study, worker: Worker) -> bool:
    return (worker.instructions_version or study.instructions_version) < study.instructions_version


def acknowledge(study: Study, worker: Worker, form: Mapping[str, Any]) -> None:
    """Move on from the consent page, the instructions or their changes, if the form is that page's."""
    if not form.get("consent"):
        if not needs_consent(study, worker):
            _note_as_read(study, worker, read_integer(form.get("version", "")) or study.instructions_version)
            move(study, worker, "start")
    elif study.consent and form.get("consent_version") in (None, consent_version(study)):
        move(study, worker, "consent")


def _note_as_read(study: Study, worker: Worker, version: int) -> None:
    """An old tab has an earlier version, whose reader has yet to be shown what changed."""
    if (worker.instructions_version or 0) < version <= study.instructions_version:
        move(study, worker, "read", instructions_version=version)


def next_page(study: Study, worker: Worker) -> Lease | None:
    """The worker's next page of any purpose. None while they are reading, and when there is no more."""
    if to_read(study, worker):
        return None
    if worker.instructions_version is None:
        # They have no page of instructions, which stand above each page of work.
        _note_as_read(study, worker, study.instructions_version)
    while worker.stage in (Stage.PRACTICE, Stage.QUIZ):
        lease = leasing.lease_page(study, worker)
        if lease or study.state != Study.State.OPEN or not may_work(study, worker):
            return lease
        move(study, worker, "finish practice" if worker.stage == Stage.PRACTICE else _grade(study, worker))
    lease = leasing.lease_page(study, worker) if worker.stage == Stage.WORK else None
    if not lease and study.max_pages and worker.share_size and not may_work(study, worker):
        shares.release(study, worker)
    return lease


def _grade(study: Study, worker: Worker) -> str:
    """Mark the quiz, and return the move that follows."""
    votes = worker.votes.filter(round=study.round, status=Vote.Status.QUIZ).values_list(
        "answers", "item__references"
    )
    marks = [
        mark for given, right in votes for mark in graded(study.task.by_key, given, right or {}).values()
    ]
    if 100 * sum(marks) >= study.quiz_pass * len(marks):
        return "pass quiz"
    if worker.quiz_failures + 1 >= QUIZ_TRIES:
        return "fail quiz"
    worker.assignments.filter(page__round=study.round, page__purpose=Page.Purpose.QUIZ).delete()
    return "retry quiz"
