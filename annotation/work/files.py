"""Which files a worker may have: those of the pages that their address would show them, and of the next."""

from django.urls import reverse
from django.utils import timezone

from annotation.media.addresses import Addresses, file_key, file_with_key, shown_files
from annotation.models import Assignment, Page, Study, Worker
from annotation.studies.scopes import of_round
from annotation.studies.sharing import is_collaborator
from annotation.work import revising
from annotation.work.ahead import item_ids_ahead
from annotation.work.items import load_items
from annotation.work.limits import has_ended_for, has_history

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
    page = _in_hand(study, worker) if assignment_id == IN_HAND else _sent(study, worker, assignment_id)
    if not page:
        return ""
    if name := file_with_key(key, _viewer(worker), of_round(study, page.round), load_items(page.item_ids)):
        return name
    ahead = item_ids_ahead(study, worker) if assignment_id == IN_HAND else []
    return file_with_key(key, _viewer(worker), study, load_items(ahead)) if ahead else ""


def _in_hand(study: Study, worker: Worker) -> Page | None:
    held = worker.assignments.filter(state=Assignment.State.LEASED).select_related("page").first()
    if not held:
        return None
    # While its round runs, an overdue page is still shown until someone's lease frees it.
    has_ended = held.page.round < study.round or has_ended_for(study, worker)
    return None if has_ended and held.expires_at <= timezone.now() else held.page


def _sent(study: Study, worker: Worker, assignment_id: int) -> Page | None:
    """A page that they can change or look back at, or a practice page, which is shown again with its answers."""
    sent = worker.assignments.filter(state=Assignment.State.SUBMITTED)
    pages = (
        sent.filter(page__purpose__in=Page.PAID)
        if has_history(worker)
        else revising.sent_pages(study, worker)
    )
    if revising.may_revise(study, worker):
        pages |= sent.filter(page__purpose=Page.Purpose.PRACTICE)
    found = pages.filter(id=assignment_id).select_related("page").first()
    return found.page if found else None


def _viewer(worker: Worker) -> str:
    """Revoking their link changes it."""
    return f"worker {worker.id} {worker.link_version}"
