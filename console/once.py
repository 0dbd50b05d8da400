"""Makes a form that is sent twice, by a double click or a reload, take effect once.

Each form carries a random field, from the tag `form_fields`. The same field with the same answers is a repeat.
"""

import hashlib
import time
from collections.abc import Callable
from datetime import timedelta

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone

from console.models import SentForm

FIELD = "once"
REMEMBERED_FOR = timedelta(days=90)
# How long a repeat waits for the first to finish, in tenths of a second.
PATIENCE = 100


class ShownOnce(HttpResponse):
    """A page that holds a new secret. It counts as having taken effect, though it is no redirect."""


def once(request: HttpRequest, view: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    """Call the view, unless this very form has already taken effect. One that was refused may be sent again."""
    if request.method != "POST" or not request.POST.get(FIELD):
        return view()
    digest = _digest(request)
    record = SentForm.objects.filter(digest=digest)
    for _ in range(PATIENCE):
        earlier, is_first = SentForm.objects.get_or_create(digest=digest)
        if is_first:
            break
        if earlier.location:
            messages.info(
                request, "That form was sent more than once. It took effect the first time, and only then."
            )
            return redirect(earlier.location)
        time.sleep(0.1)
    else:
        messages.info(request, "That form is already being dealt with. Look again in a moment.")
        return redirect("home")
    location = ""
    try:
        response = view()
        location = request.path if isinstance(response, ShownOnce) else response.get("Location", "")
        return response
    finally:
        if location:
            record.update(location=location)
            SentForm.objects.filter(at__lt=timezone.now() - REMEMBERED_FOR).delete()
        else:
            record.delete()


def _digest(request: HttpRequest) -> str:
    files = [(name, file.name, _checksum(file)) for name, sent in request.FILES.lists() for file in sent]
    content = request.user.pk, request.path, sorted(request.POST.lists()), files
    return hashlib.sha256(repr(content).encode()).hexdigest()


def _checksum(file: UploadedFile) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()
