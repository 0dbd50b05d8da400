"""Streams files of JSON lines, in batches of typed records."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from jobs.progress import Progress
from mistakes import UserError
from tabular.files import open_text

BATCH_CHARACTERS = 4_000_000
MAX_LINE_CHARACTERS = 16_000_000

Record = TypeVar("Record")


def read_batches(paths: Sequence[Path], shape: type[Record], progress: Progress) -> Iterator[list[Record]]:
    """Only the fields that `shape` names are decoded, which is what makes large dumps quick."""
    decoder = msgspec.json.Decoder(shape, strict=False)
    total, done = sum(path.stat().st_size for path in paths), 0
    for path in paths:
        with open_text(path) as (stream, position):
            first_line = 1
            while batch := stream.read(BATCH_CHARACTERS):
                rest = stream.readline(MAX_LINE_CHARACTERS)
                if len(rest) == MAX_LINE_CHARACTERS:
                    raise too_long(path)
                batch += rest
                try:
                    records = decoder.decode_lines(batch)
                except (msgspec.DecodeError, RecursionError):
                    lines = enumerate(batch.split("\n"), first_line)
                    records = [decode_line(path, *line, decoder) for line in lines if line[1].strip()]
                yield records
                first_line += batch.count("\n")
                progress((done + position()) / total, f"Reading {path.name}")
        done += path.stat().st_size


def decode_line(path: Path, number: int, line: str, decoder: msgspec.json.Decoder[Record]) -> Record:
    """The slow way, which names a bad line, and mends the half of an emoji that a cut-short post ends in."""
    try:
        mended = json.dumps(json.loads(line.lstrip("\ufeff"), strict=False), ensure_ascii=False)
        return decoder.decode(mended.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    except msgspec.DecodeError as error:
        raise UserError(f"{path.name}, line {number}: this post cannot be read ({error}).") from None
    except (ValueError, RecursionError):
        raise UserError(
            f"{path.name}, line {number}: this is not one whole JSON object; the file is cut off or damaged."
        ) from None


def too_long(path: Path) -> UserError:
    return UserError(f"{path.name} has a line of more than {MAX_LINE_CHARACTERS:,} characters.")


def first_records(path: Path) -> list[Any]:
    """The JSON values that stand on the first lines of a file, from which its format is recognised."""
    with path.open("rb") as file:
        if file.read(2) in (b"PK", b"\xd0\xcf"):  # A workbook, which is not text.
            return []
    records = []
    with open_text(path) as (stream, _):
        for _attempt in range(20):
            line = stream.readline(MAX_LINE_CHARACTERS)
            if len(line) == MAX_LINE_CHARACTERS:
                raise too_long(path)
            try:
                records.append(json.loads(line, strict=False))
            except (ValueError, RecursionError):
                continue
    return records
