"""Unpacks a folder that the page's script has sent as one file.

A form would lose the files' folders, and the server would hold thousands of them open at once. The file has a line
of JSON, with the path and size of each, and then their contents.
"""

from pathlib import Path
from typing import Annotated

import msgspec
from django.core.files.uploadedfile import UploadedFile

from annotation.media.kinds import MAX_FILES
from errors import UserError

BYTES_AT_ONCE = 1 << 20
LONGEST_LIST = 100 * 10**6
Listing = list[tuple[str, Annotated[int, msgspec.Meta(ge=0)]]]
BROKEN = "The folder did not arrive whole: send it again, or as a zip archive."


def unpack(packed: UploadedFile, into: Path) -> None:
    try:
        listing = msgspec.json.decode(packed.readline(LONGEST_LIST), type=Listing)
    except (msgspec.MsgspecError, UnicodeError):
        raise UserError(BROKEN) from None
    if len(listing) > MAX_FILES:
        raise UserError(f"An import takes up to {MAX_FILES:,} files.")
    if not listing or sum(size for _, size in listing) != (packed.size or 0) - packed.tell():
        raise UserError(BROKEN)
    for name, size in listing:
        if any(part in ("", ".", "..") for part in name.split("/")) or set(name) & {"\\", "\0"}:
            raise UserError(f"{name[:100]!r} cannot be the name of a file.")
        if not (path := into / name).is_relative_to(into):
            raise UserError(BROKEN)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as copy:
                for start in range(0, size, BYTES_AT_ONCE):
                    copy.write(packed.read(min(BYTES_AT_ONCE, size - start)))
        except OSError as error:
            raise UserError(f"{name[:100]} cannot be stored ({error.strerror}).") from None
