"""A researcher's decisions on workers. Those that cost money go into the ledger, for the next sync to send.

Each function returns how many entries were new, so deciding twice pays once.
"""

import hashlib
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.models import Study, Worker
from annotation.studies import audit
from annotation.work import exclusion, leasing, seats
from crowds.catalogue import crowd_class, crowd_of
from crowds.ledger import conclude, intend
from crowds.models import Entry, Publication, Submission
from errors import UserError

MAX_REASON = 1024
MAX_BONUS = 50_000
Status, Action = Submission.Status, Entry.Action


def approve(submissions: QuerySet[Submission], regardless: bool = False) -> int:
    """Approve what our own record shows as work. `regardless` also takes in the rejected and the empty."""
    ready = Q(status=Status.SUBMITTED) | Q(status=Status.WORKING, worker__finished=True)
    worked = Q(hit__isnull=False) | Q(worker__pages_done__gt=0)
    return _decide(
        submissions.filter(ready | Q(status=Status.REJECTED) if regardless else ready & worked),
        Action.APPROVE,
        "",
    )


def reject(submissions: QuerySet[Submission], reason: str) -> int:
    for crowd in submissions.values_list("publication__crowd", flat=True).distinct():
        if len(reason.strip()) < (least := crowd_class(crowd).SHORTEST_REJECTION):
            raise UserError(f"A rejection on {crowd} needs a reason of {least} characters or more.")
    return _decide(submissions.filter(status=Status.SUBMITTED), Action.REJECT, _checked(reason))


def bonus(workers: Iterable[Worker], amount: int, reason: str) -> int:
    """A worker gets the same amount for the same reason only once."""
    digest = hashlib.sha256(_checked(reason).encode()).hexdigest()[:16]
    with transaction.atomic():
        return sum(
            enter_bonus(worker, f"bonus:{worker.id}:{amount}:{digest}", amount, reason) for worker in workers
        )


def enter_bonus(worker: Worker, key: str, amount: int, reason: str) -> bool:
    if not 0 < amount <= MAX_BONUS:
        raise UserError(f"A bonus must be from 0.01 to {MAX_BONUS // 100}.")
    # Crowds tie a bonus to a piece of work.
    submission = worker.submissions.order_by("id").last()
    if not submission:
        raise UserError(f"{worker} did not come from a paid crowd, so no bonus can be sent.")
    fee = crowd_of(submission.publication).bonus_fee(amount)
    return _enter(submission, key, Action.BONUS, amount=amount, fee=fee, reason=_checked(reason))


def block(study: Study, workers: Iterable[Worker], reason: str, blocked: bool = True) -> int:
    """No more pages in this study; on an MTurk endpoint, no more of the requester's HITs at all."""
    changed = 0
    with seats.locked(study.id):
        for worker in workers:
            if Worker.objects.filter(id=worker.id, blocked=not blocked).update(blocked=blocked):
                changed += 1
                leasing.give_up(study, worker)
                submission = worker.submissions.order_by("id").first()
                if submission and crowd_class(worker.crowd).CAN_BLOCK:
                    action, why = (Action.BLOCK, _checked(reason)) if blocked else (Action.UNBLOCK, "")
                    _enter(
                        submission, f"{action}:{worker.id}:{submission.entries.count()}", action, reason=why
                    )
    return changed


def exclude(study: Study, workers: Iterable[Worker], excluded: bool = True) -> int:
    changing = [worker for worker in workers if worker.excluded != excluded]
    exclusion.exclude(study, changing, excluded)
    study.publications.update(next_sync_at=timezone.now())
    return len(changing)


def resolve(entry: Entry, happened: bool) -> None:
    """A person's word on a call whose outcome the crowd does not show."""
    if entry.state != Entry.State.UNKNOWN or entry.action != Action.BONUS:
        raise UserError(f"{entry} is not a bonus with an unknown outcome.")
    state = Entry.State.DONE if happened else Entry.State.CANCELLED
    audit.record(entry.publication.study, f"Marked the bonus {entry} as {'paid' if happened else 'not paid'}")
    conclude(crowd_of(entry.publication), entry, state, error="" if happened else "Marked as not paid.")


def _decide(submissions: QuerySet[Submission], action: str, reason: str) -> int:
    found = list(submissions.select_related("publication").order_by("id"))
    if not found:
        return 0
    count = 0
    with seats.locked(found[0].publication.study_id):
        # A decision that is on its way stands, so that the two can never race.
        decided = Entry.objects.filter(
            action__in=["approve", "reject"], state__in=Entry.OPEN, submission__in=submissions
        )
        on_its_way = set(decided.values_list("submission_id", flat=True))
        for submission in found:
            if submission.id not in on_its_way:
                publication = submission.publication
                money = (
                    {"amount": publication.reward, "fee": publication.fee} if action == Action.APPROVE else {}
                )
                count += _enter(submission, f"{action}:{submission.id}", action, reason=reason, **money)
    return count


def _enter(submission: Submission, key: str, action: str, **fields: object) -> bool:
    new = intend(submission.publication, key, action, submission=submission, **fields)
    Publication.objects.filter(id=submission.publication_id).update(next_sync_at=timezone.now())
    return new


def _checked(reason: str) -> str:
    if not 0 < len(reason.strip()) <= MAX_REASON:
        raise UserError(f"Give a reason, of up to {MAX_REASON:,} characters. The worker will read it.")
    return reason.strip()
