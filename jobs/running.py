"""Runs one job: claims it, keeps its heartbeat, and records how it ended."""

import errno
import logging
import threading
from contextvars import ContextVar
from typing import Any

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from errors import UserError
from jobs.current_user import as_user
from jobs.models import Job

log = logging.getLogger(__name__)

BEAT_SECONDS = 0.5
NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
SQLITE_OUTAGES = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "READONLY", "PROTOCOL")
# A lost connection, a deadlock, too few resources, a lock that was not had, a shutdown, a system error.
POSTGRES_OUTAGES = ("08", "40", "53", "55P03", "57", "58")

# The ids of jobs that this process is running, which its own sweep must not take for dead.
running_here: set[int] = set()
# The id of the job in whose function we are.
current: ContextVar[int] = ContextVar("job")


class Stopped(BaseException):
    """The job was cancelled, or given to another worker. Not an Exception, so that no library swallows it."""


class Attempt:
    """One run of a job. Every write names the attempt, so a worker that was given up on changes nothing."""

    def __init__(self, job: Job) -> None:
        self.row = Job.objects.filter(id=job.id, state=Job.State.RUNNING, attempt=job.attempt)
        self.job = job
        self.share, self.step = 0.0, ""
        self.over = threading.Event()

    def progress(self, share: float, step: str) -> None:
        if self.over.is_set():
            raise Stopped
        self.share, self.step = share, step

    def beat(self) -> None:
        while not self.over.wait(BEAT_SECONDS):
            try:
                if not self.row.update(heartbeat_at=timezone.now(), progress=self.share, step=self.step):
                    self.over.set()
            except Error:
                connection.close()
        connection.close()

    def finish(self, state: str, **fields: Any) -> None:
        # Syncs and summaries come every few seconds, and are worth a line only when they fail.
        routine = self.job.key and state == Job.State.DONE
        log.log(logging.DEBUG if routine else logging.INFO, "Job %s (%s) is %s", self.job.id, self.job, state)
        self.row.update(state=state, finished_at=timezone.now(), **fields)


def run(job_id: int) -> None:
    """Does nothing unless the job is waiting, so a message that comes twice runs it once."""
    job = Job.objects.filter(id=job_id, state=Job.State.WAITING).first()
    if not job or not Job.objects.filter(id=job_id, state=job.state, attempt=job.attempt).update(
        state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat_at=timezone.now()
    ):
        return
    job.attempt += 1
    attempt = Attempt(job)
    heart = threading.Thread(target=attempt.beat, daemon=True)
    running_here.add(job_id)
    heart.start()
    outer = current.set(job_id)
    try:
        _, function = settings.TURNOUT_JOBS[job.kind]
        with as_user(job.owner_id):
            result = import_string(function)(progress=attempt.progress, **job.arguments)
        attempt.finish(Job.State.DONE, result=result, progress=1)
    except Stopped:
        pass
    except UserError as error:
        attempt.finish(Job.State.FAILED, error=str(error))
    except MemoryError:
        attempt.finish(Job.State.FAILED, error="It ran out of memory.")
    except Exception as error:
        if _is_outage(error):
            # No fault of the job: it will lapse, and run again.
            log.warning("Job %s (%s) lost the database: %s", job_id, job, error)
            connection.close()
        else:
            log.exception("Job %s (%s) failed", job_id, job)
            attempt.finish(Job.State.FAILED, error=_explained(error))
    finally:
        current.reset(outer)
        attempt.over.set()
        heart.join()
        running_here.discard(job_id)


def _is_outage(error: Exception) -> bool:
    """Whether the database is away, busy or full. SQLite also reports a faulty statement as an OperationalError."""
    if not isinstance(error, OperationalError):
        return isinstance(error, InterfaceError)
    cause: Any = error.__cause__
    if hasattr(cause, "sqlstate"):
        return not cause.sqlstate or cause.sqlstate.startswith(POSTGRES_OUTAGES)
    return getattr(cause, "sqlite_errorname", "").removeprefix("SQLITE_").startswith(SQLITE_OUTAGES)


def _explained(error: Exception) -> str:
    # The log may be on the same disk, and so have nothing to show.
    if isinstance(error, OSError) and error.errno in NO_SPACE:
        return "The disk is full: free some space, and try again."
    return f"It stopped on an unexpected {type(error).__name__}: see the log."
