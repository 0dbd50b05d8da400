"""The public link: instructions, then a private address for each person who starts."""

import hashlib
import secrets

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404

from annotation.models import Study
from annotation.views.base import show, worker_page
from annotation.workers import admit, work_path


@worker_page
def arrive(request: HttpRequest, link: str) -> HttpResponse:
    study = get_object_or_404(Study, link=link)
    if study.state != Study.State.OPEN:
        return show("end", study, state=study.state)
    if request.method != "POST":
        return show("welcome", study, description=study.description, visit=secrets.token_urlsafe(16))
    # A Start button pressed twice sends the same visit, and so makes one worker.
    visit = request.POST.get("visit") or secrets.token_urlsafe(16)
    worker = admit(study, "link", hashlib.sha256(visit.encode()).hexdigest()[:24])
    return HttpResponseRedirect(work_path(worker), status=303)
