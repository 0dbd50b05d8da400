"""A study's state. It changes only here; `operations.lifecycle` keeps the paid crowds in step."""

from typing import NamedTuple

from annotation.models import Study
from annotation.studies import audit
from annotation.studies.media_fitting import require_files
from errors import UserError

State = Study.State


class Move(NamedTuple):
    before: tuple[str, ...]
    after: str
    logged_as: str


MOVES = {
    "launch": Move((State.DRAFT,), State.OPEN, "Launched it"),
    "pause": Move((State.OPEN,), State.PAUSED, "Paused it"),
    "resume": Move((State.PAUSED, State.CLOSED), State.OPEN, "Resumed it"),
    "close": Move((State.OPEN, State.PAUSED), State.CLOSED, "Closed it"),
    "archive": Move((State.CLOSED,), State.ARCHIVED, "Archived it"),
    "restore": Move((State.ARCHIVED,), State.CLOSED, "Restored it"),
}
# It does not grow, and takes a page only while that page's lease is still running.
ENDED = (State.CLOSED, State.ARCHIVED)


def move(study: Study, action: str, seen: str = "") -> bool:
    """Make a move, under the study's lock. False if the study was already there.

    `seen` is the state in which the researcher last saw it, where that is known.
    """
    if action not in MOVES:
        raise UserError(f"The action must be one of {', '.join(MOVES)}.")
    before, after, logged_as = MOVES[action]
    if study.state == after:
        return False
    if study.state not in before:
        raise UserError(f"Cannot {action} {study}, which is {study.state}.")
    if seen not in ("", study.state):
        raise UserError(
            f"Nothing changed: {study} was {seen} when you opened that page, and is now {study.state}."
        )
    if after == State.OPEN:
        require_files(study)
    Study.objects.filter(id=study.id, state=study.state).update(state=after)
    study.state = after
    audit.record(study, logged_as)
    return True


def begin_round(study: Study, paused: bool) -> None:
    """Put the study in the state of the round that begins, under its lock. The round's line in the log says so."""
    require_launched(study)
    study.state = State.PAUSED if paused else State.OPEN
    Study.objects.filter(id=study.id).update(state=study.state)


def require_launched(study: Study) -> None:
    """Refuse a new round to a draft, and to a study that is archived."""
    if study.state == State.DRAFT:
        raise UserError(f"{study} is still a draft: change its settings, or launch its first round.")
    if study.state == State.ARCHIVED:
        raise UserError(f"{study} is archived: restore it first.")


def require_not_ended(study: Study) -> None:
    if study.state in ENDED:
        raise UserError(f"{study} is {study.state}, so it takes no more work: resume it first.")
