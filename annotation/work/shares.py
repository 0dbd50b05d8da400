"""Keeps pages for the members of a team, so that each gets an equal share. Call these under the study's lock.

A share takes no seat. It only keeps the rest of the team off one, until its member has done or skipped the page.
So quotas are the seats' concern alone, a crowd or the public link can take any page that has room, and a seat
that is kept for nobody goes to whichever member comes first.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet

from annotation import sql
from annotation.models import Assignment, Page, Share, Study, Team, Worker
from annotation.work.dealing import Hand, deal

# Of a longer list of names, most usually never come. Its work is shared only if a researcher says so.
USUAL_TEAM = 20
# Dealing holds the study's lock for a time that grows with the team.
LARGEST_TEAM = 200
DELETED_AT_ONCE = 900

DOING = (Assignment.State.LEASED, Assignment.State.SUBMITTED, Assignment.State.IMPORTED)
# A member's id and a page's.
Pair = tuple[int, int]


class Outlook(NamedTuple):
    """The latest round's open work, as the team stands."""

    # By member, the pages that are kept for them and that they have yet to send.
    kept: Counter[int]
    # Pages with room that is kept for nobody, and that some member could take.
    unkept: int
    # Pages that need more people than the team has left for them.
    short: int


def members(study: Study) -> QuerySet[Worker]:
    """The invited people who can be given work."""
    able = study.workers.filter(blocked=False, excluded=False, revoked=False, has_left=False)
    return able.filter(crowd=Worker.INVITED).exclude(stage=Worker.Stage.FAILED_QUIZ).order_by("id")


def is_shared(study: Study) -> bool:
    """Whether its work is shared equally. Otherwise each member gets the next page that has room."""
    chosen = Team.objects.filter(study_id=study.id).values_list("shares_equally", flat=True).first()
    if chosen is None:
        # Those who have dropped out count, or a long list would one day keep pages for people who never came.
        return study.workers.filter(crowd=Worker.INVITED).count() <= USUAL_TEAM
    return chosen and members(study).count() <= LARGEST_TEAM


def share_out(study: Study) -> None:
    """Share the latest round's open work equally among the team. Doing so again changes nothing."""
    team = list(members(study)) if is_shared(study) else []
    stored = {(m, page): (id_, moved) for m, page, id_, moved in _shares(study, "id", "moved")}
    if stored or team:
        moved = [pair for pair, (_, is_moved) in stored.items() if is_moved]
        wanted, sizes = _dealt(study, team, moved) if team else (set(), {})
        gone = [id_ for pair, (id_, _) in stored.items() if pair not in wanted]
        for some in (gone[start : start + DELETED_AT_ONCE] for start in range(0, len(gone), DELETED_AT_ONCE)):
            sql.execute(f"DELETE FROM annotation_share WHERE id IN ({sql.marks(some)})", *some)
        if new := sorted(wanted - stored.keys()):
            sql.insert_rows(Share, ["worker_id", "page_id"], new)
        if gone or new:
            rewind(study)
        for member in (member for member in team if member.share_size != sizes[member.id]):
            Worker.objects.filter(id=member.id).update(share_size=sizes[member.id])
    without = study.workers.exclude(share_size=None).exclude(id__in=[member.id for member in team])
    without.update(share_size=None, cursor=0)


def release(study: Study, worker: Worker) -> None:
    """Pass on whatever is still kept for a member who has come to the study's `max_pages`."""
    if _still_kept(study, worker).exists():
        share_out(study)


def rewind(study: Study) -> None:
    """Have the team meet again the pages that they passed as another's."""
    study.workers.filter(crowd=Worker.INVITED, cursor__gt=0).update(cursor=0)


def hand_over(study: Study, giver: Worker, taker: Worker) -> None:
    """Keep for `taker`, on top of their own share, those of the giver's open pages that they do not have.

    The giver must hold no lease.
    """
    theirs = _still_kept(study, giver).exclude(page__in=_had(taker))
    theirs.exclude(page__in=taker.shares.values("page")).update(worker=taker, moved=True)


def keep_skipped(study: Study, worker: Worker) -> None:
    """Let a member go back to the pages that they skipped, though those are now kept for others."""
    skipped = worker.assignments.filter(
        state=Assignment.State.SKIPPED, page__round=study.round, page__purpose=Page.Purpose.WORK
    )
    shares = [Share(worker=worker, page_id=page) for page in skipped.values_list("page_id", flat=True)]
    Share.objects.bulk_create(shares, ignore_conflicts=True)


def outlook(study: Study) -> Outlook:
    """Who has what left. It needs no lock."""
    team = set(members(study).values_list("id", flat=True))
    free, states = _free_seats(study), _states(study, team)
    pending = [pair for pair in _shares(study) if pair not in states and pair[1] in free]
    kept = Counter(member for member, _ in pending)
    kept.update(member for (member, _), state in states.items() if state == Assignment.State.LEASED)
    promised, had = Counter(page for _, page in pending), Counter(page for _, page in states)
    return Outlook(
        kept,
        unkept=sum(promised[page] < min(seats, len(team) - had[page]) for page, seats in free.items()),
        short=sum(seats > len(team) - had[page] for page, seats in free.items()),
    )


def _still_kept(study: Study, worker: Worker) -> QuerySet[Share]:
    theirs = worker.shares.filter(page__round=study.round, page__free_seats__gt=0)
    return theirs.exclude(page__in=_had(worker))


def _had(worker: Worker) -> QuerySet[Page]:
    return Page.objects.filter(
        id__in=worker.assignments.exclude(state=Assignment.State.EXPIRED).values("page")
    )


def _dealt(study: Study, team: list[Worker], moved: list[Pair]) -> tuple[set[Pair], Counter[int]]:
    """The shares that there should be, and by member their pages in this round, done or not."""
    free, room = _free_seats(study), {member.id: _room(study, member) for member in team}
    states = _states(study, room)
    sizes = Counter(member for (member, _), state in states.items() if state in DOING)
    room = {member: most - sizes[member] for member, most in room.items()}
    doing: dict[int, list[int]] = defaultdict(list)
    barred: dict[int, list[int]] = defaultdict(list)
    kept = set()
    # What was moved to someone stays theirs, and does not count towards their equal share.
    for member, page in sorted(moved):
        if (member, page) in states:
            kept.add((member, page))
        elif room.get(member, 0) > 0 and free.get(page):
            kept.add((member, page))
            barred[page].append(member)
            free[page], room[member], sizes[member] = free[page] - 1, room[member] - 1, sizes[member] + 1
    for (member, page), state in states.items():
        (doing if state in DOING and (member, page) not in kept else barred)[page].append(member)
    pages = [Hand(page, free.get(page, 0), doing[page], barred[page]) for page in sorted({*free, *doing})]
    dealt = [(member, page) for page, chosen in deal(pages, room).items() for member in chosen]
    sizes.update(member for member, _ in dealt)
    # A page in hand stays in its member's share, so that it waits for them if their lease runs out.
    held = [pair for pair, state in states.items() if state == Assignment.State.LEASED]
    return {*kept, *dealt, *held}, sizes


def _room(study: Study, member: Worker) -> int:
    """The most pages of work that a member can do in this round. Checks count towards `max_pages` too."""
    if study.max_pages is None:
        return study.page_count
    if member.pages_done - member.pages_before >= study.max_pages:
        return 0
    return study.max_pages - min(study.check_page_count, -(-study.max_pages // study.check_every))


def _free_seats(study: Study) -> dict[int, int]:
    return dict(sql.plain_values(study.work_pages.filter(free_seats__gt=0), "id", "free_seats"))


def _shares(study: Study, *fields: str) -> list[tuple[int, ...]]:
    shares = Share.objects.filter(worker__in=study.workers.filter(crowd=Worker.INVITED))
    return sql.plain_values(shares, "worker_id", "page_id", *fields)


def _states(study: Study, team: Collection[int]) -> dict[Pair, str]:
    """The state of each page of this round that a member has had, and would not be given again."""
    had = Assignment.objects.filter(
        worker__study=study.id,
        worker__crowd=Worker.INVITED,
        page__round=study.round,
        page__purpose=Page.Purpose.WORK,
    ).exclude(state=Assignment.State.EXPIRED)
    found = sql.plain_values(had, "worker_id", "page_id", "state")
    return {(member, page): state for member, page, state in found if member in team}
