"""A researcher's decisions on paid work. Each goes into the ledger, and the next sync sends it.

Each function returns how many entries were new, so deciding twice pays once.
"""

import hashlib
from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation import seats
from annotation.models import Worker
from crowds.catalogue import crowd_of
from crowds.ledger import intend
from crowds.models import Entry, Publication, Submission
from mistakes import UserError

MAX_REASON = 1024
MAX_BONUS = 50_000


def approve(submissions: QuerySet[Submission], overturn: bool = False) -> int:
    """Approve those that await a decision, and with `overturn` those that were rejected."""
    statuses = [Submission.Status.SUBMITTED, *[Submission.Status.REJECTED] * overturn]
    return _decide(submissions.filter(status__in=statuses), Entry.Action.APPROVE, "")


def reject(submissions: QuerySet[Submission], reason: str) -> int:
    return _decide(
        submissions.filter(status=Submission.Status.SUBMITTED), Entry.Action.REJECT, _checked(reason)
    )


def bonus(workers: Iterable[Worker], amount: int, reason: str) -> int:
    """A worker gets the same amount for the same reason only once."""
    if not 0 < amount <= MAX_BONUS:
        raise UserError(f"A bonus must be from 0.01 to {MAX_BONUS // 100}.")
    reason, count = _checked(reason), 0
    digest = hashlib.sha256(reason.encode()).hexdigest()[:16]
    with transaction.atomic():
        for worker in workers:
            submission = _a_submission(worker)
            fee = crowd_of(submission.publication).bonus_fee(amount)
            key = f"bonus:{worker.id}:{amount}:{digest}"
            count += _enter(submission, key, Entry.Action.BONUS, amount=amount, fee=fee, reason=reason)
    return count


def block(worker: Worker, reason: str) -> int:
    """Keeps the worker from all of this requester's work at their crowd."""
    submission = _a_submission(worker)
    return _enter(submission, f"block:{worker.id}", Entry.Action.BLOCK, reason=_checked(reason))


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
                pays = submission.publication if action == Entry.Action.APPROVE else Publication()
                fields = {"amount": pays.reward, "fee": pays.fee, "reason": reason}
                count += _enter(submission, f"{action}:{submission.id}", action, **fields)
    return count


def _enter(submission: Submission, key: str, action: str, **fields: object) -> bool:
    new = intend(submission.publication, key, action, submission=submission, **fields)
    Publication.objects.filter(id=submission.publication_id).update(next_sync_at=timezone.now())
    return new


def _a_submission(worker: Worker) -> Submission:
    """Crowds tie a bonus to a piece of work."""
    if submission := worker.submissions.order_by("id").first():
        return submission
    raise UserError(f"{worker} did not come from a paid crowd.")


def _checked(reason: str) -> str:
    if not 0 < len(reason.strip()) <= MAX_REASON:
        raise UserError(f"Give a reason, of up to {MAX_REASON:,} characters. The worker will read it.")
    return reason.strip()
