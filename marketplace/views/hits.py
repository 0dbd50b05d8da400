"""Browsing, previewing, accepting and returning HITs."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from errors import UserError
from marketplace import working
from marketplace.frames import Frame, frame_for
from marketplace.models import Assignment, HitType, Worker
from marketplace.requirements import Standing
from marketplace.views.access import origin, signed_in

OFFERS_SHOWN = 50
TASK_POLICY = "default-src 'self'; frame-src http: https:; object-src 'none'; base-uri 'none'"
ENDINGS = {
    Assignment.State.RETURNED.value: "You returned this HIT",
    Assignment.State.ABANDONED.value: "The time for this HIT ran out",
}


@signed_in
def browse(request: HttpRequest, worker: Worker) -> HttpResponse:
    context = {
        "worker": worker,
        "held": worker.assignments.filter(state=Assignment.State.ACCEPTED).select_related("hit_type"),
        "offers": Paginator(working.offers(worker), OFFERS_SHOWN).get_page(request.GET.get("page")),
    }
    return render(request, "marketplace/browse.html", context)


@signed_in
def preview(request: HttpRequest, worker: Worker, code: str) -> HttpResponse:
    hit_type = get_object_or_404(HitType, code=code)
    barred = Standing(worker).barred_from(hit_type)
    if "preview" in barred:
        raise UserError(working.NOT_QUALIFIED)
    hit = working.next_hit(worker, hit_type)
    if not hit:
        context = {"worker": worker, "heading": "No more of these HITs are open to you"}
        return render(request, "marketplace/closing.html", context)
    return _task_page(
        request, frame_for(hit, origin(request)), worker=worker, hit_type=hit_type, barred=barred
    )


@require_POST
@signed_in
def accept(request: HttpRequest, worker: Worker, code: str) -> HttpResponse:
    assignment = working.accept(worker, get_object_or_404(HitType, code=code))
    return redirect("mturk:assignment", assignment.code) if assignment else redirect("mturk:preview", code)


@signed_in
def assignment_page(request: HttpRequest, worker: Worker, code: str) -> HttpResponse:
    held = get_object_or_404(
        worker.assignments.select_related("hit__question", "hit_type__requester"), code=code
    )
    context = {"worker": worker, "hit_type": held.hit_type}
    if held.state != Assignment.State.ACCEPTED or not held.due_at:
        heading = ENDINGS.get(held.state, "Your work was submitted")
        return render(request, "marketplace/closing.html", context | {"heading": heading})
    seconds_left = int((held.due_at - timezone.now()).total_seconds())
    frame = frame_for(held.hit, origin(request), held)
    return _task_page(request, frame, assignment=held, seconds_left=seconds_left, **context)


@require_POST
@signed_in
def give_back(request: HttpRequest, worker: Worker, code: str) -> HttpResponse:
    working.give_back(worker, code)
    return redirect("mturk:assignment", code)


def _task_page(request: HttpRequest, frame: Frame, **context: Any) -> HttpResponse:
    response = render(request, "marketplace/task.html", context | {"frame": frame})
    response["Content-Security-Policy"] = TASK_POLICY
    # psiTurk and Dallinger run the task in a window of its own, which reports back to the frame.
    response["Cross-Origin-Opener-Policy"] = "same-origin-allow-popups"
    return response
