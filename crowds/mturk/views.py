"""The page of an ExternalQuestion. It stores nothing: votes come from the crowd's own record, by sync."""

from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from annotation.media.addresses import file_with_key
from annotation.media.serving import send_file
from annotation.models import Page
from annotation.studies.scopes import of_round
from annotation.views.base import worker_page
from annotation.work.items import load_items
from crowds.models import Hit
from crowds.mturk.questions import hit_page, hit_viewer, page_signer, study_for


@worker_page
def hit(request: HttpRequest, token: str) -> HttpResponse:
    page = _page_of(token)
    assignment, submit_to = (request.GET.get(name, "") for name in ("assignmentId", "turkSubmitTo"))
    accepted = assignment not in ("", "ASSIGNMENT_ID_NOT_AVAILABLE") and submit_to.startswith(
        ("http://", "https://")
    )
    return HttpResponse(
        hit_page(
            study_for(page, page.hits.filter(replaced=False).first()),
            page,
            seed=assignment,
            accepted=accepted,
            action=f"{submit_to.rstrip('/')}/mturk/externalSubmit" if accepted else "",
            assignment=assignment,
            opened_by=request.GET.get("workerId", ""),
        )
    )


@require_safe
def hit_file(request: HttpRequest, token: str, visit: str, key: str) -> HttpResponseBase:
    """An image or a sound, for anyone who can open the HIT, while it is on offer or being worked on."""
    page = _page_of(token)
    if not (page.reserved_seats or page.hits.filter(state=Hit.State.LIVE).exists()):
        raise Http404
    name = file_with_key(
        key, hit_viewer(page, visit), of_round(page.study, page.round), load_items(page.item_ids)
    )
    return send_file(request, page.study.dataset, name)


def _page_of(token: str) -> Page:
    try:
        return get_object_or_404(Page.objects.select_related("study"), id=page_signer().unsign(token))
    except signing.BadSignature:
        raise PermissionDenied("This link is incomplete.") from None
