"""Pages whose seats another platform hands out. Call these under the study's lock."""

from collections.abc import Mapping
from datetime import datetime

from annotation.models import Assignment, Page, Study, Worker
from annotation.questions import KINDS
from annotation.questions.pair import neutral_order
from annotation.work import display, onboarding, seats, voting, worker_states
from annotation.work.leasing import Lease
from annotation.work.seating import vote_status


def record_page(
    study: Study,
    worker: Worker,
    page: Page,
    form: Mapping[str, str],
    times: tuple[datetime, datetime],
    lettered: bool,
) -> Assignment:
    """Store a page that was done elsewhere, in one of its reserved seats. BadAnswers means nothing was stored.

    Such a page is made once for all workers, so its values are places in the items' neutral order.
    One that is `lettered` was made by release 0.1.0.
    """
    orders = [""] * len(page.item_ids)
    if len(KINDS[study.kind].orders) > 1:
        orders = [neutral_order(item) for item in display.load_items(page.item_ids)]
    if lettered:
        form = voting.letters_as_places(form, orders)
    labels = voting.read_labels(study, orders, form)
    if Assignment.objects.filter(worker=worker, page=page).exists():
        raise voting.BadAnswers("This worker had already done this page.")
    started, submitted = times
    if onboarding.needs_consent(study, worker):
        if not form.get("consent"):
            raise voting.BadAnswers("The worker did not give consent.")
        worker_states.move(study, worker, "consent")
    assignment = Assignment.objects.create(
        study=study,
        page=page,
        worker=worker,
        state=Assignment.State.SUBMITTED,
        seated=seats.take_reserved(page.id) or seats.take(page.id),
        shown=_shown(study, form.get("shown", ""), orders),
        leased_at=started,
        expires_at=submitted,
        submitted_at=submitted,
    )
    lease = Lease(assignment.id, page.item_ids, assignment.shown, page.purpose)
    status = vote_status(page.purpose, assignment.seated, worker.excluded, worker.is_expert)
    voting.store_votes(worker, lease, labels, voting.seconds_between(started, submitted), status)
    voting.store_remarks(worker, page.item_ids, form)
    if worker.excluded:
        seats.recount(study, [page.id])
    return assignment


def _shown(study: Study, reported: str, orders: list[str]) -> list[str]:
    """The order in which each item's texts stood, from a field such as "21,12". Empty where it makes no sense."""
    shown = [
        "".join(voting.label_of(study, voting.form_value(value, order), order) or "?" for value in values[:3])
        for values, order in zip(reported.split(","), orders, strict=False)
    ]
    return (
        shown
        if len(shown) == len(orders) and set(shown) <= set(KINDS[study.kind].orders)
        else [""] * len(orders)
    )
