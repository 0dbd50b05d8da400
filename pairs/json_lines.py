"""Streams files of JSON lines, in blocks of bytes or batches of typed records."""

import codecs
import io
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from errors import UserError
from jobs.progress import Progress
from tabular.files import open_bytes, open_text

BLOCK_BYTES, PIECE_BYTES = 16_000_000, 500_000
MAX_LINE_CHARACTERS = 16_000_000
# JSON packs about tenfold, so a file that unpacks beyond this is no dump.
MAX_UNPACK_RATIO, SMALL_FILE_BYTES = 500, 200 * 10**6
# One line in a hundred may be bad. Once this many are, the share is checked before the end of the file.
MAX_BAD_SHARE, MANY_BAD_LINES = 0.01, 1000
LISTED_BAD_LINES = 20

Record = TypeVar("Record")


class Block(NamedTuple):
    """Whole lines of UTF-8."""

    path: Path
    first_line: int
    last_line: int
    data: bytes


@dataclass
class BadLines:
    """The lines of one file that were skipped, each with its number and what is wrong."""

    path: Path
    found: list[tuple[int, str]] = field(default_factory=list)

    def check(self, lines: int) -> None:
        if len(self.found) > MAX_BAD_SHARE * lines:
            number, problem = min(self.found)
            more = f", and {len(self.found) - 1:,} more lines are bad" if len(self.found) > 1 else ""
            raise UserError(f"{self.path.name}, line {number}: {problem}{more}.")

    def notes(self) -> list[str]:
        numbers = ", ".join(str(number) for number, _ in sorted(self.found)[:LISTED_BAD_LINES])
        more = ", …" if len(self.found) > LISTED_BAD_LINES else ""
        note = f"Bad lines skipped in {self.path.name}: {len(self.found):,} (line {numbers}{more})."
        return [f"{note} On the first, {min(self.found)[1]}."] if self.found else []


def read_batches(
    paths: Sequence[Path], shape: type[Record], progress: Progress, notes: list[str] | None = None
) -> Iterator[list[Record]]:
    """Only the fields that `shape` names are decoded. Given `notes` to list them in, a few bad lines pass."""
    for path, reading in by_size(paths, progress):
        bad, lines = BadLines(path), 0
        for block in read_blocks(path, reading):
            records, lines = decode_block(block, shape, bad), block.last_line
            if notes is None:
                bad.check(0)
            yield records
        bad.check(lines)
        if notes is not None:
            notes += bad.notes()


def by_size(paths: Sequence[Path], progress: Progress) -> Iterator[tuple[Path, Callable[[int], None]]]:
    """Each file, with a function that turns a position in it into the progress through them all."""
    total, done = sum(path.stat().st_size for path in paths) or 1, 0
    for path in paths:

        def reading(position: int, before: int = done, name: str = path.name) -> None:
            progress((before + position) / total, f"Reading {name}")

        reading(0)
        yield path, reading
        done += path.stat().st_size


def read_blocks(path: Path, reading: Callable[[int], None]) -> Iterator[Block]:
    # Small pieces stay in the processor's cache, and one buffer for all blocks spares the page faults.
    buffer, line, unpacked = io.BytesIO(), 1, 0
    with open_lines(path) as (stream, position):
        while True:
            buffer.seek(0)
            breaks = 0
            while buffer.tell() < BLOCK_BYTES and (piece := stream.read(min(PIECE_BYTES, BLOCK_BYTES))):
                rest = stream.readline(MAX_LINE_CHARACTERS)
                if len(rest) == MAX_LINE_CHARACTERS:
                    raise too_long(path)
                for each in (piece, rest):
                    encoded = each if isinstance(each, bytes) else each.encode()
                    breaks += int(np.count_nonzero(np.frombuffer(encoded, np.uint8) == ord("\n")))
                    unpacked += buffer.write(encoded)
            if unpacked > max(SMALL_FILE_BYTES, MAX_UNPACK_RATIO * position()):
                raise UserError(f"{path.name} unpacks to more than {MAX_UNPACK_RATIO} times its size.")
            if not (data := bytes(buffer.getbuffer()[: buffer.tell()])):
                return
            yield Block(path, line, line + breaks - data.endswith(b"\n"), data.removeprefix(codecs.BOM_UTF8))
            line += breaks
            reading(position())


@contextmanager
def open_lines(path: Path) -> Iterator[tuple[Any, Callable[[], int]]]:
    """Bytes where they can be parsed as they are, since decoding them would cost as much as unpacking."""
    with open_bytes(path) as (stream, position):
        start = stream.peek(4)
        if json.detect_encoding(start).startswith("utf-8") and (b"\n" in start or b"\r" not in start):
            yield stream, position
            return
    with open_text(path) as opened:
        yield opened


def decode_block(block: Block, shape: type[Record], bad: BadLines) -> list[Record]:
    decoder = msgspec.json.Decoder(shape, strict=False)
    try:
        return decoder.decode_lines(block.data)
    except (ValueError, RecursionError):
        records = []
    for number, line in enumerate(block.data.split(b"\n"), block.first_line):
        try:
            if line.strip():
                records.append(decode_line(line, decoder))
        except msgspec.ValidationError as error:
            bad.found.append((number, f"this post cannot be read ({error})"))
        except RecursionError:
            bad.found.append((number, "this is nested too deeply"))
        except UnicodeDecodeError:
            bad.found.append((number, "this is not UTF-8 text"))
        except ValueError:
            bad.found.append((number, "this is not one whole JSON object; the file is cut off or damaged"))
            # Who knows how much came after a last line that breaks off.
            if number == block.last_line and not block.data.endswith(b"\n"):
                BadLines(bad.path, bad.found[-1:]).check(0)
        if len(bad.found) > MANY_BAD_LINES:
            bad.check(block.last_line)
    return records


def decode_line(line: bytes, decoder: msgspec.json.Decoder[Record]) -> Record:
    """Mends the half of an emoji that a cut-short post ends in."""
    try:
        return decoder.decode(line)
    except msgspec.DecodeError:
        mended = json.dumps(json.loads(line.decode("utf-8-sig"), strict=False), ensure_ascii=False)
        return decoder.decode(mended.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def too_long(path: Path) -> UserError:
    return UserError(f"{path.name} has a line of more than {MAX_LINE_CHARACTERS:,} characters.")
