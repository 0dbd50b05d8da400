from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Remark, Study
from annotation.studies.sharing import Role
from annotation.work.workers import find_workers
from console.access import page_of
from crowds import decisions, wages
from crowds.models import Entry
from crowds.money import from_decimal
from crowds.publishing import status_of
from crowds.review import act
from operations.erasure import erase
from reports.figures.workers import worker_rows
from reports.summaries import stored

WORKERS_TO_A_PAGE = 100
REMARKS_SHOWN = 100


@page_of(Study, see=Role.COLLABORATOR)
def review_page(request: HttpRequest, study: Study) -> HttpResponse:
    quality, job = stored(study, "workers")
    publications, rows = list(study.publications.all()), worker_rows(study, quality or {})
    crowds = [status_of(publication) for publication in publications]
    unknown = Entry.objects.filter(publication__in=publications, action="bonus", state="unknown").exclude(
        remote_id=""
    )
    context = {
        "study": study,
        "job": job,
        "workers": Paginator(rows, WORKERS_TO_A_PAGE).get_page(request.GET.get("page")),
        "flagged": sum(bool(row["flags"]) for row in rows),
        "crowds": crowds,
        "undecided": sum(crowd["submissions"].get("submitted", 0) for crowd in crowds),
        "unpaid_parts": sum(amount for _, amount in wages.unpaid_parts(study)),
        "unknown": unknown.select_related("submission__worker"),
        "remarks": Remark.objects.filter(worker__study=study)
        .select_related("worker", "item")
        .order_by("-id")[:REMARKS_SHOWN],
    }
    if wage := request.GET.get("wage"):
        due = [amount for p in publications for amount in wages.shortfalls(p, from_decimal(wage)).values()]
        context["top_up"] = {"wage": wage, "workers": len(due), "total": sum(due)}
    return render(request, "console/review.html", context)


@page_of(Study, see=Role.COLLABORATOR)
@require_POST
def decide(request: HttpRequest, study: Study) -> HttpResponse:
    form = request.POST
    action, names = form.get("action", ""), form.getlist("worker")
    if action in ("was_paid", "was_not_paid"):
        entry = get_object_or_404(Entry, publication__study=study, key=form.get("entry"))
        decisions.resolve(entry, action == "was_paid")
    elif action == "erase" and names:
        workers = find_workers(study, names)
        if "sure" not in form:
            return render(request, "console/erase.html", {"study": study, "workers": workers})
        for worker in workers:
            erase(worker)
        messages.success(request, f"Erased: {len(workers)}.")
    else:
        changed = act(study, action, names, form.get("amount", ""), form.get("reason", ""))
        messages.success(request, f"Done, for {changed:,}." if changed else "There was nothing to change.")
    return redirect("review", name=study.name)
