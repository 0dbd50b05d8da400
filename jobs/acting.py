"""On whose behalf the present work is done. A page, an API call or a job sets it; a command does not."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_user_id: ContextVar[int | None] = ContextVar("user_id", default=None)


def acting_user_id() -> int | None:
    return _user_id.get()


@contextmanager
def acting_as(user_id: int | None) -> Iterator[None]:
    before = _user_id.set(user_id)
    try:
        yield
    finally:
        _user_id.reset(before)
