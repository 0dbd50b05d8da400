from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console.access import jobs_of, own_job, staff_page
from console.views.downloads import attachment
from jobs.models import Job
from jobs.queueing import cancel, is_served, retry
from reports.render.result_tables import FORMATS


@staff_page
def job_page(request: HttpRequest, number: int) -> HttpResponse:
    job = get_object_or_404(jobs_of(request.user), id=number)
    if request.method == "POST":
        (retry if "retry" in request.POST else cancel)(own_job(request.user, number))
        return redirect("job", number=job.id)
    if "tables" in request.GET:
        return _tables_file(job, request.GET["tables"])
    if job.result and job.result.get("next") and not job.result.get("notes"):
        return redirect(job.result["next"])
    return render(request, "console/job.html", {"job": job, "unserved": not is_served(job.queue)})


def _tables_file(job: Job, suffix: str) -> HttpResponse:
    tables = (job.result or {}).get("tables")
    if not tables or suffix not in FORMATS:
        raise Http404("This job has no such tables.")
    return attachment(FORMATS[suffix](tables).encode(), f"tables-{job.id}.{suffix}")
