"""Takes votes out of the count without deleting them, and puts them back."""

from collections.abc import Iterable

from django.db.models import QuerySet

from annotation.models import Assignment, Study, Vote, Worker
from annotation.studies.locking import locked
from annotation.work import seats, shares, worker_states


def exclude(study: Study, workers: Iterable[Worker], excluded: bool = True) -> list[Worker]:
    """Exclude workers, which reopens their seats, or undo that. Returns those for whom anything changed.

    It has no bearing on their pay. Where a seat has since gone to someone else, a vote comes back as late.
    """
    with locked(study.id) as study:
        changed = [w for w in workers if worker_states.move(study, w, "exclude" if excluded else "include")]
        _take_over_from_files(study, {worker.id for worker in changed})
        from_files = study.all_votes.filter(worker__in=changed, assignment=None)
        # An expert's votes take no seat, so counting the seats again does not reach those from a file.
        experts = from_files.filter(worker__crowd=Worker.EXPERTS)
        if excluded:
            experts.filter(status=Vote.Status.EXPERT).update(status=Vote.Status.EXCLUDED)
        else:
            experts.filter(status=Vote.Status.EXCLUDED).update(status=Vote.Status.EXPERT)
            status = Vote.Status.COUNTED if study.imported else Vote.Status.LATE
            from_files.filter(status=Vote.Status.EXCLUDED).update(status=status)
        seats.recount(study, seats.pages_of(study, changed))
        if changed:
            shares.share_out(study)
    return changed


def _take_over_from_files(study: Study, worker_ids: set[int]) -> None:
    """From now on, removing an upload does not change whether these workers are excluded."""
    for upload_id, excluded in list(study.uploads.values_list("id", "excluded")):
        if worker_ids.intersection(excluded):
            study.uploads.filter(id=upload_id).update(excluded=sorted(set(excluded) - worker_ids))


def withdraw(study: Study, assignments: QuerySet[Assignment], status: str) -> None:
    """Give submitted pages a status that keeps them out of the count, or with an empty one put them back."""
    with locked(study.id) as study:
        pages = set(assignments.values_list("page_id", flat=True))
        assignments.exclude(withdrawn=Vote.Status.LATE).update(withdrawn=status)
        seats.recount(study, pages)
