from collections.abc import Collection

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from annotation.models import Study
from annotation.sql import read_integer
from annotation.studies.references import reference_columns
from annotation.studies.sharing import Role, role_in
from console.access import page_of
from console.uploading.wording import problem_of
from errors import UserError
from reports.exports.bio import bio_file
from reports.exports.card import data_card
from reports.exports.tables import NOT_FOR_VIEWERS, TABLES, export_table
from reports.render.documents import report_file
from reports.summaries import stored
from tabular.spans.bio import SUFFIXES
from tabular.writing import FORMATS


@page_of(Study)
def report(request: HttpRequest, study: Study, suffix: str) -> HttpResponse:
    figures, _ = stored(study, "report", exact=True, rounds=request.GET.get("round"))
    return attachment(report_file(figures, suffix), f"{study.name}-report.{suffix}")


@page_of(Study)
def export(request: HttpRequest, study: Study, table: str, suffix: str) -> HttpResponse:
    if (table, suffix) == ("card", "md"):
        return attachment(data_card(study, round=_round(request)).encode(), f"{study.name}.card.md")
    if suffix in SUFFIXES:
        return _bio(request, study, table, suffix)
    return table_file(request, study, table, suffix, "real_ids" in request.GET)


def _bio(request: HttpRequest, study: Study, table: str, suffix: str) -> HttpResponse:
    """Spans as BIO. If that cannot hold them all, a page first says what would be lost."""
    real_ids = "real_ids" in request.GET
    try:
        bio = bio_file(
            study,
            table,
            request.GET.get("question", ""),
            real_ids,
            _withheld(request, study, table, real_ids),
            _round(request),
        )
    except UserError as error:
        return render(request, "console/bio.html", {"study": study, "problem": problem_of(error)}, status=400)
    if bio.lost and "anyway" not in request.GET:
        context = {"study": study, "table": table, "notes": bio.notes()}
        return render(request, "console/bio.html", context)
    return attachment(bio.content, f"{study.name}-{table}.{suffix}")


def _withheld(request: HttpRequest, study: Study, table: str, real_ids: bool) -> Collection[str]:
    """The items' columns that the user does not get. What they may not have at all is refused."""
    if role_in(study, request.user) >= Role.COLLABORATOR:
        return ()
    if real_ids or table in NOT_FOR_VIEWERS:
        raise PermissionDenied("Viewers get neither real ids nor the answers to checks.")
    return reference_columns(study.dataset)


def table_file(request: HttpRequest, study: Study, table: str, suffix: str, real_ids: bool) -> HttpResponse:
    if table not in TABLES or suffix not in FORMATS:
        raise Http404
    number = _round(request)
    sheet = export_table(study, table, real_ids, _withheld(request, study, table, real_ids), number)
    card = data_card(study, sheet.header, number) if suffix == "xlsx" else ""
    name = f"{study.name}-round-{number}" if number else study.name
    return attachment(FORMATS[suffix](sheet, card), f"{name}-{table}.{suffix}")


def _round(request: HttpRequest) -> int | None:
    """The one round that the address asks for."""
    given = request.GET.get("round", "")
    if given and read_integer(given) is None:
        raise UserError("A round is named by its number.")
    return read_integer(given)


def attachment(content: bytes, name: str) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, "application/octet-stream", headers={"Content-Disposition": disposition})
