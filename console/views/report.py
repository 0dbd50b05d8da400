from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.models import Study, Worker
from annotation.studies.rulings import adjudicate
from annotation.studies.sharing import Role, role_in
from annotation.work.workers import admit, work_path
from console.access import page_of
from jobs.queueing import is_served
from reports.exports.tables import NOT_FOR_VIEWERS, TABLES
from reports.render.charts import chart_context
from reports.summaries import stored
from tabular.writing import FORMATS


@page_of(Study)
def report_page(request: HttpRequest, study: Study) -> HttpResponse:
    report, job = stored(study, "report")
    can_rule = role_in(study, request.user) >= Role.COLLABORATOR
    context = {
        "study": study,
        "job": job,
        "unserved": job and not is_served(job.queue),
        "can_rule": can_rule,
        "tables": {name: about for name, about in TABLES.items() if can_rule or name not in NOT_FOR_VIEWERS},
        "experts": study.workers.filter(crowd=Worker.EXPERTS, simulated=False, erased=False)
        if can_rule and report and any(rater["kind"] == "expert" for rater in report["raters"])
        else [],
        "formats": FORMATS,
    }
    return render(request, "console/report.html", context | (chart_context(report) if report else {}))


@page_of(Study)
@require_POST
def rule(request: HttpRequest, study: Study) -> HttpResponse:
    form = request.POST
    adjudicate(
        study, form.get("item", ""), form.get("label", ""), request.user.get_username(), form.get("seen")
    )
    return redirect(reverse("report", args=[study.name]) + "#disputed")


@page_of(Study)
@require_POST
def vote_as_expert(request: HttpRequest, study: Study) -> HttpResponse:
    return redirect(work_path(admit(study, Worker.EXPERTS, request.user.get_username())))
