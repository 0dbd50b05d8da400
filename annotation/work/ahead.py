"""Chooses a worker's next page while they do this one, so that its images and audio can load ahead.

The choice takes no seat, but others' leases keep off it while they have another page to take. It is made once for
each page done, and a skip leaves it standing. So reloading or skipping shows nothing further, and a check that
waits looks like any other page.
"""

import json
from collections import Counter
from typing import NamedTuple

from annotation import sql
from annotation.models import Page, Study, Worker
from annotation.work.limits import is_open_to

NEW_TO_WORKER = """COALESCE((SELECT state FROM annotation_assignment
                             WHERE worker_id = %s AND page_id = p.id), 'expired') = 'expired'"""
# The page is in the worker's share, or has more free seats than are kept for others. See `shares`.
# With EXISTS, PostgreSQL would read the worker's whole share for each lease.
NOT_ANOTHERS = """((SELECT 1 FROM annotation_share WHERE worker_id = %s AND page_id = p.id) IS NOT NULL
    OR free_seats > (SELECT COUNT(*) FROM annotation_share s WHERE s.page_id = p.id
        AND COALESCE((SELECT state FROM annotation_assignment
                      WHERE worker_id = s.worker_id AND page_id = p.id), 'expired') = 'expired'))"""


class OpenPage(NamedTuple):
    id: int
    ticket: int
    item_ids: str
    free_seats: int


def open_pages(study: Study, worker: Worker, count: int, page_id: int | None = None) -> list[OpenPage]:
    """The first pages of work past the worker's cursor that they could lease, or only this one."""
    has_share = worker.share_size is not None
    found = sql.rows(
        f"""SELECT id, ticket, item_ids, free_seats FROM annotation_page p
            WHERE study_id = %s AND ticket > %s {"" if worker.is_expert else "AND free_seats > 0"}
            {"AND id = %s" if page_id else ""}
            AND purpose = 'work' AND round = %s AND {NEW_TO_WORKER}
            {f"AND {NOT_ANOTHERS}" if has_share else ""} ORDER BY ticket LIMIT {count}""",
        study.id,
        worker.cursor,
        *filter(None, [page_id]),
        study.round,
        worker.id,
        *([worker.id] if has_share else []),
    )
    return [OpenPage(*row) for row in found]


def page_to_lease(study: Study, worker: Worker) -> OpenPage | None:
    """The page that was loaded ahead if its turn has come and it is still open, else one that nobody waits for."""
    is_due = worker.next_page_id and worker.next_page_after != worker.pages_done
    if is_due and (found := open_pages(study, worker, 1, worker.next_page_id)):
        return found[0]
    return unclaimed_page(study, worker)


def unclaimed_page(study: Study, worker: Worker) -> OpenPage | None:
    """The first open page with a seat that no worker has loaded ahead. It reads one page for each lease held."""
    claims = sql.rows(
        """SELECT w.next_page_id FROM annotation_assignment a JOIN annotation_worker w ON w.id = a.worker_id
           WHERE a.study_id = %s AND a.state = 'leased' AND w.id != %s AND w.crowd != %s""",
        study.id,
        worker.id,
        Worker.EXPERTS,
    )
    waiting = Counter(page_id for (page_id,) in claims)
    own = _chosen_page_id(worker)
    pages = (page for page in open_pages(study, worker, len(waiting) + 2) if page.id != own)
    return next((page for page in pages if worker.is_expert or page.free_seats > waiting[page.id]), None)


def remember(worker: Worker, page_id: int | None) -> None:
    """Note the page that is to follow the next one that the worker sends."""
    worker.next_page_id, worker.next_page_after = page_id, worker.pages_done
    worker.save(update_fields=["next_page_id", "next_page_after"])


def item_ids_ahead(study: Study, worker: Worker) -> list[int]:
    """The items of the page that is to follow the one that the worker holds."""
    page_id = _chosen_page_id(worker)
    if not (page_id and is_open_to(study, worker) and worker.stage == Worker.Stage.WORK):
        return []
    found = sql.plain_values(Page.objects.filter(study=study, round=study.round, id=page_id), "item_ids")
    return json.loads(found[0][0]) if found else []


def _chosen_page_id(worker: Worker) -> int | None:
    """The page that is to follow the one in hand, if it has been chosen."""
    return worker.next_page_id if worker.next_page_after == worker.pages_done else None
