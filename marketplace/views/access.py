"""Who may open a worker's pages. Workers are not Django users, so none can ever be taken for staff."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from errors import UserError
from marketplace import clock
from marketplace.models import Worker

COOKIE = "turnout_worker"
COOKIE_SECONDS = 90 * 24 * 3600

View = Callable[..., HttpResponse]


def signed_in(view: View) -> View:
    """Passes the worker to the view, and shows a user's mistake as a page."""

    @never_cache
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        secret = request.COOKIES.get(COOKIE, "")
        worker = secret.isalnum() and Worker.objects.filter(secret=secret, joined_at__isnull=False).first()
        if not worker:
            return render(request, "marketplace/signed_out.html", status=403)
        clock.catch_up()
        try:
            return view(request, worker, **arguments)
        except UserError as error:
            return render(
                request, "marketplace/closing.html", {"worker": worker, "heading": error}, status=403
            )

    return checked


def sign_in(response: HttpResponse, worker: Worker) -> None:
    response.set_cookie(
        COOKIE,
        worker.secret,
        max_age=COOKIE_SECONDS,
        path=reverse("mturk:browse"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def sign_out(response: HttpResponse) -> None:
    response.delete_cookie(COOKIE, path=reverse("mturk:browse"))


def origin(request: HttpRequest) -> str:
    """With no slash at the end, since tasks append /mturk/externalSubmit to it."""
    return settings.TURNOUT_URL or f"{request.scheme}://{request.get_host()}"
