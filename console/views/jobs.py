from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from console.access import staff_page
from jobs.models import Job
from jobs.queueing import is_served


@staff_page
def job_page(request: HttpRequest, number: int) -> HttpResponse:
    job = get_object_or_404(Job, id=number)
    unserved = job.state == Job.State.WAITING and not is_served(job.queue)
    return render(request, "console/job.html", {"job": job, "unserved": unserved})
