"""Pages whose seats another platform hands out. Call these under the study's lock."""

from collections.abc import Mapping
from datetime import datetime

from annotation.models import Assignment, Page, Study, Worker
from annotation.questions import KINDS
from annotation.work import seats, voting
from annotation.work.exclusion import recount
from annotation.work.leasing import Lease


def record_page(
    study: Study,
    worker: Worker,
    page: Page,
    form: Mapping[str, str],
    times: tuple[datetime, datetime],
    seated: bool,
) -> Assignment:
    """Store a page that was done elsewhere. `seated` says that a seat was being kept for it.

    Raises BadAnswers, having stored nothing.
    """
    labels = voting.read_labels(study, len(page.item_ids), form)
    if Assignment.objects.filter(worker=worker, page=page).exists():
        raise voting.BadAnswers("This worker had already done this page.")
    if study.consent and not worker.consented_at:
        if not form.get("consent"):
            raise voting.BadAnswers("The worker did not give consent.")
        worker.consented_at = times[1]
        worker.save(update_fields=["consented_at"])
    shown = form.get("shown", "").split(",")
    if len(shown) != len(labels) or not set(shown) <= set(KINDS[study.kind].orders):
        shown = [""] * len(labels)
    seated = seated or seats.take_seat(page.id)
    started, submitted = times
    assignment = Assignment.objects.create(
        study=study,
        page=page,
        worker=worker,
        state=Assignment.State.SUBMITTED,
        seated=seated,
        shown=shown,
        leased_at=started,
        expires_at=submitted,
        submitted_at=submitted,
    )
    lease = Lease(assignment.id, page.item_ids, shown, page.purpose)
    voting.store_votes(worker, lease, labels, (submitted - started).total_seconds(), seated)
    voting.store_remarks(worker, page.item_ids, form)
    if worker.excluded:
        recount(Assignment.objects.filter(id=assignment.id))
    return assignment
