"""Takes votes out of the count without deleting them, and puts them back."""

from collections.abc import Iterable

from django.db.models import QuerySet

from annotation.models import Assignment, Study, Vote, Worker
from annotation.studies.locking import locked
from annotation.work import seats, worker_states


def exclude(study: Study, workers: Iterable[Worker], excluded: bool = True) -> list[Worker]:
    """Exclude workers, which reopens their seats, or undo that. Returns those for whom anything changed.

    It has no bearing on their pay. Where a seat has since gone to someone else, a vote comes back as late.
    """
    with locked(study.id) as study:
        changed = [w for w in workers if worker_states.move(study, w, "exclude" if excluded else "include")]
        if not excluded:
            from_files = study.votes.filter(worker__in=changed, assignment=None, status=Vote.Status.EXCLUDED)
            from_files.update(status=Vote.Status.COUNTED if study.imported else Vote.Status.LATE)
        seats.recount(study, seats.pages_of(study, changed))
    return changed


def withdraw(study: Study, assignments: QuerySet[Assignment], status: str) -> None:
    """Give submitted pages a status that keeps them out of the count, or with an empty one put them back."""
    with locked(study.id) as study:
        pages = set(assignments.values_list("page_id", flat=True))
        assignments.exclude(withdrawn=Vote.Status.LATE).update(withdrawn=status)
        seats.recount(study, pages)
