"""Takes votes out of the count without deleting them, and puts them back."""

from collections.abc import Iterable

from django.db.models import QuerySet

from annotation.models import Assignment, Page, Study, Vote, Worker
from annotation.studies import audit
from annotation.work import leasing, seats
from annotation.work.voting import vote_status


def exclude(study: Study, workers: Iterable[Worker], excluded: bool = True) -> None:
    """Exclusion reopens the workers' seats. It has no bearing on their pay."""
    with seats.locked(study.id):
        audit.revise(study.id)
        for worker in workers:
            worker.excluded = excluded
            worker.save(update_fields=["excluded"])
            if excluded:
                leasing.give_up(study, worker)
            recount(worker.assignments.all())
            # Votes from a file have no assignment, and keep their seats either way.
            before, after = (Vote.Status.COUNTED, Vote.Status.EXCLUDED)[:: 1 if excluded else -1]
            worker.votes.filter(assignment=None, status=before).update(status=after)


def withdraw(assignments: QuerySet[Assignment], status: str) -> None:
    """Under the study's lock. An empty status puts them back."""
    assignments.update(withdrawn=status)
    for study_id in set(assignments.values_list("study_id", flat=True)):
        audit.revise(study_id)
    recount(assignments)


def recount(assignments: QuerySet[Assignment]) -> None:
    """Under the study's lock. Where a seat has since gone to someone else, votes come back as late ones."""
    for assignment in assignments.filter(state=Assignment.State.SUBMITTED).select_related("worker", "page"):
        worker, page = assignment.worker, assignment.page
        if assignment.withdrawn or worker.excluded:
            if assignment.seated:
                seats.free_seats(assignment.study_id, page.id)
            assignment.seated = False
        elif page.purpose == Page.Purpose.WORK and not (assignment.seated or worker.is_expert):
            assignment.seated = seats.take_seat(page.id)
        assignment.save(update_fields=["seated"])
        if page.settled:
            Page.objects.filter(id=page.id).update(settled=False)
        assignment.votes.update(
            status=vote_status(worker, page.purpose, assignment.seated, assignment.withdrawn)
        )
