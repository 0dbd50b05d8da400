"""A worker's private address: stores what they send, and answers with their next page."""

from django.core.exceptions import BadRequest, ObjectDoesNotExist
from django.http import Http404, HttpRequest, HttpResponse, QueryDict

from annotation import display, leasing, voting
from annotation.leasing import Lease
from annotation.models import Assignment, Study, Worker
from annotation.views.base import show, worker_page
from annotation.workers import read_token


@worker_page
def work(request: HttpRequest, token: str) -> HttpResponse:
    form = request.POST
    try:
        with leasing.turn(*read_token(token)) as (study, worker):
            if request.method == "POST":
                _act(study, worker, form)
            lease = leasing.lease_page(study, worker)
    except voting.BadAnswers as bad:
        return _task(study, worker, bad.lease, answers=form, error=str(bad))
    except ObjectDoesNotExist:
        raise Http404 from None
    return _task(study, worker, lease)


def _act(study: Study, worker: Worker, form: QueryDict) -> None:
    if "revisit" in form:
        leasing.offer_skipped_again(worker)
        return
    assignment = form.get("assignment", "")
    if not (assignment.isascii() and assignment.isdigit() and len(assignment) < 19):
        raise BadRequest("The form names no page.")
    if "skip" in form:
        leasing.skip(study, worker, int(assignment))
    else:
        voting.submit(study, worker, int(assignment), form)


def _task(
    study: Study, worker: Worker, lease: Lease | None, answers: QueryDict | None = None, error: str = ""
) -> HttpResponse:
    if lease is None:
        return _end(study, worker)
    page = display.page_context(study, display.load_items(lease.item_ids), lease.shown, answers)
    return show(
        "task",
        study,
        status=422 if error else 200,
        assignment=lease.assignment_id,
        done=worker.pages_done,
        total=study.page_count,
        is_expert=worker.is_expert,
        error=error,
        **page,
    )


def _end(study: Study, worker: Worker) -> HttpResponse:
    is_open = study.state == Study.State.OPEN
    leased = study.assignments.filter(state=Assignment.State.LEASED, seated=True)
    return show(
        "end",
        study,
        state=study.state,
        done=worker.pages_done,
        skipped=is_open and worker.assignments.filter(state=Assignment.State.SKIPPED).count(),
        may_reopen=is_open and worker.pages_done < study.page_count and leased.exists(),
    )
