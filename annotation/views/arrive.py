"""The study's link, which gives each person who starts a private address."""

import hashlib
import re
import secrets
from contextlib import suppress
from urllib.parse import quote

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.crypto import salted_hmac

from annotation.models import Study, Worker
from annotation.studies.states import ENDED
from annotation.views.base import show, worker_page
from annotation.work import leasing, onboarding
from annotation.work.workers import TOKEN_LIFE, admit, read_token, work_path

PUBLIC, PANEL = "link", "panel"
COOKIE = "turnout_worker"


@worker_page
def arrive(request: HttpRequest, link: str) -> HttpResponse:
    study = get_object_or_404(Study, link=link)
    if not study.public_link:
        raise PermissionDenied("This study is open by invitation only.")
    if worker := _returning(request, study):
        return HttpResponseRedirect(work_path(worker), status=303)
    if study.state != Study.State.OPEN:
        return show(
            "end", study, state=study.state, waiting=study.state not in ENDED, link=study.link, arriving=True
        )
    if study.id_parameter:
        return HttpResponseRedirect(work_path(_from_panel(request, study)), status=303)
    if request.method != "POST":
        return show(
            "consent" if study.consent else "instructions",
            study,
            link=study.link,
            arriving=True,
            visit=secrets.token_urlsafe(16),
        )

    # A button pressed twice sends the same visit, and so makes one worker.
    visit = hashlib.sha256((request.POST.get("visit") or secrets.token_urlsafe(16)).encode()).hexdigest()[:24]
    worker = admit(study, PUBLIC, visit, stage=Worker.Stage.INSTRUCTIONS, device=_device(request, study))
    with leasing.turn(study.id, worker.id) as (study, worker):
        onboarding.acknowledge(study, worker, request.POST)
    response = HttpResponseRedirect(work_path(worker), status=303)
    response.set_cookie(
        COOKIE,
        response.url,
        max_age=TOKEN_LIFE,
        path=study.path,
        httponly=True,
        samesite="Lax",
        secure=request.is_secure(),
    )
    return response


def _returning(request: HttpRequest, study: Study) -> Worker | None:
    """The worker whose address this browser has kept, in a cookie or in its storage."""
    for path in filter(None, [request.COOKIES.get(COOKIE), request.POST.get("resume")]):
        with suppress(PermissionDenied, Worker.DoesNotExist):
            _, worker_id, version = read_token(path.strip("/").rpartition("/")[2])
            if not study.id_parameter:
                return study.workers.get(id=worker_id, link_version=version, crowd=PUBLIC)
    return None


def _from_panel(request: HttpRequest, study: Study) -> Worker:
    given = request.GET.get(study.id_parameter, "").strip()
    # A placeholder that the panel failed to fill in would make everyone one worker.
    if not re.fullmatch(r"[\w.@+-]{1,200}", given):
        raise PermissionDenied(
            "This link lacks your id, so you could not be credited. Please open it from your panel."
        )
    exit_url = study.completion_url.replace("{id}", quote(given, safe=""))
    return admit(study, PANEL, given, stage=Worker.Stage.INSTRUCTIONS, exit_url=exit_url)


def _device(request: HttpRequest, study: Study) -> str:
    """Differs from study to study, and cannot be turned back into an address."""
    headers = [request.headers.get(name, "") for name in ("User-Agent", "Accept-Language")]
    return salted_hmac("device", repr([study.id, request.META.get("REMOTE_ADDR"), *headers])).hexdigest()[:16]
