from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.models import Dataset
from console.access import staff_page

ITEMS_TO_A_PAGE = 25


@staff_page
def dataset_page(request: HttpRequest, name: str) -> HttpResponse:
    return render(request, "console/dataset.html", {"dataset": get_object_or_404(Dataset, name=name)})


@staff_page
def items_page(request: HttpRequest, name: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, name=name)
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
