"""A job made of parts, each a job of its own that any worker may take."""

import time
from typing import Any

from jobs import running
from jobs.models import Job
from jobs.progress import Progress
from jobs.queueing import enqueue
from jobs.sweep import recover_lapsed


def run_subjobs(kind: str, parts: dict[str, dict[str, Any]], progress: Progress) -> dict[str, Job]:
    """Run the parts of the current job, and return them by title once they have finished.

    After a crash, those that are done stay done. The caller works through the parts too, so that one worker is enough.
    """
    parent = running.current.get()
    known = {job.title: job for job in Job.objects.filter(parent_id=parent)}
    jobs = {title: known.get(title) or enqueue(kind, title, parent=parent, **parts[title]) for title in parts}
    unfinished = Job.objects.filter(parent_id=parent, state__in=Job.UNFINISHED).order_by("id")
    while left := list(unfinished.all()):
        waiting = next((job for job in left if job.state == Job.State.WAITING), None)
        progress(1 - len(left) / len(jobs), (waiting or left[0]).title)
        if waiting:
            running.run(waiting.id)
        else:
            recover_lapsed(left[0].queue)
            time.sleep(0.2)
    return {job.title: job for job in Job.objects.filter(parent_id=parent) if job.title in jobs}
