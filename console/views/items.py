"""The table of a study's items, and each item's page. Their modules load polars, so each view imports its own."""

from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.adjudication.discussion import MAX_LENGTH, add_comment, comments_on, delete_comment
from annotation.media.addresses import file_of
from annotation.models import Item, Study
from annotation.sql import read_integer
from annotation.studies.references import reference_columns
from annotation.studies.sharing import Role
from annotation.work.display import thread_of
from console.access import page_of
from console.experts import curtain
from console.views.downloads import attachment
from errors import UserError
from reports.exports.tables import Reader
from reports.items.filtering import chosen_ids
from reports.items.query import Query, read_query
from tabular.writing import FORMATS

if TYPE_CHECKING:
    from reports.items.table import Table

ITEMS_TO_A_PAGE = 50


@page_of(Study)
def table_page(request: HttpRequest, study: Study) -> HttpResponse:
    from reports.items.controls import controls
    from reports.items.rows import rows_shown, sources_in_sight
    from reports.items.selecting import Selection

    if detour := curtain(request, study) or _tidied(request):
        return detour
    context: dict[str, Any] = {"study": study, "rounds": list(study.rounds.all()), "formats": FORMATS}
    try:
        query = read_query(request.GET)
        table = _table(request, study, query)
        context |= _state(table) | {"query": query, "filters": _without_page(request.GET)}
        if table.is_ready:
            context |= controls(table, query, request.GET)
            context["is_simulated"] = study.workers.filter(simulated=True, erased=False).exists()
            selection, sources = Selection(table, query), sources_in_sight(table, query)
            page = Paginator(range(len(selection.rows)), ITEMS_TO_A_PAGE).get_page(request.GET.get("page"))
            rows = selection.rows.slice((page.number - 1) * ITEMS_TO_A_PAGE, ITEMS_TO_A_PAGE)
            context |= {"page": page, "sources": sources, "rows": rows_shown(selection, rows, sources)}
    except UserError as error:
        return render(request, "items/table.html", context | {"problem": error}, status=400)
    return render(request, "items/table.html", context)


def _tidied(request: HttpRequest) -> HttpResponse | None:
    """Leads to the address without a form's empty fields, and with its `by` and `is` as one filter."""
    address = QueryDict(mutable=True)
    for name, values in request.GET.lists():
        if name not in ("by", "is") and any(map(str.strip, values)):
            address.setlist(name, [value.strip() for value in values if value.strip()])
    if "." in request.GET.get("by", "") and (value := request.GET.get("is", "").strip()):
        address.appendlist(request.GET["by"], value)
    return redirect(_with(request.path, address.urlencode())) if address != request.GET else None


@page_of(Study)
def export(request: HttpRequest, study: Study, suffix: str) -> HttpResponse:
    """The rows of the labels export that the filters match."""
    from annotation.adjudication.final import round_alone
    from reports.exports.card import data_card
    from reports.exports.labels import labels_table

    if suffix not in FORMATS:
        raise Http404
    number, ids = read_query(request.GET).round, chosen_ids(study, request.GET, _role(request))
    if not (number or study.rounds.filter(in_final_labels=True).exists()):
        number = study.round
    view = round_alone(study, number) if number else study
    withheld = reference_columns(study.dataset) if _role(request) < Role.COLLABORATOR else ()
    sheet = labels_table(view, Reader("pseudonym", withheld), ids)
    card = data_card(study, sheet.header, number) if suffix == "xlsx" else ""
    return attachment(FORMATS[suffix](sheet, card), f"{study.name}-items.{suffix}")


@page_of(Study)
def item_page(request: HttpRequest, study: Study, item: int) -> HttpResponse:
    return curtain(request, study) or _item_page(request, study, _item(study, item))


def _item_page(request: HttpRequest, study: Study, item: Item, **more: Any) -> HttpResponse:
    from reports.items.history import History
    from reports.items.wording import seen_fields

    query = read_query(request.GET)
    table = _table(request, study, query)
    history = History(table, item)
    view = next(iter(history.views.values()), study)
    fields = seen_fields(view, item, table.withheld, as_page=True)
    rest = [name for name in table.columns if name in item.fields and name not in [f.column for f in fields]]
    context = {
        "study": study,
        "item": item,
        "view": view,
        "thread": thread_of(view, item),
        "fields": fields,
        "other_fields": [
            (name, item.fields[name], False, file_of(study.dataset, item, name)) for name in rest
        ],
        "history": history,
        "comments": [
            (comment, comment.worker and table.name_of(comment.worker))
            for comment in comments_on(study, item)
        ],
        "longest_comment": MAX_LENGTH,
        "query": query,
        "filters": _without_page(request.GET),
    }
    return render(
        request, "items/item.html", context | _state(table) | _neighbours(table, query, item) | more
    )


def _neighbours(table: "Table", query: Query, item: Item) -> dict[str, int]:
    """The item's place among those that the filters match, and the items before and after it."""
    from reports.items.selecting import Selection

    if not table.is_ready:
        return {}
    ids = table.ids.gather(Selection(table, query).rows)
    if (place := ids.index_of(item.id)) is None:
        return {}
    return {
        "place": place + 1,
        "count": len(ids),
        "table_page": place // ITEMS_TO_A_PAGE + 1,
        "before": ids[place - 1] if place else 0,
        "after": ids[place + 1] if place + 1 < len(ids) else 0,
    }


@page_of(Study)
@require_POST
def discuss(request: HttpRequest, study: Study, item: int) -> HttpResponse:
    subject, by, text = _item(study, item), request.user.get_username(), request.POST.get("text", "")
    if "delete" in request.POST:
        if not delete_comment(study, read_integer(request.POST["delete"]) or 0, by=by):
            messages.info(request, "Nothing changed: that comment is not yours, or is already deleted.")
    else:
        try:
            add_comment(study, subject, text, by=by)
        except UserError as error:
            return curtain(request, study) or _item_page(request, study, subject, draft=text, problem=error)
    return redirect(
        _with(reverse("study_item", args=[study.name, item]), request.GET.urlencode()) + "#discussion"
    )


def _table(request: HttpRequest, study: Study, query: Query) -> "Table":
    from reports.items.table import Table

    return Table(study, _role(request), query.round)


def _state(table: "Table") -> dict[str, Any]:
    return {"table": table, "can_change": table.role >= Role.COLLABORATOR}


def _item(study: Study, number: int) -> Item:
    return get_object_or_404(Item, id=number, dataset=study.dataset_id)


def _role(request: HttpRequest) -> int:
    return request.role  # type: ignore[attr-defined]


def _without_page(address: QueryDict) -> str:
    address = address.copy()
    address.pop("page", None)
    return address.urlencode()


def _with(path: str, query: str) -> str:
    return f"{path}?{query}" if query else path
