"""What follows when a crowd reports a submission's status. Call under the study's lock."""

import hashlib
from collections.abc import Iterable

from django.db.models import QuerySet

from annotation.models import Assignment, Vote
from annotation.work.exclusion import withdraw
from crowds.models import Entry, Submission

# Work that is not paid for is not counted, and its seats open again.
WITHDRAWN_AS: dict[str, str] = {
    Submission.Status.REJECTED: Vote.Status.REJECTED,
    Submission.Status.RETURNED: Vote.Status.RETURNED,
    Submission.Status.TIMED_OUT: Vote.Status.RETURNED,
}


def erased_id(remote_id: str) -> str:
    """Enough to know the submission at the next sync, and so not to fetch its worker's data again."""
    return "erased-" + hashlib.sha256(remote_id.encode()).hexdigest()[:32]


class KnownSubmissions:
    def __init__(self, submissions: Iterable[Submission]) -> None:
        self.by_id = {submission.remote_id: submission for submission in submissions}

    def get(self, remote_id: str) -> Submission | None:
        return self.by_id.get(remote_id) or self.by_id.get(erased_id(remote_id))


def set_status(submission: Submission, status: str) -> None:
    """Follow the crowd's status. `submission` must have been read under the lock."""
    before = submission.status
    if status == before:
        return
    submission.status = status
    submission.save(update_fields=["status"])
    if status in WITHDRAWN_AS or before in WITHDRAWN_AS:
        withdraw(submission.publication.study, _work(submission), WITHDRAWN_AS.get(status, ""))
    if status == Submission.Status.APPROVED:
        _enter_payment(submission)


def _work(submission: Submission) -> QuerySet[Assignment]:
    if submission.hit_id:
        return Assignment.objects.filter(submission=submission)
    return submission.worker.assignments.all()


def _enter_payment(submission: Submission) -> None:
    """Crowds also approve by themselves after a time, and researchers can on the crowd's own site."""
    publication = submission.publication
    publication.entries.update_or_create(
        key=f"approve:{submission.id}",
        defaults={"state": Entry.State.DONE, "error": ""},
        create_defaults={
            "state": Entry.State.DONE,
            "action": Entry.Action.APPROVE,
            "submission": submission,
            "amount": publication.reward,
            "fee": publication.fee,
            "reason": "Approved outside Turnout",
        },
    )
