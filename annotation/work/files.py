"""Which files a worker may have: those of the pages that their address would show them, and of the next."""

from django.urls import reverse
from django.utils import timezone

from annotation.media.addresses import Addresses, file_key, file_with_key, shown_files
from annotation.models import Assignment, Page, Study, Worker
from annotation.studies.sharing import is_collaborator
from annotation.studies.states import ENDED
from annotation.work import revising
from annotation.work.ahead import item_ids_ahead
from annotation.work.items import load_items

# In place of an assignment's id: the page that the worker holds, or the next. A file that was loaded ahead
# then keeps its address.
IN_HAND = 0


def addresses_for(worker: Worker, assignment_id: int = IN_HAND) -> Addresses:
    """Name the assignment for a page that has been sent."""
    return lambda item, column: reverse(
        "worker_file", args=[worker.id, assignment_id, file_key(_viewer(worker), item, column)]
    )


def addresses_ahead(study: Study, worker: Worker) -> list[str]:
    """Those of the next page's files, in an order that says nothing of their columns."""
    if not (study.task.media and (item_ids := item_ids_ahead(study, worker))):
        return []
    return sorted(addresses_for(worker)(*file) for file in shown_files(study, load_items(item_ids)))


def file_for(worker: Worker, assignment_id: int, key: str) -> str:
    """The stored name of the file with this key, if the worker may have it now."""
    study = worker.study
    if (
        worker.blocked
        or worker.excluded
        or (worker.is_expert and not is_collaborator(study, worker.outside_id))
    ):
        return ""
    item_ids = _in_hand(study, worker) if assignment_id == IN_HAND else _sent(study, worker, assignment_id)
    return file_with_key(key, _viewer(worker), study, load_items(item_ids)) if item_ids else ""


def _in_hand(study: Study, worker: Worker) -> list[int]:
    held = worker.assignments.filter(state=Assignment.State.LEASED)
    # While the study runs, an overdue page is still shown until someone's lease frees it.
    if study.state in ENDED:
        held = held.filter(expires_at__gt=timezone.now())
    item_ids = held.values_list("page__item_ids", flat=True).first()
    return [*item_ids, *item_ids_ahead(study, worker)] if item_ids else []


def _sent(study: Study, worker: Worker, assignment_id: int) -> list[int]:
    """A page that can be changed, or a practice page, which is shown again with its answers."""
    if not revising.may_revise(study, worker):
        return []
    practice = worker.assignments.filter(
        state=Assignment.State.SUBMITTED, page__purpose=Page.Purpose.PRACTICE
    )
    pages = (revising.sent_pages(study, worker) | practice).filter(id=assignment_id)
    return pages.values_list("page__item_ids", flat=True).first() or []


def _viewer(worker: Worker) -> str:
    """Revoking their link changes it."""
    return f"worker {worker.id} {worker.link_version}"
