"""A study's own page: what a draft would cost and show, and how an open one is going."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Study
from annotation.plurals import counted
from annotation.studies import editing
from annotation.studies.quotas import quota_in_words
from annotation.studies.scopes import within
from annotation.studies.sharing import Role, share
from annotation.studies.states import ENDED
from annotation.work.names import known_names
from console.access import page_of, seen_number
from console.views.deleting import confirm_deletion
from console.views.models import whole_number
from crowds import ledger
from errors import UserError
from operations import lifecycle
from reports import summaries
from reports.figures import progress
from reports.figures.plan import plan_of

EVENTS_TO_A_PAGE = 50


@page_of(Study)
def study_page(request: HttpRequest, study: Study) -> HttpResponse:
    quota = quota_in_words(study.votes_per_item, study.overlap, study.stop_early)
    if study.state == Study.State.DRAFT:
        draft = {"study": study, "quota": quota, "forecast": progress.forecast(study), "step": 4}
        return render(request, "console/draft.html", draft | {"plan": plan_of(study)})
    [study], _ = summaries.up_to_date(Study.objects.filter(id=study.id))
    votes, pace = summaries.votes_now(study), progress.pace(study)
    names = known_names(study, request.role) if pace["working"] else {}  # type: ignore[attr-defined]
    drawn = within(study, range(1, study.round + 1)).item_count
    context = {
        "study": study,
        "working": [(names.get(lease.worker.pseudonym, lease.worker), lease) for lease in pace["working"]],
        "has_undrawn_items": drawn < study.dataset.item_count,
        "quota": quota,
        "votes": votes,
        "total": votes + pace["left"],
        "pace": pace,
        "spent": sum(map(ledger.paid, study.publications.all())),
        "has_ended": study.state in ENDED,
        "unused_items": study.dataset.item_count - study.item_count,
    }
    return render(request, "console/study.html", context)


@page_of(Study)
@require_POST
def steer(request: HttpRequest, study: Study) -> HttpResponse:
    form = request.POST
    if seen_number(request, "round") not in (None, study.round):
        raise UserError(
            f"Nothing changed: the study has come to round {study.round} since you opened that page."
        )
    match action := form.get("action", ""):
        case "votes":
            total = editing.add_votes(
                study, whole_number(form.get("count", "")), seen_number(request, "seen")
            )
            messages.success(
                request, f"The items now take {quota_in_words(total, study.overlap, study.stop_early)}."
            )
        case "items" | "grow":
            count = whole_number(form.get("count", "")) if action == "items" else None
            added = editing.add_items(study, count, seen_number(request, "seen"))
            messages.success(request, f"Added {counted(added, 'item')}.")
        case _:
            if not lifecycle.move(study, action, form.get("seen", "")):
                messages.info(request, f"It was already {study.state}, so nothing changed.")
    return redirect("study", name=study.name)


@page_of(Study, see=Role.COLLABORATOR, change=Role.OWNER)
def people_page(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        username = request.POST.get("username", "").strip()
        share(study, username, request.POST.get("role", ""))
        return (
            redirect("home")
            if username == request.user.get_username()
            else redirect("people", name=study.name)
        )
    context = {
        "study": study,
        "members": study.members.select_related("user").order_by("-role", "id"),
        "page": Paginator(study.events.order_by("-id"), EVENTS_TO_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "console/people.html", context)


@page_of(Study, see=Role.OWNER)
def delete_page(request: HttpRequest, study: Study) -> HttpResponse:
    if asking := confirm_deletion(request, study, lifecycle.what_goes(study), "study"):
        return asking
    lifecycle.delete_study(study)
    messages.success(request, f"Deleted {study}. Its dataset is still here.")
    return redirect("home")
