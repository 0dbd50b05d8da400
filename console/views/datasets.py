from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Dataset
from annotation.studies.sharing import Role, datasets_of, studies_of
from console.access import page_of, staff_page
from console.views.deleting import confirm_deletion
from operations.lifecycle import delete_dataset

ITEMS_TO_A_PAGE = 25


@page_of(Dataset)
def dataset_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    return render(
        request,
        "console/dataset.html",
        {"dataset": dataset, "studies": studies_of(request.user).filter(dataset=dataset)},
    )


@page_of(Dataset)
def items_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    items, sought = dataset.items.order_by("id"), request.GET.get("q", "").replace("\0", "").strip()
    if sought:
        texts = ["options__0__text", "options__1__text"] if dataset.kind == Dataset.Kind.PAIRS else ["text"]
        anywhere = Q(
            *((f"{field}__icontains", sought) for field in [*texts, "context__0__1"]), _connector=Q.OR
        )
        items = items.filter(anywhere | Q(key=sought) | Q(thread=sought) | Q(truth=sought))
    page = Paginator(items, ITEMS_TO_A_PAGE).get_page(request.GET.get("page"))
    titles = dict(dataset.threads.filter(key__in=[item.thread for item in page]).values_list("key", "title"))
    rows = [(item, titles.get(item.thread), list(zip("AB", item.options, strict=False))) for item in page]
    return render(
        request, "console/items.html", {"dataset": dataset, "page": page, "rows": rows, "sought": sought}
    )


@staff_page
def datasets_page(request: HttpRequest) -> HttpResponse:
    datasets = datasets_of(request.user).only("name", "kind", "item_count").order_by("-id")
    return render(
        request, "console/datasets.html", {"page": Paginator(datasets, 100).get_page(request.GET.get("page"))}
    )


@page_of(Dataset, see=Role.OWNER)
def delete_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    goes = {"items": dataset.item_count, "model runs": dataset.runs.count()}
    if asking := confirm_deletion(request, dataset, goes, "dataset"):
        return asking
    delete_dataset(dataset)
    return redirect("home")
