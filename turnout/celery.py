"""The Celery app, and a worker for one queue."""

import os
import socket
import threading
import warnings

from celery import Celery
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "turnout.settings")

app = Celery("turnout", include=["jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


def work(queue: str) -> None:
    """The solo pool runs on every system, and shares an in-memory broker with the sweep."""
    from jobs.sweep import sweep_forever

    def send(job_id: int) -> None:
        app.send_task("jobs.run", args=[job_id], queue=queue)

    # The warning is about unpickling as root, and messages here are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    # A page about late acknowledgements, which jobs do not use, each time that the broker is lost.
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    threading.Thread(target=sweep_forever, args=[queue, send], daemon=True).start()
    app.Worker(
        pool="solo",
        queues=[queue],
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        prefetch_multiplier=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
