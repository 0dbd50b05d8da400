from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from annotation.models import Study
from annotation.studies.references import reference_columns
from annotation.studies.sharing import Role, role_in
from console.access import page_of
from reports.exports.card import data_card
from reports.exports.tables import NOT_FOR_VIEWERS, TABLES, export_table
from reports.render.documents import report_file
from reports.summaries import stored
from tabular.writing import FORMATS


@page_of(Study)
def report(request: HttpRequest, study: Study, suffix: str) -> HttpResponse:
    return attachment(
        report_file(stored(study, "report", exact=True)[0], suffix), f"{study.name}-report.{suffix}"
    )


@page_of(Study)
def export(request: HttpRequest, study: Study, table: str, suffix: str) -> HttpResponse:
    if (table, suffix) == ("card", "md"):
        return attachment(data_card(study).encode(), f"{study.name}.card.md")
    return table_file(request, study, table, suffix, "real_ids" in request.GET)


def table_file(request: HttpRequest, study: Study, table: str, suffix: str, real_ids: bool) -> HttpResponse:
    if table not in TABLES or suffix not in FORMATS:
        raise Http404
    is_viewer = role_in(study, request.user) < Role.COLLABORATOR
    if is_viewer and (real_ids or table in NOT_FOR_VIEWERS):
        raise PermissionDenied("Viewers get neither real ids nor the answers to checks.")
    sheet = export_table(study, table, real_ids, reference_columns(study.dataset) if is_viewer else ())
    card = data_card(study, sheet.header) if suffix == "xlsx" else ""
    return attachment(FORMATS[suffix](sheet, card), f"{study.name}-{table}.{suffix}")


def attachment(content: bytes, name: str) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, "application/octet-stream", headers={"Content-Disposition": disposition})
