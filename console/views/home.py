from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.models import Study
from annotation.studies.sharing import datasets_of, studies_of
from console.access import jobs_of, staff_page
from crowds.models import Entry
from reports import summaries
from reports.figures.quotas import items_by_quota

STUDIES_TO_A_PAGE, DATASETS_SHOWN, JOBS_SHOWN = 24, 12, 6
MOST_WORDS = 20
HOUSEKEEPING = ("sync", "summarise", "explain", "cell")


@staff_page
def home(request: HttpRequest) -> HttpResponse:
    studies, archived = studies_of(request.user), "archived" in request.GET
    datasets, sought = datasets_of(request.user), request.GET.get("q", "").replace("\0", "").strip()
    if sought:
        listed = _matching(studies, sought, "name", "title", "description", "dataset__name")
        datasets = _matching(datasets, sought, "name")
    else:
        listed = (studies.filter if archived else studies.exclude)(state=Study.State.ARCHIVED)
    page = Paginator(listed.order_by("-id").values_list("id", flat=True), STUDIES_TO_A_PAGE).get_page(
        request.GET.get("page")
    )
    shown, stale = summaries.up_to_date(Study.objects.filter(id__in=list(page)).order_by("-id"))
    payments = Entry.objects.filter(
        publication__study__in=shown, action__in=Entry.PAYMENTS, state=Entry.State.DONE
    )
    spent = dict(payments.values_list("publication__study").annotate(total=Sum(F("amount") + F("fee"))))
    jobs = jobs_of(request.user).exclude(kind__in=HOUSEKEEPING).only("title", "state")
    context = {
        "page": page,
        "rows": [(study, *_votes(study), spent.get(study.id, 0)) for study in shown],
        "stale": stale,
        "archived": archived,
        "sought": sought,
        "has_archive": studies.filter(state=Study.State.ARCHIVED).exists(),
        "datasets": datasets.only("name", "kind", "item_count", "media_folder").order_by("-id")[
            :DATASETS_SHOWN
        ],
        "jobs": jobs.order_by("-id")[:JOBS_SHOWN],
    }
    return render(request, "console/home.html", context)


def _matching(rows: QuerySet[Any], sought: str, *fields: str) -> QuerySet[Any]:
    """The rows that have each of the words in one of these fields."""
    for word in sought.split()[:MOST_WORDS]:
        rows = rows.filter(Q(*((f"{field}__icontains", word) for field in fields), _connector=Q.OR))
    return rows


def _votes(study: Study) -> tuple[int, int]:
    """The counted votes, and those wanted. Files may give an item more votes than most have."""
    votes = summaries.votes_now(study)
    return votes, max(votes, sum(quota * items for quota, items in items_by_quota(study).items()))
