import json
import re

from django.core.paginator import Paginator
from django.db.models import Q, TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast
from django.db.models.lookups import IContains
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.datasets.recipe import recipe_of
from annotation.media.addresses import file_of
from annotation.models import Dataset, Item
from annotation.questions.compare import SIDES
from annotation.studies.references import reference_columns
from annotation.studies.sharing import Role, datasets_of, studies_of
from console.access import page_of, staff_page
from console.views.deleting import confirm_deletion
from operations.lifecycle import delete_dataset

ITEMS_TO_A_PAGE, FIELDS_IN_SIGHT, MOST_COLUMNS_SEARCHED = 25, 6, 200
# Its column, its text, whether it is the one that is known to have won, and its image or sound.
Field = tuple[str, str, bool, dict[str, str] | None]


@page_of(Dataset)
def dataset_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    recipe = recipe_of(dataset)
    context = {
        "dataset": dataset,
        "studies": studies_of(request.user).filter(dataset=dataset),
        "command": recipe and recipe.command(),
    }
    return render(request, "console/dataset.html", context)


@page_of(Dataset)
def items_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    items, sought = dataset.items.order_by("id"), request.GET.get("q", "").replace("\0", "").strip()
    is_viewer = request.role < Role.COLLABORATOR  # type: ignore[attr-defined]
    withheld = reference_columns(dataset) if is_viewer else set()
    if sought:
        exactly = Q(key=sought) | Q(thread=sought) | Q(truth=sought)
        items = items.filter(_holding(sought, dataset, withheld) | exactly)
    page = Paginator(items, ITEMS_TO_A_PAGE).get_page(request.GET.get("page"))
    titles = dict(dataset.threads.filter(key__in=[item.thread for item in page]).values_list("key", "title"))
    rows = [(item, titles.get(item.thread), *_fields_of(item, dataset, withheld)) for item in page]
    return render(
        request, "console/items.html", {"dataset": dataset, "page": page, "rows": rows, "sought": sought}
    )


def _holding(words: str, dataset: Dataset, withheld: set[str]) -> Q:
    """Items with these words in any field that is not withheld."""
    # A database takes a name that is a number for a place in a list, trips on quotes, and limits a query's depth.
    names = [
        name
        for name in dataset.columns.names[:MOST_COLUMNS_SEARCHED]
        if name not in withheld and not re.search(r'^[-+]?[\d_]+$|["\\]', name)
    ]
    if names != dataset.columns.names and not withheld:
        whole = Cast("fields", TextField())
        spellings = {json.dumps(words, ensure_ascii=escaped)[1:-1] for escaped in (True, False)}
        return Q(*(IContains(whole, spelling) for spelling in spellings), _connector=Q.OR)
    cells = (Cast(KeyTextTransform(name, "fields"), TextField()) for name in names)
    return Q(*(IContains(cell, words) for cell in cells), _connector=Q.OR)


def _fields_of(item: Item, dataset: Dataset, withheld: set[str]) -> tuple[list[Field], list[Field]]:
    """An item's first fields, and the rest."""
    columns = dataset.columns
    winner = dict(zip(SIDES, columns.pair, strict=False)).get(item.truth)
    names = [*dict(columns.context), columns.text, columns.other, *columns.media, *columns.names]
    fields = [
        (name, item.fields[name], name == winner, file_of(dataset, item, name))
        for name in dict.fromkeys(names)
        if name in item.fields and name not in withheld
    ]
    return fields[:FIELDS_IN_SIGHT], fields[FIELDS_IN_SIGHT:]


@staff_page
def datasets_page(request: HttpRequest) -> HttpResponse:
    datasets = datasets_of(request.user).only("name", "kind", "item_count", "media_folder").order_by("-id")
    return render(
        request, "console/datasets.html", {"page": Paginator(datasets, 100).get_page(request.GET.get("page"))}
    )


@page_of(Dataset, see=Role.OWNER)
def delete_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    goes = {"item": dataset.item_count, "model run": dataset.runs.count()}
    if asking := confirm_deletion(request, dataset, goes, "dataset"):
        return asking
    delete_dataset(dataset)
    return redirect("home")
