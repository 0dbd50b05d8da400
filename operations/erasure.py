"""Erases workers on request. The ledger keeps its amounts, under a name that leads to nobody."""

import secrets
import time
from collections.abc import Sequence
from functools import partial

from django.db import DatabaseError, connection, transaction
from django.db.models import Value
from django.db.models.functions import Replace

from annotation import sql
from annotation.models import Study, VoteVersion, Worker
from annotation.studies import audit
from annotation.studies.locking import locked
from annotation.work import seats, shares, worker_states
from crowds.decisions import require_no_blocks
from crowds.models import Entry, Submission
from crowds.submissions import erased_id
from errors import UserError
from marketplace.models import Assignment as MarketplaceAssignment
from marketplace.models import Bonus
from operations.names_in_uploads import forget_worker
from reports.models import Summary
from reports.release.archives import discard_archives

CHECKPOINT_TRIES = 5


def erase(workers: Sequence[Worker]) -> None:
    """Delete all that these workers gave, or nothing if one has unpaid work. Their pages go to others."""
    with transaction.atomic():
        for worker in workers:
            with locked(worker.study_id) as study:
                _erase(study, worker)
        transaction.on_commit(remove_traces)


def _erase(study: Study, worker: Worker) -> None:
    entries = Entry.objects.filter(submission__worker=worker)
    if (
        worker.submissions.filter(status__in=Submission.UNDECIDED).exists()
        or entries.filter(state__in=Entry.OPEN).exists()
    ):
        raise UserError(
            f"{worker} has work in {study} that is not yet paid: approve it and sync, then erase."
        )
    require_no_blocks(study.workers.filter(id=worker.id))
    name, nobody = worker.pseudonym, f"erased-{secrets.token_hex(6)}"
    pages = seats.pages_of(study, [worker])
    forget_worker(study, worker)
    if not worker_states.move(
        study, worker, "erase", outside_id=nobody, pseudonym=nobody, arrived_at=study.created_at
    ):
        return
    VoteVersion.objects.filter(vote__worker=worker).delete()
    for related in (worker.votes, worker.assignments, worker.remarks, worker.edits, worker.comments):
        related.all().delete()
    seats.recount(study, pages)
    shares.share_out(study)
    for submission in worker.submissions.all():
        # The built-in marketplace keeps its own copy of the answers and reasons, in this same database.
        MarketplaceAssignment.objects.filter(code=submission.remote_id).update(answer="")
        Bonus.objects.filter(assignment__code=submission.remote_id).update(reason="")
        blank = {"answer": "", "set_aside": "", "warning": "", "seconds": None}
        Submission.objects.filter(id=submission.id).update(remote_id=erased_id(submission.remote_id), **blank)
    entries.update(reason="", error="", remote_id="")
    study.events.update(what=Replace("what", Value(name), Value(nobody)))
    audit.record(study, f"Erased a worker, now {nobody}")
    # Stored figures name them too.
    Summary.objects.filter(study=study).delete()
    study.item_indexes.all().delete()
    transaction.on_commit(partial(discard_archives, study.id))


def remove_traces() -> None:
    """Write SQLite's file and its log afresh, since deleted text lingers in their unused space."""
    if connection.vendor != "sqlite":
        return
    try:
        sql.execute("VACUUM")
        for _ in range(CHECKPOINT_TRIES):
            [(is_busy, _, _)] = sql.rows("PRAGMA wal_checkpoint(TRUNCATE)")
            if not is_busy:
                return
            time.sleep(0.2)
        problem = "it is busy"
    except DatabaseError as error:
        problem = str(error)
    raise UserError(
        f"They are erased, but traces may remain in the database file, which could not be rewritten: {problem}. "
        "Run `turnout erase --traces` to finish."
    )
