"""Keeps a researcher who is voting as an expert from seeing others' answers by accident."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Assignment, Study, Worker

# A key of the session: the rounds in which they have asked to see the answers.
ANSWERS_SHOWN = "answers shown"


def curtain(request: HttpRequest, study: Study) -> HttpResponse | None:
    """What to send in place of a page with answers, while they have a page to finish and have not asked."""
    shown, this = request.session.get(ANSWERS_SHOWN, []), [study.id, study.round]
    if request.GET.get("answers") == "show":
        if this not in shown and _is_voting(request, study):
            request.session[ANSWERS_SHOWN] = [*shown, this]
        address = request.GET.copy()
        del address["answers"]
        return redirect(f"{request.path}?{address.urlencode()}" if address else request.path)
    if this in shown or not _is_voting(request, study):
        return None
    return render(request, "items/curtain.html", {"study": study})


def _is_voting(request: HttpRequest, study: Study) -> bool:
    """Whether they hold a page as an expert, or let one lapse, and can still send it."""
    expert = study.workers.filter(crowd=Worker.EXPERTS, outside_id=request.user.get_username()).first()
    if not expert or expert.excluded or study.state == Study.State.ARCHIVED:
        return False
    unfinished = [Assignment.State.LEASED, Assignment.State.EXPIRED]
    return expert.assignments.filter(state__in=unfinished, page__round=study.round).exists()
