"""Who may open the console."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from mistakes import UserError

View = Callable[..., HttpResponseBase]


def staff_page(view: View) -> View:
    """Also shows a user's mistake as a message on the page that they came from."""

    @login_required
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_staff:
            raise PermissionDenied
        try:
            return view(request, **arguments)
        except UserError as mistake:
            messages.error(request, str(mistake))
            back = request.headers.get("Referer", "") if request.method == "POST" else ""
            return redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else "home")

    return checked
