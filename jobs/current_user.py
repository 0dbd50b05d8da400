"""On whose behalf the present work is done. A page, an API call or a job sets it; a command does not."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.contrib.auth.models import User

_user_id: ContextVar[int | None] = ContextVar("user_id", default=None)


def current_user_id() -> int | None:
    """The id of the researcher for whom this work is done, or None on the command line."""
    return _user_id.get()


def current_user() -> "User | None":
    """The researcher for whom this work is done, or None on the command line."""
    from django.contrib.auth.models import User  # Models use this module as they load.

    return User.objects.filter(id=current_user_id() or 0).first()


def current_user_name() -> str:
    """Who to record as having done this."""
    return str(current_user() or "the command line")


@contextmanager
def as_user(user_id: int | None) -> Iterator[None]:
    """Do the enclosed work on behalf of this researcher."""
    before = _user_id.set(user_id)
    try:
        yield
    finally:
        _user_id.reset(before)
