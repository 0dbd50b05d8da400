"""The job that stores an upload."""

from pathlib import Path
from typing import Any

from console.uploading.doubts import doubt_of
from console.uploading.kept import GONE, discard_files, files_in, folder_named
from console.uploading.remembered import Remembered, remember
from console.uploading.storing import READERS
from console.uploading.wording import Words, without_flags
from errors import UserError
from jobs.models import Job
from jobs.progress import Progress
from jobs.queueing import enqueue

# A larger upload waits its turn behind training, and leaves the quick queue free.
QUICK_BYTES = 50 * 10**6


def start_reading(
    folder: Path, reader: str, title: str, options: dict[str, Any], page: str, sent: str
) -> Job:
    """Start storing an upload. `page` is its preview, and `sent` that page's form, to come back to if it fails."""
    is_quick = sum(file.stat().st_size for file in folder.rglob("*")) < QUICK_BYTES and reader != "predict"
    kind = "upload" if is_quick else "long upload"
    arguments = {"folder": folder.name, "reader": reader, "options": options, "page": page, "sent": sent}
    return enqueue(kind, title, f"upload {folder.name}", None, **arguments)


def job_that_took(user_id: int, folder: Path) -> Job | None:
    """The job that has stored an upload, or is storing it."""
    jobs = Job.objects.filter(owner_id=user_id, arguments__folder=folder.name)
    return jobs.filter(state__in=[*Job.UNFINISHED, Job.State.DONE]).order_by("id").last()


def upload_job(
    folder: str, reader: str, options: dict[str, Any], progress: Progress, page: str = "", sent: str = ""
) -> dict[str, Any]:
    """Store an upload. In its result, `next` is the page that shows what was made."""
    place = folder_named(folder)
    if not (files := files_in(place)):
        raise UserError(GONE)
    words = Words(of_predictions=reader == "import_predictions")
    try:
        result = READERS[reader](files, progress, **options)
    except UserError as error:
        doubt = doubt_of(error, words)
        remember(place, page, Remembered(sent, doubt))
        raise UserError(doubt.problem) from None
    discard_files(place)
    return result | {"notes": [words.say(without_flags(note)) for note in result.get("notes", [])]}
