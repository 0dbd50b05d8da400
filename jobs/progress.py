"""How long work tells its caller, a command or a job, how far it has come."""

from collections.abc import Callable

# Called with the share done, from 0 to 1, and the current step in a few words.
Progress = Callable[[float, str], None]


def silent(share: float, step: str) -> None:
    """For callers that show no progress."""
