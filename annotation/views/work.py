"""A worker's private address: stores what they send, and answers with their next page."""

import threading
from collections import defaultdict

from django.core.exceptions import BadRequest, ObjectDoesNotExist, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict

from annotation.models import Assignment, Page, Study, Worker
from annotation.sql import read_integer
from annotation.studies.sharing import is_collaborator
from annotation.views import screens
from annotation.views.base import worker_page
from annotation.work import leasing, onboarding, voting, worker_states
from annotation.work.credit import has_earned_credit
from annotation.work.leasing import Lease
from annotation.work.voting import Outcome
from annotation.work.workers import read_token

# For speed alone: a second thread would keep the holder of the study's lock waiting for the interpreter.
_one_at_a_time: dict[int, threading.Lock] = defaultdict(threading.Lock)


@worker_page
def work(request: HttpRequest, token: str) -> HttpResponse:
    (study_id, worker_id, version), form = read_token(token), request.POST
    with _one_at_a_time[study_id]:
        return _answer(request, form, study_id, worker_id, version)


def _answer(
    request: HttpRequest, form: QueryDict, study_id: int, worker_id: int, version: int
) -> HttpResponse:
    try:
        with leasing.turn(study_id, worker_id) as (study, worker):
            if version != worker.link_version or (
                worker.is_expert and not is_collaborator(study, worker.outside_id)
            ):
                raise PermissionDenied("This link has been withdrawn.")
            outcome = _act(study, worker, form) if request.method == "POST" else Outcome.SAVED
            if isinstance(outcome, HttpResponse):
                return outcome
            lease = onboarding.next_page(study, worker)
            if not lease and worker.exit_url and _may_finish(study, worker):
                worker_states.move(study, worker, "finish")
    except ObjectDoesNotExist:
        raise Http404 from None
    if "leave" in form and worker.finished:
        return HttpResponseRedirect(worker.exit_url, status=303)
    return screens.current(study, worker, lease, outcome)


def _may_finish(study: Study, worker: Worker) -> bool:
    return not onboarding.to_read(study, worker) and has_earned_credit(study, worker)


def _act(study: Study, worker: Worker, form: QueryDict) -> Outcome | HttpResponse:
    """Do what the form asks. Returns a reply where the worker is not to go on to their next page."""
    names_a_page = "assignment" in form
    if "consent" in form or (not names_a_page and ("start" in form or onboarding.to_read(study, worker))):
        onboarding.acknowledge(study, worker, form)
        if not names_a_page:
            return Outcome.SAVED
    if "revisit" in form:
        leasing.offer_skipped_again(worker)
    if form.keys() & {"revisit", "leave"}:
        return Outcome.SAVED
    if not (found := voting.find_assignment(worker, _assignment_id(form))):
        # A first try at the quiz is deleted, and its form may still come again.
        is_harmless = "skip" in form or (worker.quiz_failures and not worker.pages_done)
        return Outcome.SAVED if is_harmless else Outcome.PAGE_GONE
    assignment, lease = found
    if "skip" in form:
        return _skip(study, worker, assignment, lease, form)
    try:
        outcome = voting.submit(study, worker, assignment, lease, form)
    except voting.BadAnswers as bad:
        return screens.task(study, worker, lease, 422, form, error=str(bad))
    if outcome == Outcome.SAVED and lease.purpose == Page.Purpose.PRACTICE:
        return screens.feedback(study, worker, lease)
    return outcome


def _skip(
    study: Study, worker: Worker, assignment: Assignment, lease: Lease, form: QueryDict
) -> Outcome | HttpResponse:
    """Give the page back. If that would discard answers, ask first."""
    has_answers = any(form.get(voting.field_name(position)) for position in range(len(lease.item_ids)))
    if has_answers and form["skip"] != "sure" and assignment.state != Assignment.State.SUBMITTED:
        return screens.task(study, worker, lease, 422, form, asks_about_skipping=True)
    if not onboarding.needs_consent(study, worker):
        voting.store_remarks(worker, lease.item_ids, form)
    leasing.skip(study, worker, lease.assignment_id)
    return Outcome.SAVED


def _assignment_id(form: QueryDict) -> int:
    if (number := read_integer(form.get("assignment", ""))) is None:
        raise BadRequest("The form names no page.")
    return number
