from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Study
from annotation.work.invitations import invite, revoke
from annotation.work.workers import find_workers, work_path
from console.access import page_of, seen_number


@page_of(Study)
@require_POST
def invitations(request: HttpRequest, study: Study) -> HttpResponse:
    if pseudonym := request.POST.get("revoke"):
        revoke(study, find_workers(study, [pseudonym]), seen_number(request, f"version-{pseudonym}"))
        messages.success(request, "That link no longer works. Invite the same name again for a new one.")
        return redirect("crowds", name=study.name)
    links = [(w.outside_id, work_path(w)) for w in invite(study, request.POST.get("names", "").splitlines())]
    return render(request, "console/invitations.html", {"study": study, "links": links})
