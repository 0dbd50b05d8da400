"""Where cleaned files lie: each dataset has a folder of its own, in which a file is named by its content."""

import hashlib
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from annotation.models import Dataset

MEDIA = "media"


def root() -> Path:
    return Path(settings.MEDIA_ROOT, MEDIA)


def new_folder_name() -> str:
    """Random, since ids come again after a restore."""
    return secrets.token_hex(8)


def folder_of(dataset: Dataset) -> Path | None:
    """None for a dataset that has no files."""
    return root() / dataset.media_folder if dataset.media_folder else None


def write_file(folder: Path | None, content: bytes, ending: str) -> str:
    """Store a file unless it is there, and return its name. Without a folder, only name it."""
    name = f"{hashlib.sha256(content).hexdigest()[:32]}.{ending}"
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), (folder / name).open("xb") as file:
            file.write(content)
            file.flush()
            # The rows that name it will survive a power cut, and so must the file.
            os.fsync(file.fileno())
    return name


def remove_files(dataset: Dataset) -> None:
    if folder := folder_of(dataset):
        shutil.rmtree(folder, ignore_errors=True)
