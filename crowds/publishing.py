"""From a quote that the researcher has seen, to entries in the ledger."""

from typing import Any

from django.db.models import Count

from annotation.models import Study
from annotation.studies import audit
from annotation.studies.locking import locked
from crowds import ledger, states
from crowds.base import Quote
from crowds.catalogue import crowd_class, crowd_of
from crowds.models import Entry, Publication
from crowds.money import written
from crowds.syncing import start_sync
from crowds.wages import median_wage
from errors import UserError
from jobs.models import Job

# What to call a state that the crowd has not confirmed yet.
UNCONFIRMED: dict[str, str] = {Publication.State.PAUSED: "pausing", Publication.State.STOPPED: "stopping"}


def propose(
    study: Study, crowd: str, endpoint: str | None = None, **options: Any
) -> tuple[Publication, Quote]:
    """What `publish` would order. Options that are None are not given. Nothing is stored or sent."""
    kind = crowd_class(crowd)
    given = {name: value for name, value in options.items() if value is not None}
    if stray := sorted(set(given) - set(kind.OPTIONS)):
        raise UserError(f"The option {stray[0].replace('_', '-')} does not apply to {crowd}.")
    _require_open(study)
    publication = study.publications.filter(crowd=crowd).first()
    if not publication:
        defaults = {name: option.default for name, option in kind.OPTIONS.items()}
        publication = Publication(
            study=study,
            round=study.round,
            crowd=crowd,
            endpoint=kind.endpoint(endpoint),
            options=defaults | given,
        )
    elif (
        endpoint and kind.endpoint(endpoint) != publication.endpoint
    ) or given.items() - publication.options.items():
        raise UserError(
            f"{study} is already published to {publication.endpoint} with other options: "
            "leave them out to continue there, or create a new study."
        )
    kind(publication).require_right_to_spend()
    quote = kind(publication).quote()
    if not (quote.places or publication.pk):
        raise UserError(f"{study} wants no more votes, so there is nothing to publish.")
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
    with locked(study.id) as now:
        _require_open(now)
        if now.round != study.round:
            raise UserError(f"Round {now.round} has begun since that quote, so nothing was ordered.")
        if publication.pk is None and study.publications.filter(crowd=publication.crowd).exists():
            raise UserError(
                f"{study} has just been published to {publication.crowd}, so nothing more was ordered."
            )
        if draft and publication.pk:
            raise UserError(f"{study} is past being a draft.")
        if publication.pk is None:
            publication.reward, publication.fee = quote.reward, quote.fee
            publication.save()
        publication.refresh_from_db(fields=["state", "budget", "places", "remote_id", "round"])
        crowd = crowd_of(publication)
        if draft:
            crowd.order_draft(quote.places)
        else:
            crowd.order(quote.places, reopen=True)
        states.move(publication, "draft" if draft else "publish")
        committed = ledger.committed(crowd)
        if budget is not None and budget < committed:
            raise UserError(
                f"The budget must cover the {written(committed, study.currency)} that is ordered."
            )
        most = committed + quote.further_cost
        # What an earlier round left unspent is not this one's to spend.
        allowed = publication.budget if publication.round == now.round else 0
        publication.budget = max(allowed, most) if budget is None else budget
        publication.round = now.round
        publication.save(update_fields=["budget", "round"])
        audit.record(
            study,
            f"Published {quote.summary} to {publication.crowd}, for {written(quote.cost, study.currency)}",
        )
        return start_sync(publication)


def _require_open(study: Study) -> None:
    if study.state != Study.State.OPEN:
        raise UserError(f"The study {study} is {study.state}: launch or resume it first.")


def halt(publication: Publication, action: str, seen: str = "") -> bool:
    """Pause, stop, or stop and delete. False if it was already so. Work in hand can still be submitted, and is paid."""
    with locked(publication.study_id):
        moved = states.move(publication, action, seen)
        crowd_of(publication).halt(action)
        if moved or action == Entry.Action.DELETE:
            audit.record(publication.study, f"Asked {publication.crowd} to {action}")
        start_sync(publication)
    return moved


def publications_of(study: Study, crowd: str | None = None) -> list[Publication]:
    found = study.publications.filter(**{"crowd": crowd} if crowd else {}).order_by("id")
    if not found:
        raise UserError(f"{study} is not published to {crowd or 'a paid crowd'}: see `turnout publish`.")
    return list(found)


def status_of(publication: Publication) -> dict[str, Any]:
    """Where a publication's work and money stand."""
    crowd, entries = crowd_of(publication), publication.entries
    failed = entries.filter(state=Entry.State.FAILED)
    unsettled = dict(entries.filter(state__in=Entry.OPEN).values_list("action").annotate(Count("id")))
    state = publication.state
    if state in UNCONFIRMED and (unsettled.keys() & {"pause", "stop"} or crowd.is_recruiting()):
        state = UNCONFIRMED[state]
    return {
        "crowd": publication.crowd,
        "endpoint": publication.endpoint,
        "round": publication.round,
        "state": state,
        "asked_state": publication.state,
        "remote_state": publication.remote_state,
        "published": entries.filter(action=Entry.Action.PUBLISH, state=Entry.State.DONE).count(),
        "open_places": crowd.open_places(),
        "submissions": dict(publication.submissions.values_list("status").annotate(Count("id"))),
        "set_aside": publication.submissions.exclude(set_aside="").count(),
        "currency": publication.study.currency,
        "budget": publication.budget,
        "cost": ledger.committed(crowd),
        "median_wage": median_wage(publication),
        "paid": ledger.paid(publication),
        "unsettled": sum(unsettled.values()),
        "failed": failed.count(),
        "problems": [
            text
            for text in [publication.problem, *failed.values_list("error", flat=True).distinct()[:5]]
            if text
        ],
    }
