"""Finds and opens files, packed or not, and names the cause when their bytes cannot be read."""

import bz2
import gzip
import io
import json
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from errors import UserError
from tabular.hub_layout import data_files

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

MAX_FILES = 10_000
MAX_UNPACKED_BYTES = 20 * 10**9
# JSON packs about tenfold. Far beyond that, an archive is a way to fill the disk.
MAX_ZIP_RATIO, SMALL_ZIP_BYTES = 200, 200 * 10**6
LITTER = re.compile(
    r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|(README|LICEN[CS]E)(\.\w+)?|.*\.md", re.IGNORECASE
)
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)


@contextmanager
def gather(paths: Iterable[str | Path]) -> Iterator[list[Path]]:
    """The files that these files, folders and zip archives hold, each once, sorted by name.

    An archive is unpacked, with its folders, into a temporary place that lasts as long as the block.
    """
    with ExitStack() as temporary:
        found: dict[Path, Path] = {}
        for given in map(Path, paths):
            files = []
            for path in files_under(given):
                if is_archive(path):
                    folder = Path(temporary.enter_context(TemporaryDirectory(prefix="turnout-"))) / path.name
                    unzip(path, folder)
                    files += files_under(folder)
                else:
                    files.append(path)
            if not files:
                raise UserError(f"{given.name or given} holds no files to import.")
            found |= {path.resolve(): path for path in files}
        if not found:
            raise UserError("Name at least one file to import.")
        yield sorted(found.values(), key=lambda path: (path.name, path.parent.name, path))


def files_under(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = []
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not LITTER.fullmatch(name)]
        files += [Path(folder, name) for name in names if not LITTER.fullmatch(name)]
        if len(files) > MAX_FILES:
            raise UserError(f"{path.name or path} holds more than {MAX_FILES:,} files: join them into fewer.")
    return data_files([file for file in files if file.is_file()])


def is_archive(path: Path) -> bool:
    """A zip file that is not an office document."""
    with path.open("rb") as file:
        if file.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
            return False
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "mimetype"} & set(archive.namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise UserError(f"{path.name} is a damaged workbook or zip archive: get a fresh copy.") from None


def unzip(path: Path, folder: Path) -> None:
    folder.mkdir()
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        limit = min(MAX_UNPACKED_BYTES, max(SMALL_ZIP_BYTES, MAX_ZIP_RATIO * path.stat().st_size))
        if len(members) > MAX_FILES:
            raise UserError(f"{path.name} holds more than {MAX_FILES:,} files: join them into fewer.")
        # zipfile writes no more than a member's stated size, and nothing outside the folder.
        if sum(member.file_size for member in members) > limit:
            raise UserError(f"{path.name} unpacks to more than {limit // 10**6:,} MB: unpack it yourself.")
        for member in members:
            try:
                archive.extract(member, folder)
            except (*DAMAGE, OSError, RuntimeError, ValueError) as error:
                cause = "it needs a password" if member.flag_bits & 1 else str(error) or "it is cut off"
                raise UserError(f"{member.filename} in {path.name} cannot be unpacked ({cause}).") from None


@contextmanager
def open_bytes(path: Path) -> Iterator[tuple[io.BufferedReader, Callable[[], int]]]:
    """The file's unpacked bytes, and a function for how far into the file on disk we are."""
    with path.open("rb") as file:
        start = file.peek(10)
        unpack = next((unpack for magic, unpack in DECOMPRESSORS.items() if re.match(magic, start)), None)
        if not unpack:
            yield file, file.tell
            return
        try:
            with unpack(file) as stream:
                yield stream, file.tell
        except (*DAMAGE, OSError) as error:
            # gzip and bzip2 report damage as an OSError with no number. A full disk is not damage.
            if getattr(error, "errno", None):
                raise
            place = f"near byte {file.tell():,} of {path.stat().st_size:,}"
            raise UserError(f"{path.name} is cut off or damaged {place}: get a fresh copy.") from None


@contextmanager
def open_text(path: Path) -> Iterator[tuple[TextIO, Callable[[], int]]]:
    """The file's text with \\n for every line end, and a function for how far into the file we are."""
    with open_bytes(path) as (stream, position):
        try:
            with io.TextIOWrapper(stream, encoding=json.detect_encoding(stream.peek(4))) as text:
                yield text, position
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(error.encoding, "ignore")[-30:].split("\n")[-1]
            raise UserError(
                f"{path.name} is not {error.encoding.upper()} text (byte 0x{error.object[error.start]:02X} "
                f"after {before!r}): save it as UTF-8, which Excel calls “CSV UTF-8”."
            ) from None


def read_text(path: Path, limit: int = 1_000_000) -> str:
    with open_text(path) as (stream, _):
        text = stream.read(limit + 1)
    if len(text) > limit:
        raise UserError(f"{path.name} holds more than {limit:,} characters.")
    return text.replace("\0", "")
