from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotation.models import Study, Worker
from annotation.rulings import adjudicate
from annotation.workers import admit, work_path
from console.access import staff_page
from reports.card import data_card
from reports.charts import chart_context
from reports.documents import report_file
from reports.exports import TABLES, export_table
from tabular.writing import FORMATS


@staff_page
def report_page(request: HttpRequest, name: str) -> HttpResponse:
    # pandas and SciPy load on first use, so that a process that only serves workers stays small.
    from reports.figures import build_report

    study = get_object_or_404(Study.objects.select_related("dataset"), name=name)
    context = {"study": study, "tables": TABLES, "formats": FORMATS, **chart_context(build_report(study))}
    return render(request, "console/report.html", context)


@staff_page
def download_report(request: HttpRequest, name: str, suffix: str) -> HttpResponse:
    from reports.figures import build_report

    study = get_object_or_404(Study, name=name)
    return _attachment(report_file(build_report(study), suffix), f"{study.name}-report.{suffix}")


@staff_page
def export(request: HttpRequest, name: str, table: str, suffix: str) -> HttpResponse:
    study = get_object_or_404(Study, name=name)
    if (table, suffix) == ("card", "md"):
        return _attachment(data_card(study).encode(), f"{study.name}.card.md")
    if table not in TABLES or suffix not in FORMATS:
        raise Http404
    sheet = export_table(study, table, "real_ids" in request.GET)
    card = data_card(study, sheet.header) if suffix == "xlsx" else ""
    return _attachment(FORMATS[suffix](sheet, card), f"{study.name}-{table}.{suffix}")


@staff_page
@require_POST
def rule(request: HttpRequest, name: str) -> HttpResponse:
    study = get_object_or_404(Study, name=name)
    adjudicate(
        study, request.POST.get("item", ""), request.POST.get("label", ""), request.user.get_username()
    )
    return redirect(reverse("report", args=[study.name]) + "#disputed")


@staff_page
@require_POST
def vote_as_expert(request: HttpRequest, name: str) -> HttpResponse:
    study = get_object_or_404(Study, name=name)
    return redirect(work_path(admit(study, Worker.EXPERTS, request.user.get_username())))


def _attachment(content: bytes, name: str) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, "application/octet-stream", headers={"Content-Disposition": disposition})
