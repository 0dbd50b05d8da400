"""A worker's private address: stores what they send, and answers with their next page."""

import threading
from collections import defaultdict

from django.core.exceptions import BadRequest, ObjectDoesNotExist, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import get_object_or_404

from annotation.models import Assignment, Page, Study, Worker
from annotation.sql import read_integer
from annotation.studies.scopes import of_round
from annotation.studies.sharing import is_collaborator
from annotation.views import history, screens
from annotation.views.base import worker_page
from annotation.views.ending import may_close
from annotation.work import leasing, onboarding, revising, surveys, voting, worker_states
from annotation.work.answering import BadAnswers, has_answers
from annotation.work.credit import has_earned_credit
from annotation.work.display import Entered
from annotation.work.leasing import Lease
from annotation.work.limits import has_history
from annotation.work.voting import Outcome
from annotation.work.workers import read_token

# For speed alone: a second thread would keep the holder of the study's lock waiting for the interpreter.
_one_at_a_time: dict[int, threading.Lock] = defaultdict(threading.Lock)


@worker_page
def work(request: HttpRequest, token: str) -> HttpResponse:
    (study_id, worker_id, version), form = read_token(token), request.POST
    if "others" in request.GET or ("answers" in request.GET and request.method != "POST"):
        # These read much, so they take no turn, and hold up no vote.
        worker = get_object_or_404(Worker.objects.select_related("study"), id=worker_id, study=study_id)
        _require_link(worker.study, worker, version)
        if "others" in request.GET:
            return history.others_page(request, worker.study, worker)
        if has_history(worker):
            return history.answers_page(request, worker.study, worker)
    with _one_at_a_time[study_id]:
        return _answer(request, form, study_id, worker_id, version)


def _answer(
    request: HttpRequest, form: QueryDict, study_id: int, worker_id: int, version: int
) -> HttpResponse:
    try:
        with leasing.turn(study_id, worker_id) as (study, worker):
            _require_link(study, worker, version)
            outcome = (
                _act(study, worker, form) if request.method == "POST" else _look(study, worker, request.GET)
            )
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


def _require_link(study: Study, worker: Worker, version: int) -> None:
    if version != worker.link_version or (worker.is_expert and not is_collaborator(study, worker.outside_id)):
        raise PermissionDenied("This link has been withdrawn.")


def _may_finish(study: Study, worker: Worker) -> bool:
    has_more = onboarding.to_read(study, worker) or may_close(study, worker)
    return not has_more and has_earned_credit(study, worker)


def _look(study: Study, worker: Worker, query: QueryDict) -> Outcome | HttpResponse:
    """The earlier page or the closing survey, if the address asks for one."""
    if "survey" in query and may_close(study, worker):
        return screens.survey(study, worker, surveys.AFTER)
    if "page" not in query:
        return Outcome.SAVED
    wanted = read_integer(query.get("page", "")) or revising.page_before(study, worker)
    if not (wanted and revising.sent_pages(study, worker).filter(id=wanted).exists()):
        return Outcome.CANNOT_CHANGE
    found = voting.find_assignment(worker, wanted)
    return screens.earlier_page(study, worker, *found) if found else Outcome.CANNOT_CHANGE


def _act(study: Study, worker: Worker, form: QueryDict) -> Outcome | HttpResponse:
    """Do what the form asks. Returns a reply where the worker is not to go on to their next page."""
    if form.get("survey") in surveys.FIELDS:
        return _take_survey(study, worker, str(form["survey"]), form)
    if "revisit" in form:
        leasing.offer_skipped_again(study, worker)
    if form.keys() & {"revisit", "leave"}:
        return Outcome.SAVED
    names_a_page = "assignment" in form
    if "consent" in form or (not names_a_page and ("start" in form or onboarding.to_read(study, worker))):
        onboarding.acknowledge(study, worker, form)
        if not names_a_page:
            return Outcome.SAVED
    if not (found := voting.find_assignment(worker, _assignment_id(form))):
        # A first try at the quiz is deleted, and its form may still come again.
        is_harmless = "skip" in form or (worker.quiz_failures and worker.pages_done == worker.pages_before)
        return Outcome.SAVED if is_harmless else Outcome.PAGE_GONE
    assignment, lease = found
    study = of_round(study, lease.round)
    if "skip" in form:
        return _skip(study, worker, assignment, lease, form)
    try:
        outcome = (revising.revise if "edits" in form else voting.submit)(
            study, worker, assignment, lease, form
        )
    except BadAnswers as bad:
        entered, error = (
            Entered(form, bad.problems),
            study.task.said["not_saved"] if bad.problems else str(bad),
        )
        if "edits" in form:
            return screens.earlier_page(study, worker, assignment, lease, entered, error=error)
        return screens.task(study, worker, lease, 422, entered, error=error)
    if outcome == Outcome.SAVED and lease.purpose == Page.Purpose.PRACTICE:
        return screens.feedback(study, worker, lease)
    return outcome


def _take_survey(study: Study, worker: Worker, part: str, form: QueryDict) -> Outcome | HttpResponse:
    """Store a survey's answers, if it is the one that the worker could have been shown."""
    is_theirs = onboarding.to_read(study, worker) == part or (
        part == surveys.AFTER and may_close(study, worker)
    )
    if not (is_theirs or part in worker.surveys):
        return Outcome.PAGE_GONE
    try:
        is_stored = surveys.store_survey(study, worker, part, form)
    except BadAnswers as bad:
        if not is_theirs:
            return Outcome.ANSWERED_OTHERWISE
        return screens.survey(
            study, worker, part, 422, Entered(form, bad.problems), error=study.task.said["not_saved"]
        )
    if is_theirs and part == surveys.AFTER and not worker.exit_url:
        return _stop(study, worker)
    return Outcome.SAVED if is_stored else Outcome.ANSWERED_OTHERWISE


def _stop(study: Study, worker: Worker) -> Outcome | HttpResponse:
    """Thank a worker who has stopped while they had a page, and free that page."""
    if not worker.assignments.filter(state=Assignment.State.LEASED).exists():
        return Outcome.SAVED
    leasing.give_up(study, worker)
    return screens.stopped(study, worker)


def _skip(
    study: Study, worker: Worker, assignment: Assignment, lease: Lease, form: QueryDict
) -> Outcome | HttpResponse:
    """Give the page back. If that would discard answers, ask first."""
    is_unsure = form["skip"] != "sure" and assignment.state != Assignment.State.SUBMITTED
    if is_unsure and has_answers(study.task.questions, voting.items_of(study, lease), form):
        return screens.task(study, worker, lease, 422, Entered(form), asks_about_skipping=True)
    if not onboarding.needs_consent(study, worker):
        voting.store_remarks(worker, lease.item_ids, form)
    leasing.skip(study, worker, lease.assignment_id)
    return Outcome.SAVED


def _assignment_id(form: QueryDict) -> int:
    if (number := read_integer(form.get("assignment", ""))) is None:
        raise BadRequest("The form names no page.")
    return number
