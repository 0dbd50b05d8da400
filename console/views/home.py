from django.db.models import Count, Exists, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.models import Dataset, Study, Vote, Worker
from console.access import staff_page
from jobs.models import Job


@staff_page
def home(request: HttpRequest) -> HttpResponse:
    counted = Vote.objects.filter(study=OuterRef("id"), status=Vote.Status.COUNTED).values("study")
    studies = Study.objects.order_by("-id").annotate(
        vote_count=Subquery(counted.annotate(n=Count("id")).values("n")),
        simulated=Exists(Worker.objects.filter(study=OuterRef("id"), simulated=True)),
    )
    context = {
        "studies": studies,
        "datasets": Dataset.objects.order_by("-id"),
        "jobs": Job.objects.order_by("-id")[:8],
    }
    return render(request, "console/home.html", context)
