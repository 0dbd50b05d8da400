"""From a quote that the researcher has seen, to entries in the ledger."""

from typing import Any

from django.db.models import Count

from annotation.models import Study
from annotation.studies import audit
from annotation.work import seats
from crowds import ledger
from crowds.base import Quote
from crowds.catalogue import crowd_class, crowd_of
from crowds.models import Entry, Publication
from crowds.money import written
from crowds.syncing import start_sync
from crowds.wages import median_wage
from errors import UserError
from jobs.models import Job


def propose(
    study: Study, crowd: str, endpoint: str | None = None, **options: Any
) -> tuple[Publication, Quote]:
    """What `publish` would order. Options that are None are not given. Nothing is stored or sent."""
    kind = crowd_class(crowd)
    given = {name: value for name, value in options.items() if value is not None}
    if stray := sorted(set(given) - set(kind.OPTIONS)):
        raise UserError(f"The option {stray[0].replace('_', '-')} does not apply to {crowd}.")
    if study.state != Study.State.OPEN:
        raise UserError(f"The study {study} is {study.state}: launch or resume it first.")
    publication = study.publications.filter(crowd=crowd).first()
    if not publication:
        defaults = {name: option.default for name, option in kind.OPTIONS.items()}
        publication = Publication(
            study=study, crowd=crowd, endpoint=kind.endpoint(endpoint), options=defaults | given
        )
    elif (
        endpoint and kind.endpoint(endpoint) != publication.endpoint
    ) or given.items() - publication.options.items():
        raise UserError(
            f"{study} is already published to {publication.endpoint} with other options: "
            "leave them out to continue there, or create a new study."
        )
    quote = kind(publication).quote()
    if quote.further_places:
        quote.notes.append(
            "The study stops early, so more work is ordered for items that stay in doubt. With that it "
            f"costs at most {written(quote.cost + quote.further_cost, study.currency)}, "
            "which the budget allows unless you set a lower one."
        )
    return publication, quote


def publish(publication: Publication, quote: Quote, budget: int | None = None, draft: bool = False) -> Job:
    """Order what was quoted. Unless one is given, the budget is the most that the quote may come to."""
    study = publication.study
    if quote.cost > quote.balance:
        cost, balance = (written(amount, study.currency) for amount in (quote.cost, quote.balance))
        raise UserError(f"This costs {cost}, and the balance is {balance}: add funds first.")
    with seats.locked(study.id):
        if publication.pk is None and study.publications.filter(crowd=publication.crowd).exists():
            raise UserError(f"{study} has just been published to {publication.crowd} by someone else.")
        if draft and publication.pk:
            raise UserError(f"{study} is past being a draft.")
        if publication.pk is None:
            publication.reward, publication.fee = quote.reward, quote.fee
            publication.save()
        publication.state = Publication.State.PAUSED if draft else Publication.State.OPEN
        crowd = crowd_of(publication)
        crowd.order(quote.places, reopen=True)
        committed = ledger.committed(crowd)
        if budget is not None and budget < committed:
            raise UserError(
                f"The budget must cover the {written(committed, study.currency)} that is ordered."
            )
        most = committed + quote.further_cost
        publication.budget = max(publication.budget, most) if budget is None else budget
        publication.save(update_fields=["budget", "state"])
        audit.record(
            study,
            f"Published {quote.summary} to {publication.crowd}, for {written(quote.cost, study.currency)}",
        )
        return start_sync(publication)


def halt(publication: Publication, action: str) -> Job:
    """Pause, stop, or stop and delete. Work in hand can still be submitted, and is paid."""
    with seats.locked(publication.study_id):
        crowd_of(publication).halt(action)
        paused = action == Entry.Action.PAUSE
        publication.state = Publication.State.PAUSED if paused else Publication.State.STOPPED
        publication.save(update_fields=["state"])
        audit.record(publication.study, f"Asked {publication.crowd} to {action}")
        return start_sync(publication)


def publications_of(study: Study, crowd: str | None = None) -> list[Publication]:
    found = study.publications.filter(**{"crowd": crowd} if crowd else {}).order_by("id")
    if not found:
        raise UserError(f"{study} is not published to {crowd or 'a paid crowd'}: see `turnout publish`.")
    return list(found)


def status_of(publication: Publication) -> dict[str, Any]:
    """Where a publication's work and money stand."""
    crowd, entries = crowd_of(publication), publication.entries
    failed = entries.filter(state=Entry.State.FAILED)
    return {
        "crowd": publication.crowd,
        "endpoint": publication.endpoint,
        "state": publication.state,
        "published": entries.filter(action=Entry.Action.PUBLISH, state=Entry.State.DONE).count(),
        "open_places": crowd.open_places(),
        "submissions": dict(publication.submissions.values_list("status").annotate(Count("id"))),
        "set_aside": publication.submissions.exclude(set_aside="").count(),
        "currency": publication.study.currency,
        "budget": publication.budget,
        "cost": ledger.committed(crowd),
        "median_wage": median_wage(publication),
        "paid": ledger.paid(publication),
        "unsettled": entries.filter(state__in=Entry.OPEN).count(),
        "failed": failed.count(),
        "problems": [
            text
            for text in [publication.problem, *failed.values_list("error", flat=True).distinct()[:5]]
            if text
        ],
    }
