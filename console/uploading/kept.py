"""The files that a researcher has sent, kept for two days in a folder of their own."""

import secrets
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from annotation.media.kinds import is_media_name
from console.uploading.folders import unpack
from errors import UserError

KEPT_SECONDS = 2 * 86_400
GONE = "The files are no longer here: send them again."


def folder_named(name: str) -> Path:
    return Path(settings.MEDIA_ROOT, "uploads", name)


def folder_of(user_id: int, token: str) -> Path:
    return folder_named(f"{user_id}-{token}")


def files_in(folder: Path) -> list[Path]:
    """The tables come first, since the upload goes by the first name."""
    return sorted(
        (folder / "sent").glob("*"), key=lambda path: (path.is_dir() or is_media_name(path.name), path)
    )


def keep(user_id: int, files: Sequence[UploadedFile], folder: UploadedFile | None = None) -> str:
    """Store files and a packed folder for two days, and return the token by which the user comes back to them."""
    names = [Path(file.name or "").name for file in files]
    if not (files or folder) or len(set(names)) < len(names):
        raise UserError("Choose one or more files, each with a name of its own.")
    for old in Path(settings.MEDIA_ROOT, "uploads").glob("*"):
        if time.time() - old.stat().st_mtime > KEPT_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    token = secrets.token_hex(8)
    sent = folder_of(user_id, token) / "sent"
    sent.mkdir(parents=True)
    for name, file in zip(names, files, strict=True):
        with (sent / name).open("wb") as copy:
            shutil.copyfileobj(file, copy)
    try:
        if folder:
            unpack(folder, sent)
    except UserError:
        shutil.rmtree(sent.parent)
        raise
    return token


def discard_files(folder: Path) -> None:
    """Delete what was sent, and what its previews remember. A file of labels stays until its time is up."""
    shutil.rmtree(folder / "sent")
    for remembered in folder.glob("*.json"):
        remembered.unlink(missing_ok=True)
