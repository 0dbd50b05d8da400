"""Reads files of any of the formats into one frame of posts."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from annotation.datasets.table_reader import TableReader
from errors import UserError
from jobs.progress import Progress
from pairs.formats import BLUESKY, TABLE, TWEETS_V1, TWEETS_V2, accepted_format
from pairs.json_lines import read_batches
from pairs.text import cleaned
from pairs.tweets import bluesky, v1, v2
from pairs.tweets.record import SCHEMA, Post
from pairs.tweets.table import read_tweet_table
from tabular.files import open_text
from tabular.json_rows import as_typed, objects_in
from tabular.loading import whole_text

# What one JSON object of each format is decoded into. Each has a method `posts`.
SHAPES: dict[Any, Any] = {TWEETS_V1: v1.Tweet, TWEETS_V2: v2.Tweet, BLUESKY: bluesky.Node}
# An array, or objects that are spread over lines.
NOT_LINES = re.compile(r"\s*(\[|\{ *\n)")


def read_posts(
    paths: Sequence[Path], progress: Progress, tables: TableReader | None = None
) -> tuple[pl.DataFrame, list[str]]:
    """The posts, with their text as it was typed, and notes on the reading."""
    formats = [accepted_format(path, [*SHAPES, TABLE]) for path in paths]
    frames = [pl.DataFrame(schema=SCHEMA)]
    notes: list[str] = []
    total, done = sum(path.stat().st_size for path in paths), 0
    for path, found in zip(paths, formats, strict=True):
        size = path.stat().st_size

        def report(share: float, step: str, done: int = done, size: int = size) -> None:
            progress((done + share * size) / total, step)

        report(0, f"Reading {path.name}")
        for posts in batches(path, SHAPES.get(found), report, notes, tables or TableReader()):
            frame = pl.DataFrame(posts, schema=SCHEMA, orient="row")
            # Twitter escapes & < and >, and Bluesky does not.
            frames.append(frame if found is BLUESKY else frame.with_columns(text=cleaned(pl.col("text"))))
        done += size
    return pl.concat(frames), notes


def batches(
    path: Path, shape: Any, progress: Progress, notes: list[str], tables: TableReader
) -> Iterator[list[Post]]:
    if shape is None:
        posts, table_notes = read_tweet_table(path, tables)
        notes += table_notes
        yield posts
        return
    with open_text(path) as (stream, _):
        on_lines = not NOT_LINES.match(stream.read(1000))
    if not on_lines:
        yield list(read_document(path, shape))
        return
    for batch in read_batches([path], shape, progress, notes):
        yield [post for record in batch for post in record.posts()]


def read_document(path: Path, shape: Any) -> Iterator[Post]:
    for number, record in enumerate(objects_in(path.name, whole_text(path)[0]), 1):
        try:
            for post in msgspec.convert(record, shape, strict=False).posts():
                yield Post(*(as_typed(field) if isinstance(field, str) else field for field in post))  # type: ignore[arg-type]
        except (ValueError, RecursionError) as error:
            raise UserError(f"{path.name}, object {number}: this post cannot be read ({error}).") from None
