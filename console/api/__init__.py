"""The JSON API. A token acts as its user, with that user's roles."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from console.accounts import token_holder
from console.api import datasets, jobs, rounds, runs, studies
from errors import UserError
from jobs.current_user import as_user
from tabular.reading import Unmatched

MAX_BODY_BYTES = 100 * 10**6


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Any:
        if user := token_holder(token):
            request.user = user
            if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BODY_BYTES:
                raise UserError(f"A request can be at most {MAX_BODY_BYTES:,} bytes.")
            # Django's own limit is one for strangers, and too small for a dataset.
            vars(request).setdefault("_body", request.read())
        return user


def as_its_user(operation: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(operation)
    def run(request: HttpRequest, **arguments: Any) -> Any:
        with as_user(request.user.pk):
            return operation(request, **arguments)

    return run


# The interactive docs page would load its scripts from elsewhere.
api = NinjaAPI(title="Turnout", version="1", auth=Token(), docs_url=None, urls_namespace="api")
api.add_decorator(as_its_user)
for part in (datasets, studies, rounds, runs, jobs):
    api.add_router("", part.router)


def refusal(status: int, explain: Callable[[Any], str]) -> Callable[[HttpRequest, Any], HttpResponse]:
    return lambda request, error: api.create_response(request, {"error": explain(error)}, status=status)


def invalid(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors[:10])


def unmatched(request: HttpRequest, error: Any) -> HttpResponse:
    """Ask what some labels stand for. The reply's `match` is the field to fill in and send back."""
    advice = 'in `match`, give each one of `choices`, or "" to leave it out, or itself to count it as wrong'
    asked = {"match": dict.fromkeys(error.labels), "choices": list(error.choices)}
    return api.create_response(request, {"error": f"{error.problem}: {advice}.", **asked}, status=400)


api.add_exception_handler(Unmatched, unmatched)
api.add_exception_handler(UserError, refusal(400, str))
api.add_exception_handler(
    AuthenticationError, refusal(401, lambda _: "Send a token, as Authorization: Bearer TOKEN.")
)
api.add_exception_handler(PermissionDenied, refusal(403, str))
api.add_exception_handler(Http404, refusal(404, lambda error: str(error) or "There is no such thing."))
api.add_exception_handler(ValidationError, refusal(422, invalid))
api.add_exception_handler(HttpError, refusal(400, str))
