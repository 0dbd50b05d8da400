"""A page's seats. They change only here, and only under the study's lock.

A page has one seat for each vote wanted, and each seat is in one of four places:

    move            from        to
    take            free        taken, by a lease or a counted vote
    reserve         free        reserved, for a crowd that hands out whole pages
    take_reserved   reserved    taken
    unreserve       reserved    free
    open_withheld   withheld    free
    recount         taken       free, where its holder has gone; and free to taken, where a late vote waits

Nothing ever adds to `free_seats` by itself: `recount` works it out from who holds a seat. An action that
is repeated or undone therefore cannot lose a seat or make one.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import F

from annotation import sql
from annotation.models import Assignment, Page, Study, Vote, Worker
from annotation.studies.locking import mark_figures_stale
from annotation.work.seating import Claim, FileVote, allot
from annotation.work.tickets import Queue

PAGES = Queue("annotation_page", "study_id")
# Their items must stay within the number of values that SQLite takes in one statement.
PAGES_AT_ONCE = 300

take = PAGES.take_seat


def first_seats(study: Study) -> int:
    """The seats that a page of work starts with. The rest are withheld."""
    if not study.stop_early:
        return study.votes_per_item
    from agreement.stopping import FIRST_VOTES  # Loads pandas, which takes longer than making a study.

    return min(study.votes_per_item, FIRST_VOTES)


def reserve(page_id: int, count: int) -> None:
    Page.objects.filter(id=page_id).update(
        free_seats=F("free_seats") - count, reserved_seats=F("reserved_seats") + count
    )


def take_reserved(page_id: int) -> bool:
    """False if the page has no reserved seat."""
    return bool(
        Page.objects.filter(id=page_id, reserved_seats__gt=0).update(reserved_seats=F("reserved_seats") - 1)
    )


def unreserve(study: Study, page_id: int, count: int | None = None) -> None:
    """Hand back up to so many seats that a crowd will not fill, or all of them."""
    reserved = Page.objects.values_list("reserved_seats", flat=True).get(id=page_id)
    if count := reserved if count is None else min(count, reserved):
        Page.objects.filter(id=page_id).update(reserved_seats=reserved - count)
        recount(study, [page_id])


def open_withheld(study: Study, page_ids: Sequence[int]) -> None:
    """Open one more seat on each page."""
    Page.objects.filter(id__in=page_ids).update(withheld_seats=F("withheld_seats") - 1, settled=False)
    recount(study, page_ids)


def unsettle(page_id: int) -> None:
    """Have a page judged again where the study stops early, as one of its votes has changed."""
    Page.objects.filter(id=page_id, settled=True).update(settled=False)


def pages_of(study: Study, workers: Sequence[Worker]) -> set[int]:
    """The ids of the pages on which these workers have, or could have, a seat."""
    pages = set(Assignment.objects.filter(worker__in=workers).values_list("page_id", flat=True))
    file_votes = Vote.objects.filter(worker__in=workers, assignment=None)
    if from_files := set(file_votes.values_list("item_id", flat=True)):
        every = sql.plain_values(study.pages.filter(purpose=Page.Purpose.WORK), "id", "item_ids")
        pages.update(page for page, items in every if not from_files.isdisjoint(json.loads(items)))
    return pages


def recount(study: Study, page_ids: Iterable[int]) -> None:
    """Work out again who has a seat on these pages, what each vote's status is, and how many seats are free."""
    ids = sorted(page_ids)
    for start in range(0, len(ids), PAGES_AT_ONCE):
        _recount(study, ids[start : start + PAGES_AT_ONCE])


def _recount(study: Study, page_ids: list[int]) -> None:
    pages = sql.rows(
        f"""SELECT id, purpose, item_ids, free_seats, votes_wanted - withheld_seats - reserved_seats,
                   ticket, settled, round
            FROM annotation_page WHERE id IN ({sql.marks(page_ids)}) AND purpose IN ('work', 'check')
            ORDER BY ticket""",
        *page_ids,
    )
    items = {page[0]: json.loads(page[2]) for page in pages}
    claims, file_votes = (
        _claims(page_ids),
        _file_votes(study, [item for ids in items.values() for item in ids]),
    )
    tail = PAGES.last_ticket(study.id)
    changed_pages, seated, statuses, file_statuses = [], [], [], []
    for page_id, purpose, _, was_free, room, ticket, settled, round_ in pages:
        from_files = [file_votes[round_, item] for item in items[page_id] if (round_, item) in file_votes]
        found = allot(purpose, room, claims[page_id], from_files, study.imported)
        seated += found.seated
        statuses += found.statuses
        file_statuses += found.file_statuses
        if found.free > was_free:
            ticket = tail = tail + 1
        if found.free != was_free or (settled and found.statuses):
            changed_pages.append((found.free, ticket, page_id))
    sql.execute_many(
        "UPDATE annotation_page SET free_seats = %s, ticket = %s, settled = FALSE WHERE id = %s",
        changed_pages,
    )
    sql.execute_many("UPDATE annotation_assignment SET seated = %s WHERE id = %s", seated)
    sql.execute_many("UPDATE annotation_vote SET status = %s WHERE assignment_id = %s", statuses)
    sql.execute_many("UPDATE annotation_vote SET status = %s WHERE id = %s", file_statuses)
    if statuses or file_statuses:
        mark_figures_stale(study.id)  # A late vote may take a seat in another worker's turn.


def _claims(page_ids: list[int]) -> dict[int, list[Claim]]:
    """By page, its leases and submitted work, the oldest first."""
    claims = defaultdict(list)
    for page_id, *claim in sql.rows(
        f"""SELECT a.page_id, a.id, a.seated, a.withdrawn, w.excluded, w.crowd = %s,
                   (SELECT status FROM annotation_vote WHERE assignment_id = a.id LIMIT 1)
            FROM annotation_assignment a JOIN annotation_worker w ON w.id = a.worker_id
            WHERE a.page_id IN ({sql.marks(page_ids)}) AND a.state IN ('leased', 'submitted') ORDER BY a.id""",
        Worker.EXPERTS,
        *page_ids,
    ):
        claims[page_id].append(Claim(*claim))
    return claims


def _file_votes(study: Study, item_ids: list[int]) -> dict[tuple[int, int], list[FileVote]]:
    """By round and item, the imported votes that have a seat or wait for one, the oldest first."""
    votes = defaultdict(list)
    # The plus signs keep the databases off the indexes that would have them read all of the study's votes.
    statement = f"""SELECT v.round, v.item_id, v.id, v.status, w.excluded
                    FROM annotation_vote v JOIN annotation_worker w ON w.id = v.worker_id
                    WHERE v.item_id IN ({sql.marks(item_ids)}) AND +v.study_id = %s AND +v.assignment_id IS NULL
                    AND v.status IN ('counted', 'late') ORDER BY v.id"""
    for round_, item_id, *vote in sql.rows(statement, *item_ids, study.id) if item_ids else []:
        votes[round_, item_id].append(FileVote(*vote))
    return votes
