"""Where the zips that jobs make wait to be downloaded."""

import shutil
import time
from pathlib import Path

from django.conf import settings

KEPT_SECONDS = 2 * 86_400


def _root() -> Path:
    return Path(settings.MEDIA_ROOT, "releases")


def archive_path(study_id: int, token: str) -> Path:
    return _root() / str(study_id) / f"{token}.zip"


def discard_old_archives() -> None:
    for path in _root().glob("*/*.zip"):
        if time.time() - path.stat().st_mtime > KEPT_SECONDS:
            path.unlink(missing_ok=True)


def discard_archives(study_id: int) -> None:
    """For when a study is deleted, or one of its workers erased."""
    shutil.rmtree(_root() / str(study_id), ignore_errors=True)
