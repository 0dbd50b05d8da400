"""Who gets a page's seats, as pure functions. `seats` reads their input and stores their result."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.models import Page, Vote

COUNTED, LATE, EXCLUDED, EXPERT = (
    str(Vote.Status[name]) for name in ("COUNTED", "LATE", "EXCLUDED", "EXPERT")
)
WORK = str(Page.Purpose.WORK)


class Claim(NamedTuple):
    """An assignment that is leased or submitted."""

    id: int
    seated: bool
    withdrawn: str
    excluded: bool
    is_expert: bool
    # That of its votes. A lease has none.
    status: str | None


class FileVote(NamedTuple):
    id: int
    status: str
    excluded: bool


class Allotment(NamedTuple):
    """A page's free seats, and what must change, as (the new value, the id of an assignment or a vote)."""

    free: int
    seated: list[tuple[bool, int]]
    statuses: list[tuple[str, int]]
    file_statuses: list[tuple[str, int]]


def vote_status(purpose: str, seated: bool, excluded: bool, is_expert: bool, withdrawn: str = "") -> str:
    """The status of the votes of one submitted page."""
    if purpose != WORK:
        return str(purpose)
    if excluded:
        return EXCLUDED
    if is_expert:
        return EXPERT
    return str(withdrawn) or (COUNTED if seated else LATE)


def allot(
    purpose: str,
    room: int,
    claims: Sequence[Claim],
    file_votes: Sequence[Sequence[FileVote]],
    files_all_count: bool,
) -> Allotment:
    """Share out `room` seats: to those who have one, then to late pages, then to late votes from files.

    `file_votes` has a list for each item. A worker answers a whole page, so the fullest item decides.
    """
    eligible = [claim for claim in claims if not (claim.withdrawn or claim.excluded or claim.is_expert)]
    holders = [claim.id for claim in eligible if claim.seated and claim.status]
    leases = [claim.id for claim in eligible if claim.seated and not claim.status]
    holders += leases[: max(room - len(holders), 0)]

    def counted_from_files(statuses: Sequence[str]) -> list[list[int]]:
        most = None if files_all_count else max(room - len(holders), 0)
        return [
            [vote.id for status in statuses for vote in votes if vote.status == status and not vote.excluded][
                :most
            ]
            for votes in file_votes
        ]

    def left(counted: list[list[int]]) -> int:
        return max(room - len(holders) - max(map(len, counted), default=0), 0)

    counted = counted_from_files([COUNTED])
    if purpose == WORK:
        holders += [claim.id for claim in eligible if claim.status and not claim.seated][: left(counted)]
    # Where every vote from a file counts, a late one was late where it came from.
    if not files_all_count:
        counted = counted_from_files([COUNTED, LATE])

    found, holding = Allotment(left(counted), [], [], []), set(holders)
    for claim in claims:
        seated = claim.id in holding
        if seated != claim.seated:
            found.seated.append((seated, claim.id))
        status = vote_status(purpose, seated, claim.excluded, claim.is_expert, claim.withdrawn)
        if claim.status not in (None, status):
            found.statuses.append((status, claim.id))
    for votes, ids in zip(file_votes, map(set, counted), strict=True):
        for vote in votes:
            status = (
                COUNTED if vote.id in ids else EXCLUDED if vote.excluded and vote.status == COUNTED else LATE
            )
            if status != vote.status:
                found.file_statuses.append((status, vote.id))
    return found
