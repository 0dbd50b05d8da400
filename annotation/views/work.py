"""A worker's private address: stores what they send, and answers with their next page."""

import threading
from collections import defaultdict

from django.core.exceptions import BadRequest, ObjectDoesNotExist, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict

from annotation.models import Assignment, Page, Study, Worker
from annotation.views import screens
from annotation.views.base import worker_page
from annotation.work import leasing, onboarding, voting
from annotation.work.leasing import Lease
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
            if version != worker.link_version:
                raise PermissionDenied("This link has been withdrawn.")
            submitted = _act(study, worker, form) if request.method == "POST" else None
            if submitted and submitted.purpose == Page.Purpose.PRACTICE:
                return screens.feedback(study, worker, submitted)
            lease = onboarding.next_page(study, worker)
            if not lease and worker.exit_url and worker.pages_done:
                # Whoever has worked is credited in full, even if the work ran out early.
                worker.finished = True
                worker.save(update_fields=["finished"])
    except voting.BadAnswers as bad:
        return screens.current(study, worker, bad.lease, answers=form, error=str(bad))
    except ObjectDoesNotExist:
        raise Http404 from None
    if "leave" in form and worker.finished:
        return HttpResponseRedirect(worker.exit_url, status=303)
    return screens.current(study, worker, lease)


def _act(study: Study, worker: Worker, form: QueryDict) -> Lease | None:
    """Returns the page that was submitted, if one was."""
    if worker.stage in onboarding.READING or form.keys() & {"start", "consent", "leave"}:
        onboarding.acknowledge(worker, form)
    elif "revisit" in form:
        leasing.offer_skipped_again(worker)
    elif "skip" in form:
        _, lease = voting.find_assignment(worker, _assignment_id(form))
        voting.store_remarks(worker, lease.item_ids, form)
        leasing.skip(study, worker, lease.assignment_id)
    else:
        try:
            return voting.submit(study, worker, _assignment_id(form), form)
        except Assignment.DoesNotExist:
            # A first try at the quiz is deleted, and its form may still come again.
            if not worker.quiz_failures:
                raise
    return None


def _assignment_id(form: QueryDict) -> int:
    given = form.get("assignment", "")
    if not (given.isascii() and given.isdigit() and len(given) < 19):
        raise BadRequest("The form names no page.")
    return int(given)
