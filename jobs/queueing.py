"""Starting, cancelling and waiting for jobs."""

import threading
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import Q
from django.utils import timezone

from errors import UserError
from jobs.current_user import current_user_id
from jobs.models import Job, Queue
from jobs.progress import Progress, silent

UNSEEN_AFTER = timedelta(seconds=6)
ENQUEUE_TRIES = 3


def enqueue(kind: str, title: str, key: str = "", parent: int | None = None, **arguments: Any) -> Job:
    """Record a job for a worker's sweep to send. While a job with this key is unfinished, return that one."""
    queue, _ = settings.TURNOUT_JOBS[kind]
    fields = {"kind": kind, "queue": queue, "title": title, "key": key, "arguments": arguments}
    # A twin may finish between the refusal and the look for it, so it is tried more than once.
    for _ in range(ENQUEUE_TRIES):
        try:
            with transaction.atomic():
                return Job.objects.create(**fields, parent_id=parent, owner_id=current_user_id())
        except IntegrityError:
            if key and (twin := Job.objects.filter(key=key, state__in=Job.UNFINISHED).first()):
                return twin
    raise UserError(
        f"“{title}” could not be started, as its owner or the job that it is part of has been deleted."
    )


def cancel(job: Job) -> None:
    """A running job stops when it next reports progress."""
    unfinished = Job.objects.filter(Q(id=job.id) | Q(parent=job), state__in=Job.UNFINISHED)
    unfinished.update(state=Job.State.CANCELLED, finished_at=timezone.now())


def retry(job: Job) -> None:
    """Parts that are done stay done."""
    stopped = Job.objects.filter(
        Q(id=job.id) | Q(parent=job), state__in=[Job.State.FAILED, Job.State.CANCELLED]
    )
    try:
        with transaction.atomic():
            stopped.update(state=Job.State.WAITING, error="", progress=0, step="", finished_at=None, deaths=0)
    except IntegrityError:
        raise UserError("The same job is already under way.") from None


def queues() -> list[str]:
    return sorted({queue for queue, _ in settings.TURNOUT_JOBS.values()})


def is_served(queue: str) -> bool:
    return Queue.objects.filter(name=queue, seen_at__gt=timezone.now() - UNSEEN_AFTER).exists()


def wait_for(job: Job, progress: Progress = silent) -> Any:
    """The job's result. Where no worker serves its queue, this process runs the Celery task itself."""
    stand_in: threading.Thread | None = None
    try:
        while not job.is_finished:
            if not (stand_in and stand_in.is_alive()) and not is_served(job.queue):
                stand_in = threading.Thread(target=_stand_in, args=[job], daemon=True)
                stand_in.start()
            time.sleep(0.05)
            job.refresh_from_db()
            if job.step and not job.is_finished:
                progress(job.progress, job.step)
            elif job.state == Job.State.WAITING and timezone.now() - job.created_at > UNSEEN_AFTER:
                progress(0, "Waiting for earlier jobs")
    except KeyboardInterrupt:
        cancel(job)
        raise
    if stand_in:
        stand_in.join()
    if job.state != Job.State.DONE:
        raise UserError(job.error or "The job was cancelled.")
    return job.result


def _stand_in(job: Job) -> None:
    from jobs.sweep import recover_lapsed
    from jobs.tasks import run_job

    try:
        recover_lapsed(job.queue)
        run_job.apply(args=[job.id])
    finally:
        connection.close()
