"""A study's workers, and the decisions on their work and pay."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Study
from annotation.plurals import counted
from annotation.sql import read_integer
from annotation.studies.sharing import Role
from annotation.work.names import known_names
from annotation.work.workers import find_workers
from console.access import page_of, seen_number
from crowds import decisions, wages
from crowds.catalogue import crowd_class
from crowds.models import Entry, Submission
from crowds.money import from_decimal
from crowds.publishing import status_of
from crowds.review import Seen, act
from errors import UserError
from operations.erasure import erase
from operations.reviewing import latest_remarks, review_rows
from reports.summaries import stored

WORKERS_TO_A_PAGE = 100
ROWS_SHOWN = 100


@page_of(Study, see=Role.COLLABORATOR)
def review_page(request: HttpRequest, study: Study) -> HttpResponse:
    return _review(request, study)


def _review(request: HttpRequest, study: Study, problem: str = "") -> HttpResponse:
    """The page, with the ticks and texts of a form that was refused."""
    quality, job = stored(study, "workers")
    names = known_names(study, Role.COLLABORATOR)
    rows = review_rows(study, names, quality or {})
    context: dict[str, Any] = {
        "study": study,
        "job": job,
        "names": names,
        "workers": Paginator(rows, WORKERS_TO_A_PAGE).get_page(request.GET.get("page")),
        "flagged": sum(bool(row["flags"]) for row in rows),
        "remarks": latest_remarks(study, ROWS_SHOWN),
        "problem": problem,
        "typed": request.POST,
        "ticked": request.POST.getlist("worker"),
    }
    if publications := list(study.publications.all()):
        crowds = [status_of(publication) for publication in publications]
        context |= {
            "crowds": crowds,
            "waiting": any(crowd["unsettled"] for crowd in crowds),
            "troubled": [publication for publication in publications if publication.problem],
            **_pay(study),
        }
    if wage := request.GET.get("wage"):
        try:
            due = [
                amount for p in publications for amount in wages.shortfalls(p, from_decimal(wage)).values()
            ]
            context["top_up"] = {"wage": wage, "workers": len(due), "total": sum(due)}
        except UserError as error:
            context["problem"] = str(error)
    return render(request, "console/review.html", context)


def _pay(study: Study) -> dict[str, Any]:
    """The work that waits for a decision, and the calls that have gone wrong."""
    undecided = decisions.undecided(study)
    complete = undecided.filter(decisions.COMPLETE).values_list("publication__reward", "publication__fee")
    rejected = Submission.objects.filter(~decisions.ON_ITS_WAY, publication__study=study, status="rejected")
    apart = (undecided.exclude(decisions.COMPLETE) | rejected).filter(worker__erased=False)
    entries = Entry.objects.filter(publication__study=study).select_related("submission__worker")
    return {
        "seen": ",".join(map(str, undecided.values_list("id", flat=True))),
        "undecided": len(complete),
        "undecided_cost": sum(map(sum, complete)),
        "apart": [
            (work, work.status != "rejected" or crowd_class(work.publication.crowd).CAN_OVERTURN)
            for work in apart.select_related("worker", "publication").order_by("-status", "-id")[:ROWS_SHOWN]
        ],
        "unpaid_parts": sum(amount for _, amount in wages.unpaid_parts(study)),
        "unknown": entries.filter(action="bonus", state="unknown").exclude(remote_id=""),
        "refused": entries.filter(state="failed").exclude(submission=None).order_by("-id")[:10],
    }


@page_of(Study, see=Role.COLLABORATOR)
@require_POST
def decide(request: HttpRequest, study: Study) -> HttpResponse:
    try:
        asking = _decide(request, study, request.POST.get("action", ""), request.POST.getlist("worker"))
    except UserError as error:
        return _review(request, study, str(error))
    return asking or redirect("review", name=study.name)


def _decide(request: HttpRequest, study: Study, action: str, names: list[str]) -> HttpResponse | None:
    """Take the action, or return the page that asks about it first."""
    form = request.POST
    if action in ("was_paid", "was_not_paid"):
        entry = get_object_or_404(Entry, publication__study=study, key=form.get("entry"))
        decisions.resolve(entry, action == "was_paid")
        return None
    if action == "erase" and names:
        return _erase(request, study, names)
    if action == "reject" and names:
        return _ask_what_to_reject(request, study, names)
    if action == "reject":
        chosen = Submission.objects.filter(
            publication__study=study, id__in=_numbers(form.getlist("submission"))
        )
        if not (names := list(chosen.values_list("remote_id", flat=True))):
            raise UserError("Nothing was ticked, so nothing was rejected.")
    seen_ids = frozenset(_numbers(form["seen"].split(","))) if "seen" in form else None
    seen = Seen(seen_ids, seen_number(request, "total"))
    waiting = Entry.objects.filter(publication__study=study, state__in=Entry.OPEN)
    before = set(waiting.values_list("id", flat=True))
    changed = act(study, action, names, form.get("amount", ""), form.get("reason", ""), seen)
    if not changed:
        messages.info(request, "There was nothing to change.")
    elif set(waiting.values_list("id", flat=True)) - before:
        messages.info(
            request, f"Sent to the crowd, for {changed:,}. It has not answered yet; a refusal will show here."
        )
    else:
        messages.success(request, f"Done, for {changed:,}.")
    for worker in find_workers(study, names) if action == "unblock" else []:
        if decisions.blocked_elsewhere(worker):
            name = known_names(study, Role.COLLABORATOR).get(worker.pseudonym, worker.pseudonym)
            messages.info(
                request, f"Another study still blocks {name}, so they can take none of the HITs there."
            )
    return None


def _erase(request: HttpRequest, study: Study, names: list[str]) -> HttpResponse | None:
    workers = find_workers(study, names)
    if "sure" not in request.POST:
        return render(
            request,
            "console/erase.html",
            {"study": study, "workers": workers, "names": known_names(study, Role.COLLABORATOR)},
        )
    erase(workers)
    messages.success(request, f"Erased {counted(len(workers), 'worker')} from this study.")
    return None


def _ask_what_to_reject(request: HttpRequest, study: Study, names: list[str]) -> HttpResponse:
    work = decisions.undecided(study).filter(worker__in=find_workers(study, names), status="submitted")
    if not work:
        raise UserError("They have no undecided work to reject.")
    reason = request.POST.get("reason", "")
    decisions.check_rejection(work, reason)
    crowds = set(work.values_list("publication__crowd", flat=True))
    context = {
        "study": study,
        "work": work.select_related("worker", "hit__page").order_by("worker_id", "id"),
        "reason": reason,
        "names": known_names(study, Role.COLLABORATOR),
        "can_overturn": all(crowd_class(crowd).CAN_OVERTURN for crowd in crowds),
    }
    return render(request, "console/reject.html", context)


def _numbers(texts: list[str]) -> list[int]:
    return [number for number in map(read_integer, texts) if number is not None]
