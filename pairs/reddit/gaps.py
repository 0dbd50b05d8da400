"""Finds the questions whose answers the files may lack."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
import polars as pl

from pairs.reddit.condensing import comment_number

LARGEST_ID = 36**8
MINUTE, HOUR = 60, 3600
# A silence this long, after a busy last moment, is a break in the collecting.
SILENCE, LAST_MOMENT, BUSY_THREADS = 6 * HOUR, 15 * MINUTE, 3
# A host who posted this shortly before a break may have gone on answering.
HOST_PAUSE = HOUR


def collection_stops(comments: pl.DataFrame) -> list[float]:
    """The times at which the files break off, as opposed to those at which a conversation died down.

    The signs are the end of a month, where dumps are cut, or threads of different ages falling silent at once.
    """
    times = np.sort(comments["asked_at"].to_numpy())
    if not len(times):
        return []
    ends = pl.Series("end", times[np.append(np.diff(times) > SILENCE, True)])
    spans = comments.group_by("thread").agg(first=pl.col("asked_at").min(), last=pl.col("asked_at").max())
    busy = (
        spans.sort("last")
        .join_asof(ends.to_frame(), left_on="last", right_on="end", strategy="forward", tolerance=LAST_MOMENT)
        .group_by("end")
        .agg(threads=pl.len(), ages=pl.col("first").max() - pl.col("first").min())
        .filter(pl.col("threads") >= BUSY_THREADS, pl.col("ages") > HOUR)
    )
    abrupt = set(busy["end"])
    return [end for end in ends if end in abrupt or month(end) != month(end + LAST_MOMENT)]


def month(seconds: float) -> int:
    return datetime.fromtimestamp(max(seconds, 0), UTC).month


def unfetched_comments(stubs: Sequence[tuple[str, str]]) -> pl.DataFrame:
    """A row for each comment behind a stub: its `id`, and either its `parent` or, on the first tier, `thread`."""
    named = pl.DataFrame(list(set(stubs)), {"parent": pl.String, "id": pl.String}, orient="row")
    first_tier, parent = pl.col("parent").str.starts_with("t3_"), pl.col("parent").str.slice(3)
    return named.select(
        comment_number(pl.col("id")),
        parent=pl.when(~first_tier).then(comment_number(parent)),
        thread=pl.when(first_tier).then(parent.hash()),
    )


def with_doubts(
    posts: pl.DataFrame,
    threads: pl.DataFrame,
    unfetched: pl.DataFrame,
    stops: Sequence[float],
    max_missing_percent: float,
) -> pl.DataFrame:
    """Adds a column for each kind of sign that a reply to the post is not in the files."""
    asked_at = pl.col("asked_at")
    orphans = (
        posts.select("thread", "parent", "asked_at")
        .drop_nulls("parent")
        .join(posts.select(parent="id"), on="parent", how="anti")
        .group_by("thread", "parent")
        .agg(asked_at.min())
        .group_by("thread")
        .agg(lost_parents=pl.len(), lost_before=asked_at.max(), last_lost=pl.col("parent").max())
    )
    # A tree has a stub for each gap, and its count includes comments that the API shows to nobody.
    uncounted = pl.when(~pl.col("tree")).then(pl.col("num_comments") - pl.col("posts")).fill_null(0)
    allowed = max_missing_percent / 100
    gaps = threads.join(orphans, on="thread", how="left").select(
        "thread",
        "tree",
        "last_lost",
        short=uncounted > allowed * pl.col("num_comments"),
        lost_before=pl.when(
            pl.col("lost_parents") > allowed * (pl.col("posts") + pl.col("lost_parents"))
        ).then("lost_before"),
    )
    # A lost comment answers nothing that was asked after it: after a reply to it, or with a higher id.
    asked_later = (asked_at >= pl.col("lost_before").fill_null(-np.inf)) | pl.col("id").is_between(
        "last_lost", LARGEST_ID
    )
    breaks = pl.lit(pl.Series([*stops, float("inf")], dtype=pl.Float64))
    next_stop = breaks.gather(breaks.search_sorted(asked_at))
    deleted = posts.filter(pl.col("gone") & pl.col("account").is_null() & ~pl.col("by_host"))["parent"]
    return posts.join(gaps, on="thread", how="left").with_columns(
        replies_unfetched=pl.col("id").is_in(unfetched["parent"].implode()),
        comments_missing=pl.col("short") | ~asked_later,
        cut_short=~pl.col("tree") & (pl.col("host_last_at") > next_stop - HOST_PAUSE),
        reply_deleted=pl.col("id").is_in(deleted.implode()),
    )
