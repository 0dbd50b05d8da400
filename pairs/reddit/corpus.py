"""What every Reddit format is read into."""

from typing import NamedTuple

import polars as pl

GONE = ["", "[deleted]", "[removed]", "[ Removed by Reddit ]"]
# Seconds since 1970 reach this in the year 5138, so a larger time is in some other unit.
MAX_SECONDS = 1e11


class Corpus(NamedTuple):
    # One row for each thread: thread, title, intro, started_at.
    threads: pl.DataFrame
    # One row for each distinct post: id, thread, text, asked_at, answered, and those of the columns
    # in `pairs.reddit.filters` that the format can fill. Texts are still as the file has them.
    posts: pl.DataFrame
    # The number of posts before repeats were dropped.
    read: int
    notes: list[str]
