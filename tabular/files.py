"""Opens a file, compressed or not, and names the cause when its bytes cannot be read."""

import bz2
import gzip
import io
import json
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from mistakes import UserError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Reddit's dumps are written with a 2 GiB window, which the decoder refuses unless told.
LARGE_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}

DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": lambda file: zstd.open(file, options=LARGE_WINDOW),
}


@contextmanager
def open_text(path: Path) -> Iterator[tuple[TextIO, Callable[[], int]]]:
    """The file's text with \\n for every line end, and a function for how far into the file we are."""
    with path.open("rb") as file:
        start = file.peek(10)
        stream: Any = next(
            (unpack(file) for magic, unpack in DECOMPRESSORS.items() if re.match(magic, start)), file
        )
        try:
            with io.TextIOWrapper(stream, encoding=json.detect_encoding(stream.peek(4))) as text:
                yield text, file.tell
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(error.encoding, "ignore")[-30:].split("\n")[-1]
            raise UserError(
                f"{path.name} is not {error.encoding.upper()} text (byte 0x{error.object[error.start]:02X} "
                f"after {before!r}): save it as UTF-8, which Excel calls “CSV UTF-8”."
            ) from None
        except (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
            raise UserError(f"{path.name} is cut off or damaged ({error}): get a fresh copy.") from None


def read_text(path: Path, limit: int = 1_000_000) -> str:
    with open_text(path) as (stream, _):
        text = stream.read(limit + 1)
    if len(text) > limit:
        raise UserError(f"{path.name} holds more than {limit:,} characters.")
    return text.replace("\0", "")
