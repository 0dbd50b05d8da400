"""Takes a worker out of the record of a study's uploads. A file, a sheet or a column often bears their name."""

import shutil
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.imports.naming import SOURCE, TITLE
from annotation.models import Study, Worker
from jobs.models import Job
from tabular.table import column_name


def forget_worker(study: Study, worker: Worker) -> None:
    """Take a worker out of each upload's names and counts. Call it while their votes are still stored."""
    for upload in study.uploads.defer("rejections", "truths"):
        votes = study.all_votes.filter(Q(upload=upload) | Q(id__in=upload.versions.values("vote_id")))
        theirs = votes.filter(worker=worker)
        if count := theirs.count():
            lost = theirs.exclude(item__in=votes.exclude(worker=worker).values("item")).count()
            upload.vote_count = max(upload.vote_count - count, 0)
            upload.worker_count = max(upload.worker_count - 1, 0)
            upload.item_count = max(upload.item_count - lost, 0)
            upload.added = max(upload.added - theirs.filter(upload=upload).count(), 0)
        elif not _mentions(str([upload.files, *upload.reading.values()]), worker):
            continue
        # No pattern finds every spelling of a name, so nothing that could hold one is kept.
        upload.files, upload.reading = [], {}
        upload.save()
    _forget_copies(study, worker)
    for job in import_jobs(study):
        # A job that failed has kept its files.
        folder = Path(settings.MEDIA_ROOT, "uploads", job.arguments["folder"])
        transaction.on_commit(partial(shutil.rmtree, folder, ignore_errors=True))
    import_jobs(study).delete()


def import_jobs(study: Study) -> QuerySet[Job]:
    """The finished jobs that read votes for a study. Their readings, notes and errors may name workers."""
    jobs = Job.objects.filter(arguments__reader="import_votes", arguments__options__name=study.name)
    return jobs.exclude(state__in=Job.UNFINISHED)


def _forget_copies(study: Study, worker: Worker) -> None:
    """Release 0.1.0 copied a file's name to the audit log, and to the study and the dataset that it made."""
    for event in study.events.filter(what__startswith="Imported "):
        said, _, file = event.what.partition(" from ")
        if _mentions(file, worker):
            study.events.filter(id=event.id).update(what=said)
    if not study.imported:
        return
    if study.title.startswith("Votes from ") and _mentions(study.title, worker):
        Study.objects.filter(id=study.id).update(title=TITLE)
    for upload_id, title in list(study.uploads.values_list("id", "title")):
        if _mentions(title, worker):
            study.uploads.filter(id=upload_id).update(title="")
    if _mentions(str(study.dataset.files), worker):
        study.dataset.files = [SOURCE]
        study.dataset.save(update_fields=["files"])


def _mentions(text: str, worker: Worker) -> bool:
    """Whether a text has a worker's name. A bare number could stand there for any reason."""
    return any(map(str.isalpha, worker.outside_id)) and column_name(worker.outside_id) in column_name(text)
