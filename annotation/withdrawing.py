"""Takes votes out of the count without deleting them, and puts them back. Call under the study's lock."""

from django.db.models import QuerySet

from annotation import seats
from annotation.models import Assignment, Vote

IN_PLAY = (Vote.Status.COUNTED, Vote.Status.LATE)


def withdraw(assignments: QuerySet[Assignment], status: str) -> None:
    """Their seats open again."""
    for assignment in assignments.filter(state=Assignment.State.SUBMITTED):
        assignment.votes.filter(status__in=IN_PLAY).update(status=status)
        if Assignment.objects.filter(id=assignment.id, seated=True).update(seated=False):
            seats.free_seats(assignment.study_id, assignment.page_id)


def restore(assignments: QuerySet[Assignment], status: str) -> None:
    """Undo `withdraw`. Where a seat has since gone to someone else, the votes come back as late ones."""
    for assignment in assignments.filter(votes__status=status).distinct():
        seated = seats.take_seat(assignment.page_id)
        Assignment.objects.filter(id=assignment.id).update(seated=seated)
        assignment.votes.update(status=Vote.Status.COUNTED if seated else Vote.Status.LATE)
