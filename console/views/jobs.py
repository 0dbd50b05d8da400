from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console.access import staff_page
from jobs.models import Job
from jobs.queueing import cancel, is_served, retry


@staff_page
def job_page(request: HttpRequest, number: int) -> HttpResponse:
    job = get_object_or_404(Job, id=number)
    if request.method == "POST":
        (retry if "retry" in request.POST else cancel)(job)
        return redirect("job", number=job.id)
    return render(request, "console/job.html", {"job": job, "unserved": not is_served(job.queue)})
