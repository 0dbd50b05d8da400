"""What a job found wrong with an upload, kept beside the files for the preview that it leads back to."""

from pathlib import Path

import msgspec

from console.uploading.doubts import Doubt

FILE = "stopped.json"


class Stopped(msgspec.Struct):
    # The preview's address, and its form as it was sent.
    page: str
    sent: str
    doubt: Doubt


def record(folder: Path, stopped: Stopped) -> None:
    (folder / FILE).write_bytes(msgspec.json.encode(stopped))


def stopped_in(folder: Path, page: str) -> Stopped | None:
    """Why the last job that this page started was stopped, if it was."""
    try:
        stopped = msgspec.json.decode((folder / FILE).read_bytes(), type=Stopped)
    except (OSError, msgspec.MsgspecError):
        return None
    return stopped if stopped.page == page else None
