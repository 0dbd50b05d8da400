"""A release as a zip, and the job that makes a large one."""

import secrets
import tempfile
import zipfile
from pathlib import Path
from typing import IO, Any

import msgspec
from django.urls import reverse

from annotation.models import Study
from errors import UserError
from jobs.models import Job
from jobs.progress import Progress, silent
from jobs.queueing import enqueue
from reports.release.archives import archive_path, discard_old_archives
from reports.release.choices import Choices

# Up to so many votes, and so many items, the zip is made while the researcher waits. Fewer where each has files.
ON_THE_SPOT, WITH_FILES = 20_000, 300


def is_small(study: Study) -> bool:
    items = study.dataset.item_count
    most = WITH_FILES if study.dataset.media_folder else ON_THE_SPOT
    return items <= most and not study.all_votes.order_by("id")[ON_THE_SPOT:].exists()


def write_zip(study: Study, choices: Choices, file: IO[bytes], progress: Progress = silent) -> None:
    """The release's folder, under the study's name."""
    from reports.release.writing import write_release

    with tempfile.TemporaryDirectory() as scratch:
        write_release(study, Path(scratch, study.name), choices, progress)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path in sorted(path for path in Path(scratch).rglob("*") if path.is_file()):
                archive.write(path, path.relative_to(scratch))


def start_release(study: Study, choices: Choices) -> Job:
    arguments = {
        "study_id": study.id,
        "choices": msgspec.to_builtins(choices),
        "token": secrets.token_hex(16),
    }
    return enqueue("release", f"Release {study}", "", None, **arguments)


def release_job(study_id: int, choices: dict[str, Any], token: str, progress: Progress) -> dict[str, Any]:
    """Make the zip. In its result, `next` is the page that offers it."""
    if not (study := Study.objects.filter(id=study_id).first()):
        raise UserError("The study has been deleted.")
    discard_old_archives()
    path = archive_path(study_id, token)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("wb") as file:
            write_zip(study, msgspec.convert(choices, Choices), file, progress)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return {"next": f"{reverse('release', args=[study.name])}?ready={token}"}
