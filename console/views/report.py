from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotation.models import Study, Worker
from annotation.workers import admit, work_path
from console.access import staff_page

LABELS_SHOWN = 20


@staff_page
def report_page(request: HttpRequest, name: str) -> HttpResponse:
    # pandas and SciPy load on first use, so that a process that only serves workers stays small.
    from reports.exports import labels_table
    from reports.figures import build_report

    study = get_object_or_404(Study.objects.select_related("dataset"), name=name)
    labels = labels_table(study).query("votes > 0")
    disputed = labels.loc[(labels["agreeing"] / labels["votes"]).nsmallest(LABELS_SHOWN).index]
    context = {
        "study": study,
        "report": build_report(study),
        "disputed": disputed.fillna("").to_dict("records"),
    }
    return render(request, "console/report.html", context)


@staff_page
def export(request: HttpRequest, name: str, table: str) -> HttpResponse:
    from reports.exports import TABLES
    from tabular.writing import as_csv

    study = get_object_or_404(Study, name=name)
    if table not in TABLES:
        raise Http404
    response = HttpResponse(as_csv(TABLES[table](study)), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{study.name}-{table}.csv") or ""
    return response


@staff_page
@require_POST
def vote_as_expert(request: HttpRequest, name: str) -> HttpResponse:
    study = get_object_or_404(Study, name=name)
    return redirect(work_path(admit(study, Worker.EXPERTS, request.user.get_username())))
