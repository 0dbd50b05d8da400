"""Runs beside each Celery worker, and sends it the jobs that are waiting or whose worker died.

Brokers lose a running task when its worker is killed, or redeliver it only after an hour.
Sending from here also means that a web request never waits for the broker.
"""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from jobs.models import Job, Queue
from jobs.running import running_here

log = logging.getLogger(__name__)

MAX_DEATHS = 5
SWEEP_SECONDS = 0.2
UPKEEP_SECONDS = 2
# Only an idle worker sends, so a job that still waits after this long has lost its message.
RESEND_SECONDS = 2


def recover_lapsed(queue: str) -> None:
    now = timezone.now()
    lapsed = Job.objects.filter(
        queue=queue,
        state=Job.State.RUNNING,
        heartbeat_at__lt=now - timedelta(seconds=settings.TURNOUT_JOB_LAPSE_SECONDS),
    ).exclude(id__in=list(running_here))
    if lapsed.exists():
        lapsed.filter(deaths__lt=MAX_DEATHS - 1).update(state=Job.State.WAITING, deaths=F("deaths") + 1)
        lapsed.update(
            state=Job.State.FAILED,
            finished_at=now,
            error=f"Its worker died {MAX_DEATHS} times while running it, perhaps for lack of memory.",
        )


def sweep_forever(queue: str, send: Callable[[int], object]) -> None:
    sent_at: dict[tuple[int, int], float] = {}
    next_upkeep = 0.0
    while True:
        now = time.monotonic()
        try:
            if now >= next_upkeep:
                next_upkeep = now + UPKEEP_SECONDS
                Queue.objects.update_or_create(name=queue, defaults={"seen_at": timezone.now()})
                recover_lapsed(queue)
                for function in settings.TURNOUT_SCHEDULE.get(queue, []):
                    import_string(function)()
            sent_at = {job: at for job, at in sent_at.items() if now - at < RESEND_SECONDS}
            waiting = Job.objects.filter(queue=queue, state=Job.State.WAITING).order_by("id")
            # A busy worker leaves the sending to idle ones, or its own queue would fill with repeats.
            for job_id, attempt in [] if running_here else waiting.values_list("id", "attempt"):
                if (job_id, attempt) not in sent_at:
                    send(job_id)
                    sent_at[job_id, attempt] = now
        except Exception as error:  # The database or the broker is down. Both come back.
            log.warning("Could not sweep the %s queue: %s", queue, error)
            connection.close()
            time.sleep(1)
        time.sleep(SWEEP_SECONDS)
