"""How each preview of an upload was left, kept beside the files so that a reload or a failed job leads back to it."""

import hashlib
import secrets
from pathlib import Path

import msgspec

from console.uploading.doubts import Doubt


class Remembered(msgspec.Struct):
    # The preview's form, as a query.
    sent: str = ""
    # What a job that it started found wrong.
    doubt: Doubt | None = None


def remember(folder: Path, page: str, remembered: Remembered) -> None:
    """Keep it for the preview at this address. One that loads meanwhile never sees half of it."""
    draft = folder / f"{secrets.token_hex(8)}.part"
    draft.write_bytes(msgspec.json.encode(remembered))
    draft.replace(_file(folder, page))


def recall(folder: Path, page: str) -> Remembered:
    try:
        return msgspec.json.decode(_file(folder, page).read_bytes(), type=Remembered)
    except (OSError, msgspec.MsgspecError):
        return Remembered()


def _file(folder: Path, page: str) -> Path:
    return folder / f"{hashlib.sha256(page.encode()).hexdigest()[:16]}.json"
