"""Erases a worker on request. The ledger keeps its amounts, under a name that leads to nobody."""

import secrets

from django.db import connection
from django.db.models import Value
from django.db.models.functions import Replace

from annotation.models import Worker
from annotation.studies import audit
from annotation.work import exclusion, seats
from crowds.models import Entry, Submission
from crowds.submissions import erased_id
from errors import UserError


def erase(worker: Worker) -> None:
    """Their seats open again."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA secure_delete = ON")
    with seats.locked(worker.study_id) as study:
        entries = Entry.objects.filter(submission__worker=worker)
        undecided = worker.submissions.filter(
            status__in=[Submission.Status.WORKING, Submission.Status.SUBMITTED]
        )
        if undecided.exists() or entries.filter(state__in=Entry.OPEN).exists():
            raise UserError(
                f"{worker} has work in {study} that is not yet paid: approve it and sync, then erase."
            )
        exclusion.exclude(study, [worker])
        for related in (worker.votes, worker.assignments, worker.remarks):
            related.all().delete()
        for submission in worker.submissions.all():
            blank = {"answer": "", "set_aside": "", "warning": "", "seconds": None}
            Submission.objects.filter(id=submission.id).update(
                remote_id=erased_id(submission.remote_id), **blank
            )
        entries.update(reason="", error="", remote_id="")
        nobody = f"erased-{secrets.token_hex(6)}"
        study.events.update(what=Replace("what", Value(worker.pseudonym), Value(nobody)))
        audit.record(study, f"Erased a worker, now {nobody}")
        # Stored figures name them too.
        if hasattr(study, "summary"):
            study.summary.delete()
        Worker(
            id=worker.id,
            study=study,
            crowd=worker.crowd,
            outside_id=nobody,
            pseudonym=nobody,
            arrived_at=study.created_at,
            link_version=worker.link_version + 1,
            blocked=True,
        ).save()
