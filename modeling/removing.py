"""Removes a model's run, with its predictions, its job and its folder."""

import shutil
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotation.studies import audit
from annotation.studies.locking import mark_figures_stale
from annotation.studies.sharing import Role, role_in
from errors import UserError
from jobs.current_user import current_user
from jobs.models import Job
from modeling.models import Run


def may_remove(run: Run) -> bool:
    """Whether the present user may. A dataset's own run stands in all of its studies, so fewer may remove that."""
    if not (user := current_user()):
        return True
    if run.study:
        return role_in(run.study, user) >= Role.COLLABORATOR
    started_it = run.job is not None and run.job.owner_id == user.id
    return role_in(run.dataset, user) >= (Role.COLLABORATOR if started_it else Role.OWNER)


def removable(runs: QuerySet[Run]) -> list[Run]:
    """The runs, each with whether the present user could remove it now, as `is_removable`."""
    found = list(runs.select_related("job", "study", "dataset"))
    for run in found:
        vars(run)["is_removable"] = (not run.job or run.job.is_finished) and may_remove(run)
    return found


def what_goes(run: Run) -> dict[str, int]:
    """How many of each thing would go with the run."""
    counts = {"prediction": run.predictions.count(), "trained model": int(run.has_model)}
    return {what: count for what, count in counts.items() if count}


def remove_run(run: Run) -> None:
    """Remove a run, unless a job is making or using it."""
    with transaction.atomic():
        # In the order in which an import takes its locks.
        studies = run.dataset.studies.filter(id=run.study_id) if run.study_id else run.dataset.studies.all()
        for study_id in studies.order_by("id").values_list("id", flat=True):
            mark_figures_stale(study_id)
        # Locking its job keeps that from being tried again meanwhile.
        job = Job.objects.select_for_update().filter(id=run.job_id or 0).first()
        if not Run.objects.filter(id=run.id).exists():
            raise UserError(f"{run} has been removed already.")
        if job and not job.is_finished:
            raise UserError(
                f"The job of {run} is under way: cancel it, or let it finish, and then remove the run."
            )
        for arguments in Job.objects.filter(state__in=Job.UNFINISHED).values_list("arguments", flat=True):
            if str(run.id) in _runs_used(arguments):
                raise UserError(
                    f"A job is labelling items with {run}: let it finish, and then remove the run."
                )
        audit.record(run.study or run.dataset, f"Removed {run}, with {run.predictions.count():,} predictions")
        Run.objects.filter(id=run.id).delete()
        if job:
            job.delete()
    shutil.rmtree(run.folder, ignore_errors=True)


def _runs_used(arguments: dict[str, Any]) -> set[str]:
    """The numbers of the runs whose models a job with these arguments applies."""
    return {str(arguments.get("source_id")), str(arguments.get("options", {}).get("run"))}
