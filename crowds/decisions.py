"""A researcher's decisions on workers. Those that cost money go into the ledger, for the next sync to send.

Each function returns how many entries were new, so deciding twice pays once.
"""

import hashlib
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.models import Study, Worker
from annotation.studies import audit
from annotation.studies.locking import locked
from annotation.work import exclusion, worker_states
from crowds.catalogue import crowd_class, crowd_of
from crowds.ledger import conclude, intend
from crowds.models import Entry, Publication, Submission
from errors import UserError

MAX_REASON = 1024
MAX_BONUS = 50_000
Status, Action = Submission.Status, Entry.Action


READY = Q(status=Status.SUBMITTED) | Q(status=Status.WORKING, worker__finished=True)
# What our own record shows as done. A completion code proves nothing, as it can be passed on.
COMPLETE = Q(hit__isnull=False) | Q(worker__finished=True)
ON_ITS_WAY = Exists(
    Entry.objects.filter(submission=OuterRef("id"), action__in=["approve", "reject"], state__in=Entry.OPEN)
)


def undecided(study: Study) -> QuerySet[Submission]:
    """The work that is ready for a decision, and has none on its way."""
    return Submission.objects.filter(READY, ~ON_ITS_WAY, publication__study=study)


def approve(submissions: QuerySet[Submission], regardless: bool = False) -> int:
    """Approve what our own record shows some work for. `regardless` also takes in the rejected and the empty."""
    if not regardless:
        worked = Q(hit__isnull=False) | Q(worker__pages_done__gt=0)
        return _decide(submissions.filter(READY & worked), Action.APPROVE, "")
    for crowd in (
        submissions.filter(status=Status.REJECTED).values_list("publication__crowd", flat=True).distinct()
    ):
        if not crowd_class(crowd).CAN_OVERTURN:
            raise UserError(f"A rejection on {crowd} can be undone only on its own site.")
    return _decide(submissions.filter(READY | Q(status=Status.REJECTED)), Action.APPROVE, "")


def reject(submissions: QuerySet[Submission], reason: str) -> int:
    """Reject those that are still undecided."""
    check_rejection(submissions, reason)
    return _decide(submissions.filter(status=Status.SUBMITTED), Action.REJECT, reason.strip())


def check_rejection(submissions: QuerySet[Submission], reason: str) -> None:
    """Refuse a reason that the submissions' crowds would not take."""
    for crowd in submissions.values_list("publication__crowd", flat=True).distinct():
        if len(reason.strip()) < (least := crowd_class(crowd).SHORTEST_REJECTION):
            raise UserError(f"A rejection on {crowd} needs a reason of {least} characters or more.")
    _checked(reason)


def bonus(workers: Iterable[Worker], amount: int, reason: str) -> int:
    """Pay each worker a bonus. They get the same amount for the same reason only once."""
    digest = hashlib.sha256(_checked(reason).encode()).hexdigest()[:16]
    with transaction.atomic():
        return sum(
            enter_bonus(worker, f"bonus:{worker.id}:{amount}:{digest}", amount, reason) for worker in workers
        )


def enter_bonus(worker: Worker, key: str, amount: int, reason: str) -> bool:
    """Record a bonus under this key. False if it already stands."""
    if not 0 < amount <= MAX_BONUS:
        raise UserError(f"A bonus must be from 0.01 to {MAX_BONUS // 100}.")
    # Crowds tie a bonus to a piece of work.
    submission = worker.submissions.order_by("id").last()
    if not submission:
        raise UserError(f"{worker} did not come from a paid crowd, so no bonus can be sent.")
    crowd = crowd_of(submission.publication)
    crowd.require_right_to_spend()
    fee = crowd.bonus_fee(amount)
    return _enter(submission, key, Action.BONUS, amount=amount, fee=fee, reason=_checked(reason))


def block(study: Study, workers: Iterable[Worker], reason: str, blocked: bool = True) -> int:
    """No more pages in this study; on an MTurk endpoint, no more of the requester's HITs at all."""
    action = Action.BLOCK if blocked else Action.UNBLOCK
    with locked(study.id) as study:
        changed = [worker for worker in workers if worker_states.move(study, worker, action)]
        for submission in _first_submissions(changed):
            if crowd_of(submission.publication).CAN_BLOCK:
                _tell_crowd(submission, action, _checked(reason) if blocked else "")
    return len(changed)


def blocked_elsewhere(worker: Worker) -> bool:
    """Whether another study on the same endpoint blocks this person, which keeps them from all of its HITs."""
    endpoints = worker.submissions.values("publication__endpoint")
    same = Worker.objects.filter(crowd=worker.crowd, outside_id=worker.outside_id, blocked=True).exclude(
        id=worker.id
    )
    return same.filter(submissions__publication__endpoint__in=endpoints).exists()


def require_no_blocks(workers: QuerySet[Worker]) -> None:
    """Refuse to forget workers whom a crowd blocks for us, as that block could never be lifted."""
    for submission in _first_submissions(workers.filter(blocked=True)):
        if crowd_of(submission.publication).CAN_BLOCK:
            raise UserError(
                f"{submission.worker} is blocked through {submission.publication}, and nothing could lift "
                "that afterwards: unblock them first."
            )


def exclude(study: Study, workers: Iterable[Worker], excluded: bool = True) -> int:
    """Take workers' votes out of the count and offer them no more of this study's work, or undo that."""
    with locked(study.id) as study:
        changed = exclusion.exclude(study, workers, excluded)
        for submission in _first_submissions(changed):
            if crowd_of(submission.publication).HANDS_OUT_WORK:
                _tell_crowd(submission, Action.EXCLUDE if excluded else Action.INCLUDE)
        if changed:
            study.publications.update(next_sync_at=timezone.now())
    return len(changed)


def _first_submissions(workers: Iterable[Worker]) -> list[Submission]:
    """One submission of each worker who has any, by which their crowd knows them."""
    return [submission for worker in workers for submission in worker.submissions.order_by("id")[:1]]


def _tell_crowd(submission: Submission, action: str, reason: str = "") -> None:
    _enter(submission, f"{action}:{submission.worker_id}:{submission.entries.count()}", action, reason=reason)


def resolve(entry: Entry, happened: bool) -> None:
    """A person's word on a call whose outcome the crowd does not show."""
    if entry.state != Entry.State.UNKNOWN or entry.action != Action.BONUS:
        raise UserError(f"{entry} is not a bonus with an unknown outcome.")
    state = Entry.State.DONE if happened else Entry.State.CANCELLED
    with locked(entry.publication.study_id) as study:
        audit.record(study, f"Marked the bonus {entry} as {'paid' if happened else 'not paid'}")
        conclude(crowd_of(entry.publication), entry, state, error="" if happened else "Marked as not paid.")


def _decide(submissions: QuerySet[Submission], action: str, reason: str) -> int:
    """Enter an approval or a rejection for each. One that is on its way stands, so that the two can never race."""
    study_id = submissions.values_list("publication__study_id", flat=True).first()
    if study_id is None:
        return 0
    count = 0
    with locked(study_id):
        found = list(submissions.filter(~ON_ITS_WAY).select_related("publication").order_by("id"))
        for publication in {submission.publication for submission in found if action == Action.APPROVE}:
            crowd_of(publication).require_right_to_spend()
        for submission in found:
            publication = submission.publication
            money = {"amount": publication.reward, "fee": publication.fee} if action == Action.APPROVE else {}
            count += _enter(submission, f"{action}:{submission.id}", action, reason=reason, **money)
    return count


def _enter(submission: Submission, key: str, action: str, **fields: object) -> bool:
    """Record a call about a submission, and ask for a sync to send it."""
    new = intend(submission.publication, key, action, submission=submission, **fields)
    Publication.objects.filter(id=submission.publication_id).update(next_sync_at=timezone.now())
    return new


def _checked(reason: str) -> str:
    if not 0 < len(reason.strip()) <= MAX_REASON:
        raise UserError(f"Give a reason, of up to {MAX_REASON:,} characters.")
    return reason.strip()
