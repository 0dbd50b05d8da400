"""Pages whose seats another platform hands out. Such a page is made once for all workers.

Its form names texts by their places in a neutral order. However it is shuffled, each option keeps that name,
and the field `shown` says how they stood: "21,12" for two pairs, with "-" between places beyond nine.
"""

from contextlib import suppress
from datetime import datetime

from annotation.media.addresses import Addresses
from annotation.models import Assignment, Item, Page, Study, Worker
from annotation.questions.showing import BY_TEXT, Showing
from annotation.studies.scopes import of_round
from annotation.work import onboarding, seats, surveys, voting, worker_states
from annotation.work.answering import (
    BadAnswers,
    Form,
    has_answers,
    letters_as_places,
    named,
    read_answers,
    sent_in,
)
from annotation.work.items import as_drawn, load_items
from annotation.work.leasing import Lease
from annotation.work.seating import vote_status


def as_shown(
    study: Study, items: list[Item], seed: str = "", addresses: Addresses | None = None
) -> dict[str, Showing]:
    """A page's items by their fields' names, in the neutral order or shuffled by a seed."""
    draws = [f"{BY_TEXT}{seed}:{position}" if seed else BY_TEXT for position in range(len(items))]
    return as_drawn(study, items, draws, BY_TEXT, addresses)


def shuffled_fields(study: Study, items: dict[str, Showing]) -> dict[str, tuple[Showing, dict[str, str]]]:
    """By field, in the order of `shown`: the item, and the texts that the question shuffles."""
    return {
        name: (item, texts)
        for start, item in items.items()
        for name, question in named(study.task.questions, start)
        if question.is_about(item) and (texts := question.shuffled(item))
    }


def written_orders(study: Study, items: dict[str, Showing]) -> str:
    """The field `shown`."""
    orders = []
    for item, texts in shuffled_fields(study, items).values():
        places = item.places(texts)
        orders.append(("-" if len(texts) > 9 else "").join(places[name] for name in item.order(texts)))
    return ",".join(orders)


def _read_orders(study: Study, items: dict[str, Showing], reported: str) -> dict[str, list[str]]:
    """By field, the order in which its texts stood. Nothing, if the report makes no sense."""
    fields, orders = shuffled_fields(study, items), {}
    for (field, (item, texts)), given in zip(fields.items(), reported.split(","), strict=False):
        names = {place: name for name, place in item.places(texts).items()}
        if sorted(places := given.split("-") if len(texts) > 9 else list(given)) == sorted(names):
            orders[field] = [names[place] for place in places]
    return orders if len(orders) == len(fields) == reported.count(",") + 1 else {}


def record_page(
    study: Study,
    worker: Worker,
    page: Page,
    form: Form,
    times: tuple[datetime, datetime],
    lettered: bool,
    version: int | None = None,
) -> Assignment:
    """Store a page that was done elsewhere, in one of its reserved seats, under the study's lock.

    BadAnswers means that nothing was stored. A page that is `lettered` was made by release 0.1.0.
    `version` is that of the instructions on it, where those may have changed since.
    """
    study = of_round(study, page.round)
    items = as_shown(study, load_items(page.item_ids))
    if lettered:
        pair = study.task.questions[0]
        orders = [
            pair.trace(item, sent_in({}, ""), item.order(pair.shuffled(item))) for item in items.values()
        ]
        form = letters_as_places(form, orders)
    answered = read_answers(
        study.task.questions, items, form, _read_orders(study, items, form.get("shown", ""))
    )
    if Assignment.objects.filter(worker=worker, page=page).exists():
        raise BadAnswers("This worker had already done this page.")
    started, submitted = times
    if onboarding.needs_consent(study, worker):
        if not form.get("consent"):
            raise BadAnswers("The worker did not give consent.")
        worker_states.move(study, worker, "consent")
    assignment = Assignment.objects.create(
        study=study,
        page=page,
        worker=worker,
        state=Assignment.State.SUBMITTED,
        seated=seats.take_reserved(page.id) or seats.take(page.id),
        draws=[],
        leased_at=started,
        expires_at=submitted,
        submitted_at=submitted,
    )
    lease = Lease(assignment.id, page.item_ids, [], page.purpose, page.round)
    status = vote_status(page.purpose, assignment.seated, worker.excluded, worker.is_expert)
    voting.store_votes(
        worker,
        lease,
        answered,
        voting.seconds_between(started, submitted),
        status,
        version or study.instructions_version,
    )
    voting.store_remarks(worker, page.item_ids, form)
    _store_surveys(study, worker, form)
    if worker.excluded:
        seats.recount(study, [page.id])
    return assignment


def _store_surveys(study: Study, worker: Worker, form: Form) -> None:
    """A survey on such a page is the worker's to fill in or not, so a fault in it costs them nothing."""
    shown = surveys.as_shown(study, None)
    for part, start in surveys.FIELDS.items():
        if has_answers(surveys.questions_of(study, part), {start: shown}, form):
            with suppress(BadAnswers):
                surveys.store_survey(study, worker, part, form, on_hit=True)
