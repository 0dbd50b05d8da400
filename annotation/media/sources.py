"""A file that came with an import, on disk or in a zip archive."""

import hashlib
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from annotation.media.kinds import MAX_FILE_BYTES, REFUSED, Unusable, ending_of
from tabular.files import DAMAGE


@dataclass(frozen=True)
class Source:
    # Its whole path, in which an archive counts as a folder, and how many of the last parts lie within what was given.
    parts: tuple[str, ...]
    depth: int = 1
    place: Path | zipfile.ZipInfo | None = None
    archive: zipfile.ZipFile | None = None
    # Why it cannot be used, where that is known without opening it.
    problem: str = ""

    @property
    def name(self) -> str:
        """Its path, from the folder or archive that was given."""
        return "/".join(self.parts[-self.depth - 1 :])

    def open(self) -> IO[bytes]:
        if isinstance(self.place, Path):
            return self.place.open("rb")
        assert self.archive and self.place
        return self.archive.open(self.place)

    def read(self) -> bytes:
        """Its content, or Unusable."""
        try:
            with self.open() as file:
                return file.read(MAX_FILE_BYTES)
        except (*DAMAGE, OSError, RuntimeError) as error:
            cause = getattr(error, "strerror", "") or "its archive is damaged, or needs a password"
            raise Unusable(f"cannot be opened ({cause})") from None

    @cached_property
    def digest(self) -> str:
        """A hash of its content. Empty if it cannot be opened."""
        try:
            return hashlib.sha256(self.read()).hexdigest()
        except Unusable:
            return ""


def problem_with(name: str, size: int) -> str:
    """Why a file of this name and size cannot be used, or nothing."""
    if (ending := ending_of(name)) in REFUSED:
        return REFUSED[ending][1]
    if size > MAX_FILE_BYTES:
        return f"is larger than {MAX_FILE_BYTES // 10**6} MB"
    return "" if size else "is empty"
