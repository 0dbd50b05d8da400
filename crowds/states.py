"""A publication's state. It changes only here, and moves only under the study's lock.

`state` is what the researcher has asked for, in Turnout or on the crowd's own site. `remote_state` is what
the crowd last said. Each sync works to bring the second into line with the first.
"""

from typing import NamedTuple

from crowds.models import Publication
from errors import UserError

State = Publication.State


class Move(NamedTuple):
    before: tuple[str, ...]
    after: str


# A move may start where it ends. It then only asks the crowd again, which may have been steered from elsewhere.
MOVES = {
    "draft": Move((State.OPEN,), State.PAUSED),
    "publish": Move((State.OPEN, State.PAUSED, State.STOPPED), State.OPEN),
    "pause": Move((State.OPEN, State.PAUSED), State.PAUSED),
    "stop": Move((State.OPEN, State.PAUSED, State.STOPPED), State.STOPPED),
    "delete": Move((State.OPEN, State.PAUSED, State.STOPPED), State.STOPPED),
}


def move(publication: Publication, action: str, seen: str = "") -> bool:
    """Make a move. False if the publication was already there.

    `seen` is the state in which the researcher last saw it, where that is known.
    """
    before, after = MOVES[action]
    publication.refresh_from_db(fields=["state"])
    now = publication.state
    if now not in before:
        raise UserError(f"Cannot {action} {publication}, which is {now}.")
    if seen and now not in (seen, after):
        raise UserError(
            f"Nothing changed: {publication} was {seen} when you opened that page, and is now {now}."
        )
    publication.state = after
    return now != after and bool(Publication.objects.filter(id=publication.id, state=now).update(state=after))


def observe(publication: Publication, remote_state: str) -> None:
    """Note what the crowd has just said."""
    Publication.objects.filter(id=publication.id).exclude(remote_state=remote_state).update(
        remote_state=remote_state
    )
    publication.remote_state = remote_state
