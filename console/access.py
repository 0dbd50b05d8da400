"""Who may open which page. What a researcher has no part in does not exist for them."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from annotation.models import Dataset, Study
from annotation.sql import read_integer
from annotation.studies.sharing import Role, datasets_of, role_in
from console.once import once
from errors import UserError
from jobs.current_user import as_user
from jobs.models import Job
from modeling.runs import runs_of

View = Callable[..., HttpResponseBase]
Subject = TypeVar("Subject", Study, Dataset)


def staff_page(view: View) -> View:
    """For staff only. A repeated form takes effect once, and a mistake shows on the page that it came from."""

    @never_cache
    @login_required
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_staff:
            raise PermissionDenied
        try:
            with as_user(request.user.pk):
                return once(request, lambda: view(request, **arguments))
        except UserError as error:
            messages.error(request, str(error))
            back = request.headers.get("Referer", "") if request.method == "POST" else ""
            return redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else "home")

    return checked


def superuser_page(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied("Only a superuser can open this.")
        return view(request, **arguments)

    return staff_page(checked)


def page_of(
    kind: type[Subject], see: int = Role.VIEWER, change: int = Role.COLLABORATOR
) -> Callable[[View], View]:
    """For a view whose address has a `name`. It gets that study or dataset, and templates get `request.role`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, name: str, **arguments: Any) -> HttpResponseBase:
            needed = see if request.method in ("GET", "HEAD") else max(see, change)
            subject, role = permitted(kind, name, request.user, needed)
            request.role = role  # type: ignore[attr-defined]
            return view(request, subject, **arguments)

        return staff_page(checked)

    return decorate


def permitted(kind: type[Subject], name: str, user: Any, needed: int) -> tuple[Subject, int]:
    subject = kind.objects.filter(name=name.replace("\0", "")).first()
    if not subject or not (role := role_in(subject, user)):
        raise Http404(f"There is no {kind.__name__.lower()} named {name!r}.")
    if role < needed:
        raise PermissionDenied(f"This needs the role of {Role(needed).label.lower()} in {name}.")
    return subject, role


def jobs_of(user: Any) -> QuerySet[Job]:
    if user.is_superuser:
        return Job.objects.all()
    return Job.objects.filter(Q(owner=user) | Q(run__in=runs_of(user).filter(dataset__in=datasets_of(user))))


def own_job(user: Any, number: int) -> Job:
    """One that the user may cancel or retry."""
    job = get_object_or_404(jobs_of(user), id=number)
    if not user.is_superuser and job.owner_id != user.id:
        raise PermissionDenied("Only whoever started a job can cancel it or try it again.")
    return job


def seen_number(request: HttpRequest, name: str) -> int | None:
    """A number that a form carries to say what its page showed. None where it does not say."""
    return read_integer(request.POST.get(name, ""))
