"""The steps before the work: consent, instructions, practice, quiz. Call inside `leasing.turn`."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F
from django.utils import timezone

from annotation.models import Page, Study, Vote, Worker
from annotation.work import leasing
from annotation.work.leasing import Lease

Stage = Worker.Stage
READING = (Stage.CONSENT, Stage.INSTRUCTIONS)
# Prolific asks that people get two tries at a comprehension check.
QUIZ_TRIES = 2


def first_stage(study: Study) -> str:
    """Where a new worker starts."""
    return Stage.CONSENT if study.consent else Stage.INSTRUCTIONS


def acknowledge(worker: Worker, form: Mapping[str, Any]) -> None:
    """Move on from the consent page or the instructions, if the form is that page's."""
    if worker.stage == Stage.CONSENT and form.get("consent"):
        worker.stage, worker.consented_at = Stage.INSTRUCTIONS, timezone.now()
    elif worker.stage == Stage.INSTRUCTIONS and not form.get("consent"):
        worker.stage = Stage.PRACTICE
    worker.save(update_fields=["stage", "consented_at"])


def next_page(study: Study, worker: Worker) -> Lease | None:
    """The worker's next page of any purpose. None while they are reading, and when there is no more."""
    while worker.stage in (Stage.PRACTICE, Stage.QUIZ):
        lease = leasing.lease_page(study, worker)
        if lease or study.state != Study.State.OPEN or not leasing.may_work(study, worker):
            return lease
        worker.stage = Stage.QUIZ if worker.stage == Stage.PRACTICE else _grade(study, worker)
        worker.save(update_fields=["stage", "quiz_failures"])
    return leasing.lease_page(study, worker) if worker.stage == Stage.WORK else None


def _grade(study: Study, worker: Worker) -> str:
    """Mark the quiz, and return the worker's next stage."""
    answers = worker.votes.filter(status=Vote.Status.QUIZ)
    if 100 * answers.filter(label=F("item__truth")).count() >= study.quiz_pass * answers.count():
        return Stage.WORK
    worker.quiz_failures += 1
    if worker.quiz_failures >= QUIZ_TRIES:
        return Stage.FAILED_QUIZ
    worker.assignments.filter(page__purpose=Page.Purpose.QUIZ).delete()
    return Stage.QUIZ
