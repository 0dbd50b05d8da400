"""The one job that talks to a crowd: sends the ledger, fetches work, and orders replacements."""

import time
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from annotation.models import Study
from annotation.studies.locking import locked
from annotation.work import adaptive, leasing
from crowds import ledger
from crowds.base import Crowd, NoReply
from crowds.catalogue import crowd_of
from crowds.models import Entry, Publication, Submission
from errors import UserError
from jobs.models import Job
from jobs.progress import Progress, silent
from jobs.queueing import enqueue, wait_for

PAUSES_AFTER_NO_REPLY = (0.2, 0.5, 1, 2)


def start_sync(publication: Publication, thorough: bool = False) -> Job:
    """If a sync is already under way, that one is returned and another follows it."""
    Publication.objects.filter(id=publication.id).update(next_sync_at=timezone.now())
    key = f"sync:{publication.id}"
    # Syncs come every half minute, and only the recent ones are of interest.
    Job.objects.filter(key=key, finished_at__lt=timezone.now() - timedelta(minutes=5)).delete()
    return enqueue("sync", f"Sync {publication}", key, publication_id=publication.id, thorough=thorough)


def sync_now(publication: Publication, progress: Progress = silent, thorough: bool = False) -> None:
    """Waits for a sync that began after this call."""
    asked = timezone.now()
    while True:
        job = start_sync(publication, thorough)
        try:
            wait_for(job, progress)
        except UserError:
            if job.created_at >= asked:
                raise
        if job.created_at >= asked:
            return publication.refresh_from_db()


def enqueue_due() -> None:
    for publication in Publication.objects.filter(next_sync_at__lte=timezone.now()).select_related("study"):
        start_sync(publication)


def sync_job(publication_id: int, thorough: bool, progress: Progress) -> None:
    row = Publication.objects.filter(id=publication_id)
    next_sync = timezone.now() + timedelta(seconds=settings.TURNOUT_SYNC_SECONDS)
    if not row.update(next_sync_at=next_sync):
        return  # Its study has been deleted.
    try:
        crowd = crowd_of(row.select_related("study").get())
        for pause in (*PAUSES_AFTER_NO_REPLY, None):
            try:
                _sync(crowd, progress, thorough)
                break
            except NoReply:
                if pause is None:
                    raise
                time.sleep(pause)
    except UserError as error:
        row.update(problem=str(error))
        raise
    row.update(synced_at=timezone.now(), problem="")
    if is_settled(crowd):
        row.filter(next_sync_at=next_sync).update(next_sync_at=None)


def _sync(crowd: Crowd, progress: Progress, thorough: bool) -> None:
    """Send what is decided, read the crowd, order what is then missing, and send that."""
    publication = crowd.publication
    ledger.settle(crowd, progress)
    crowd.fetch(progress, thorough)
    with locked(publication.study_id) as study:
        leasing.reap_all(study)
        publication.refresh_from_db(fields=["state", "budget", "round"])
        # A round may have begun, and been published, while the crowd was being read.
        crowd.study = publication.study = study
        is_open = publication.state == Publication.State.OPEN and study.state == Study.State.OPEN
        if is_open and publication.round == study.round:
            adaptive.judge_all(study)
            affordable = (publication.budget - ledger.committed(crowd)) // max(publication.price, 1)
            crowd.order(max(affordable, 0) if publication.price else 10**9, reopen=False)
    ledger.settle(crowd, progress)


def is_settled(crowd: Crowd) -> bool:
    """Whether nothing more can happen at the crowd, so that syncs can end."""
    return not (
        crowd.open_places()
        or crowd.is_recruiting()
        or crowd.publication.submissions.filter(status__in=Submission.UNDECIDED).exists()
        or crowd.publication.entries.filter(state__in=Entry.OPEN).exists()
    )
