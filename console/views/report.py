from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Study, Worker
from annotation.studies.scopes import within
from annotation.studies.sharing import Role, role_in
from annotation.work.names import known_names
from annotation.work.workers import admit, work_path
from console.access import page_of
from console.experts import curtain
from console.views.systems import breakdown_field, ranking_context
from jobs.queueing import is_served
from modeling.removing import removable
from modeling.runs import runs_in
from reports.exports.tables import NOT_FOR_VIEWERS, TABLES
from reports.figures.rounds import reported_scopes, rounds_key
from reports.render.charts import chart_context
from reports.render.names import with_names
from reports.summaries import stored
from reports.systems.reported import with_breakdown
from tabular.writing import FORMATS

TEXTS_TO_A_PAGE = 50


@page_of(Study)
def report_page(request: HttpRequest, study: Study) -> HttpResponse:
    if warning := curtain(request, study):
        return warning
    if "texts" in request.GET:
        return _texts_page(request, study)
    report, job = stored(study, "report", rounds=request.GET.get("round"))
    role = role_in(study, request.user)
    can_rule = role >= Role.COLLABORATOR
    key = rounds_key(report["shown_rounds"]) if report and study.round > 1 else ""
    context = {
        "study": study,
        "opened": request.GET.get("open"),
        "job": job,
        "unserved": job and not is_served(job.queue),
        "can_rule": can_rule,
        "round_key": key,
        "round_query": f"?round={key}" if key else "",
        "tables": {name: about for name, about in TABLES.items() if can_rule or name not in NOT_FOR_VIEWERS},
        "formats": FORMATS,
        "uploads": study.uploads.defer("rejections", "truths").order_by("id") if can_rule else [],
        "runs": removable(runs_in(study).order_by("id")) if can_rule else [],
    }
    if report:
        # A summary that is being remade may be of a round that has been undone.
        scope = within(study, [min(number, study.round) for number in report["shown_rounds"]])
        context["scope"] = scope
        if by := breakdown_field(request, study, report["votes"]):
            report = with_breakdown(report, scope, by)
        context |= chart_context(with_names(report, known_names(study, role)))
        context |= ranking_context(study, role, key, by, report["votes"])
    return render(request, "console/report.html", context)


def _texts_page(request: HttpRequest, study: Study) -> HttpResponse:
    """All of the written answers to one question, to search."""
    from reports.figures.written import search_answers, with_items

    key = request.GET.get("round", "")
    scopes = {rounds_key(numbers): numbers for numbers in reported_scopes(study)}
    view = within(study, scopes[key]) if key in scopes else study
    question = view.task.by_key.get(request.GET["texts"])
    if not question or not question.is_written() or (key and key not in scopes):
        raise Http404("The study has no such question with written answers.")
    words, untyped = request.GET.get("q", "").strip(), "untyped" in request.GET
    names = known_names(study, role_in(study, request.user))
    found = search_answers(view, question, words, untyped, names)
    page = Paginator(found, TEXTS_TO_A_PAGE).get_page(request.GET.get("page"))
    context = {"study": study, "question": question, "words": words, "untyped": untyped, "page": page}
    rows = with_names(with_items(view, question, list(page)), names)
    return render(request, "report/texts_page.html", context | {"rows": rows, "round_key": key})


@page_of(Study)
@require_POST
def vote_as_expert(request: HttpRequest, study: Study) -> HttpResponse:
    return redirect(work_path(admit(study, Worker.EXPERTS, request.user.get_username())))
