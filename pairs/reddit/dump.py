"""Pushshift and Arctic Shift dumps: one submission or comment on each line."""

from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from pairs.background import in_background
from pairs.json_lines import BadLines, Block, decode_block, read_blocks
from pairs.reddit.corpus import MAX_SECONDS
from pairs.reddit.dump_table import read_dump_table
from pairs.reddit.posts import POST, Batch, Post, post_frame
from tabular.files import open_bytes

# Dumps spell these now as a number, now as a string or a boolean.
AS_SPELT = pl.Schema({**POST, "created_utc": pl.String(), "edited": pl.String()})
TYPED = {
    "created_utc": pl.col("created_utc").cast(pl.Float64),
    "edited": ~pl.col("edited").fill_null("0").is_in(["false", "False", "0", "0.0", ""]),
}
# What `Post` would neither change nor refuse.
REGULAR = (
    ~pl.col("id").str.contains("_", literal=True)
    # polars reads half an emoji as NUL.
    & ~pl.any_horizontal(
        pl.col("id", "title", "selftext", "body").str.contains("\0", literal=True).fill_null(False)
    )
    & (pl.col("created_utc").abs() < MAX_SECONDS)
    & pl.when(pl.col("link_id").is_null())
    .then(pl.col("title").is_not_null())
    .otherwise(
        pl.col("link_id").str.starts_with("t3_")
        & (pl.col("parent_id").str.starts_with("t1_") | pl.col("parent_id").str.starts_with("t3_"))
    )
)


def read_dump(path: Path, reading: Callable[[int], None], notes: list[str]) -> Iterator[Batch]:
    with open_bytes(path) as (stream, _):
        is_array = stream.read(100).lstrip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe").startswith(b"[")
    if is_array:
        yield from read_dump_table(path, reading, notes)
        return
    bad, lines = BadLines(path), 0

    def parse(block: Block) -> tuple[pl.DataFrame, int]:
        posts = regular_posts(block)
        return post_frame(decode_block(block, Post, bad)) if posts is None else posts, block.last_line

    for posts, lines in in_background(parse, read_blocks(path, reading)):  # noqa: B007
        yield Batch(posts)
    bad.check(lines)
    notes += bad.notes()


def regular_posts(block: Block) -> pl.DataFrame | None:
    """The quick way, which makes no Python objects. None if any line needs a closer look."""
    try:
        posts = pl.read_ndjson(block.data, schema=AS_SPELT).with_columns(**TYPED)
    except pl.exceptions.PolarsError:
        return None
    one_on_each_line = posts.height == block.last_line - block.first_line + 1
    return posts if one_on_each_line and posts.select(REGULAR.fill_null(False).all()).item() else None
