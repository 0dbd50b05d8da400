"""What a paid crowd must do. Its own terms stay in its own package."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from crowds.models import Entry, Publication
from errors import UserError
from jobs.current_user import current_user
from jobs.progress import Progress


class Refused(UserError):
    """The crowd answered no, so the call changed nothing."""


class NoReply(UserError):
    """The call may or may not have taken effect."""


class NotYet(UserError):
    """The call was not made, and may succeed later."""


@dataclass(frozen=True)
class Quote:
    """What publishing would put on offer, whether new or revived. `reward` and `fee` are for one place."""

    places: int
    reward: int
    fee: int
    balance: int
    # Such as "100 HITs with 500 assignments".
    summary: str
    notes: list[str] = field(default_factory=list)
    # The places that may be added later, where the study stops early.
    further_places: int = 0

    @property
    def fees(self) -> int:
        return self.places * self.fee

    @property
    def cost(self) -> int:
        return self.places * (self.reward + self.fee)

    @property
    def further_cost(self) -> int:
        return self.further_places * (self.reward + self.fee)


class Option(NamedTuple):
    """Something that `publish` can be told. It becomes a flag of the command and a field of the page."""

    default: int | str
    meaning: str
    choices: tuple[str, ...] = ()


class Crowd(ABC):
    """Methods that call the crowd run outside any transaction. The others run under the study's lock."""

    OPTIONS: dict[str, Option]
    SHORTEST_REJECTION = 0
    CAN_BLOCK = True
    # Whether it hands out work itself, and so must be told of an excluded worker.
    HANDS_OUT_WORK = True
    CAN_OVERTURN = True

    def __init__(self, publication: Publication) -> None:
        self.publication = publication
        self.study = publication.study

    @property
    def moves_money(self) -> bool:
        return True

    def require_right_to_spend(self) -> None:
        """Refuse a researcher who has not been trusted with this install's keys. A command always has been."""
        if self.moves_money and (user := current_user()) and not user.has_perm("crowds.spend"):
            raise UserError(
                f"You have no right to spend on {self.publication.crowd} with this install's account: "
                "a superuser can grant it under People."
            )

    def is_recruiting(self) -> bool:
        """Whether, by its own last word on the study as a whole, it is taking on workers."""
        return False

    @staticmethod
    @abstractmethod
    def endpoint(name: str | None) -> str:
        """What to store for the endpoint that the user named, or for the default."""

    @abstractmethod
    def quote(self) -> Quote:
        """Calls the crowd, and refuses whatever could not be published. Changes nothing."""

    @abstractmethod
    def order(self, most: int, reopen: bool) -> None:
        """Record entries that put the study's free seats on offer, for at most this many places.

        `reopen` means that the researcher has just confirmed a quote. The publication then still has the
        state that it had before.
        """

    def order_draft(self, most: int) -> None:
        """Record entries that create the study at the crowd, unpublished."""
        raise UserError(
            f"{self.publication.crowd} has no drafts: its work is on offer from the moment that it is made."
        )

    @abstractmethod
    def open_places(self) -> int:
        """Places that are ordered, and that no known submission has taken."""

    @abstractmethod
    def halt(self, action: str) -> None:
        """Record entries to pause, to stop, or to stop and delete."""

    @abstractmethod
    def bonus_fee(self, amount: int) -> int: ...

    @abstractmethod
    def fetch(self, progress: Progress, thorough: bool) -> None:
        """Calls the crowd, and stores its submissions. Safe to repeat."""

    @abstractmethod
    def send(self, entry: Entry) -> str:
        """Makes the entry's call once, and returns the id of what it made, if anything."""

    @abstractmethod
    def look_up(self, entries: Sequence[Entry]) -> dict[int, str | None]:
        """Calls the crowd. By entry id: what `send` would have returned, or None where it is safe to send.

        An entry is left out where the crowd's state does not tell.
        """

    @abstractmethod
    def concluded(self, entry: Entry, made: str) -> None:
        """Bring our own records into line with an entry that is now done, has failed or is cancelled."""
