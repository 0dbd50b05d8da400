"""What follows when a crowd reports a submission's status. Call under the study's lock."""

from django.db.models import QuerySet

from annotation.models import Assignment, Vote
from annotation.withdrawing import restore, withdraw
from crowds.models import Entry, Submission


def set_status(submission: Submission, status: str) -> None:
    before = Submission.objects.values_list("status", flat=True).get(id=submission.id)
    if status == before:
        return
    submission.status = status
    submission.save(update_fields=["status"])
    if status == Submission.Status.REJECTED:
        withdraw(_work(submission), Vote.Status.REJECTED)
    elif before == Submission.Status.REJECTED:
        restore(_work(submission), Vote.Status.REJECTED)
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
