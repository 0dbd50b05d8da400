"""Takes workers' names out of the record of their uploads. A file, a sheet or a column often bears one."""

import re
from collections.abc import Iterable

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Replace

from annotation.models import Study, Upload, Worker

# The parts of a reading that may name people.
NAMING = ("worker", "sheet", "leave_out")


def uploads_of(worker: Worker) -> QuerySet[Upload]:
    """The uploads that have a vote by this worker."""
    theirs = Q(id__in=worker.votes.values("upload_id")) | Q(id__in=worker.votes.values("versions__upload_id"))
    return Upload.objects.filter(theirs)


def forget_names(study: Study, upload: Upload, names: Iterable[str], instead: str) -> None:
    """Replace these names in an upload, and wherever the study has repeated the names of its files."""
    parts = [part for part in NAMING if part in upload.reading]
    everything = " ".join([*upload.files, *(upload.reading[part] for part in parts)]).lower()
    spelled = [re.split(r"[\s_-]+", name.lower()) for name in names if re.search(r"[^\W\d_]", name)]
    patterns = [r"[\s_-]+".join(map(re.escape, words)) for words in spelled if words[0] in everything]
    if not patterns:
        return
    name = re.compile(
        rf"(?<![^\W_])(?:{'|'.join(sorted(patterns, key=len, reverse=True))})(?![^\W_])", re.IGNORECASE
    )
    renamed = {file: name.sub(instead, file) for file in upload.files}
    upload.files = list(renamed.values())
    upload.reading |= {part: name.sub(instead, upload.reading[part]) for part in parts}
    upload.save(update_fields=["files", "reading"])
    for old, new in ((old, new) for old, new in renamed.items() if old != new):
        study.events.update(what=Replace("what", Value(old), Value(new)))
        if study.imported:
            study.title = study.title.replace(old, new)[:128]
            study.save(update_fields=["title"])
            study.dataset.files = [file.replace(old, new) for file in study.dataset.files]
            study.dataset.save(update_fields=["files"])
