"""Works out which HITs to make, extend or revive, so that a round's free seats are on offer."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, Q

from annotation.models import Page, Study
from crowds.models import Entry, Hit, Publication

Action = Entry.Action
# At this many assignments the fee doubles, and a HIT that was made with fewer can never reach it.
LARGE_HIT = 10


class Need(NamedTuple):
    page: Page
    hit: Hit | None
    # The seats to reserve, and how many of them the HIT has no assignment for yet.
    seats: int
    additional: int
    # The seats that it still has from before it was halted, which go on offer again too.
    revived: int = 0
    # Whether a new HIT must take this one's place.
    replace: bool = False


def needs_of(publication: Publication, study: Study, reopen: bool) -> Iterator[Need]:
    """What each page of the latest round needs.

    Only the researcher, with `reopen`, revives a HIT or repeats what was refused.
    """
    wanted = Q(free_seats__gt=0)
    was_halted = publication.state != Publication.State.OPEN
    if was_halted:
        wanted |= Q(reserved_seats__gt=0)
    pages = list(study.round_pages.filter(wanted).order_by("id"))
    if all(page.purpose == Page.Purpose.CHECK for page in pages):
        return
    if study.check_page_count:  # HITs come in the order made, and checks must not all be last.
        random.Random(study.seed).shuffle(pages)
    hits, held_back = {}, set()
    if publication.pk:
        found = publication.hits.filter(replaced=False, page__in=study.round_pages.filter(wanted))
        hits = {hit.page_id: hit for hit in found.annotate(received=Count("submissions"))}
        states = Entry.OPEN if reopen else (*Entry.OPEN, Entry.State.FAILED)
        unsettled = Q(action__in=[Action.PUBLISH, Action.EXTEND], state__in=states)
        unsettled |= Q(action=Action.DELETE, state=Entry.State.UNKNOWN)
        held_back = set(publication.entries.filter(unsettled).values_list("hit_id", flat=True))
    for page in pages:
        hit = hits.get(page.id)
        need = Need(page, hit, 0, 0)
        if page.free_seats and not (hit and hit.id in held_back):
            need = _need_of(page, hit, hit.received if hit else 0, reopen)
        need = need._replace(revived=page.reserved_seats if was_halted else 0)
        if need.seats or need.revived:
            yield need


def _need_of(page: Page, hit: Hit | None, received: int, reopen: bool) -> Need:
    """How to put a page's free seats on offer."""
    free = page.free_seats
    if not (hit and hit.remote_id):
        return Need(page, hit, free, free)
    # Assignments that nobody took before the HIT ended. Reviving it offers them all, as a HIT cannot shrink.
    spare = max(hit.max_assignments - received - page.reserved_seats, 0)
    if hit.state == Hit.State.DELETED or (reopen and spare > free and not page.reserved_seats):
        return Need(page, hit, free, free, replace=True)
    if spare and not reopen:
        return Need(page, hit, 0, 0)
    room = LARGE_HIT - 1 - hit.max_assignments if hit.max_assignments < LARGE_HIT else free
    count = min(free, spare + room)
    return Need(page, hit, count, max(count - spare, 0))
