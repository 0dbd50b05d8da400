from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console.access import jobs_of, own_job, staff_page
from jobs.queueing import cancel, is_served, retry


@staff_page
def job_page(request: HttpRequest, number: int) -> HttpResponse:
    job = get_object_or_404(jobs_of(request.user), id=number)
    if request.method == "POST":
        (retry if "retry" in request.POST else cancel)(own_job(request.user, number))
        return redirect("job", number=job.id)
    if job.result and job.result.get("next") and not job.result.get("notes"):
        return redirect(job.result["next"])
    return render(request, "console/job.html", {"job": job, "unserved": not is_served(job.queue)})
