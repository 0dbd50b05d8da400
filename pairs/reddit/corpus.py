"""Threads and posts that are ready for the filters."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import polars as pl

from annotation.datasets.drafts import FunnelStep

AMA_SUBREDDITS = ("iama", "ama", "casualiama")
GONE = ["", "[deleted]", "[removed]", "[ Removed by Reddit ]"]
# Seconds since 1970 reach this in the year 5138, so a larger time is in some other unit.
MAX_SECONDS = 1e11


class Part(NamedTuple):
    """Some whole threads."""

    # One row for each thread: thread, thread_key, title, intro, started_at.
    threads: pl.DataFrame
    # One row for each distinct post: key, thread, text, asked_at, answered, and those of the columns
    # in `pairs.reddit.filters` that the format can fill.
    posts: pl.DataFrame


class Corpus(NamedTuple):
    # A part is made once, when it is needed, so a large corpus is never in memory twice.
    parts: Sequence[Callable[[], Part]]
    # The steps before repeats are dropped.
    funnel: list[FunnelStep]
    notes: list[str]
