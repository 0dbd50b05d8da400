"""The page of an ExternalQuestion. It stores nothing: votes come from the crowd's own record, by sync."""

from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotation.models import Page
from annotation.views.base import worker_page
from crowds.mturk.questions import hit_page, page_signer


@worker_page
def hit(request: HttpRequest, token: str) -> HttpResponse:
    try:
        page = get_object_or_404(Page.objects.select_related("study"), id=page_signer().unsign(token))
    except signing.BadSignature:
        raise PermissionDenied("This link is incomplete.") from None
    assignment, submit_to = (request.GET.get(name, "") for name in ("assignmentId", "turkSubmitTo"))
    accepted = assignment not in ("", "ASSIGNMENT_ID_NOT_AVAILABLE") and submit_to.startswith(
        ("http://", "https://")
    )
    return HttpResponse(
        hit_page(
            page.study,
            page,
            seed=assignment,
            accepted=accepted,
            action=f"{submit_to.rstrip('/')}/mturk/externalSubmit" if accepted else "",
            assignment=assignment,
            opened_by=request.GET.get("workerId", ""),
        )
    )
