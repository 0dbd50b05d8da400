"""Puts submissions and comments together: who the host is, and which posts the host answered."""

import polars as pl

from pairs.funnel import one_per_id
from pairs.reddit.corpus import GONE, Corpus

SUBMISSION = pl.Schema(
    {"id": pl.String, "host": pl.String, "title": pl.String, "intro": pl.String, "started_at": pl.Float64}
)
COMMENT = pl.Schema(
    {
        "id": pl.String,
        "thread": pl.String,
        # The comment replied to; null on the first tier.
        "parent": pl.String,
        "author": pl.String,
        "text": pl.String,
        "asked_at": pl.Float64,
        "is_submitter": pl.Boolean,
        "distinguished": pl.String,
        # The title as the comment's link spells it.
        "slug": pl.String,
    }
)


def assemble(submissions: pl.DataFrame, comments: pl.DataFrame) -> Corpus:
    read = comments.height
    submissions = one_per_id(submissions, loss("host", "intro")).rename({"id": "thread"})
    comments = one_per_id(comments, loss("author", "text"))
    threads = (
        comments.group_by("thread")
        .agg(pl.col("slug").min())
        .join(submissions, on="thread", how="left")
        .with_columns(title=pl.coalesce("title", pl.col("slug").str.replace_all("_", " ").str.strip_chars()))
    )

    # "[deleted]" is many people, so it never identifies the host.
    is_host = (pl.col("author") == pl.col("host")) & ~pl.col("author").is_in(GONE)
    posts = comments.join(threads.select("thread", "host"), on="thread").with_columns(
        by_host=is_host.fill_null(False) | pl.col("is_submitter").fill_null(False),
        first_tier=pl.col("parent").is_null(),
    )
    answered = posts.filter("by_host")["parent"].drop_nulls()
    posts = posts.with_columns(
        answered=pl.col("id").is_in(answered.implode()),
        first_tier_posts=pl.col("first_tier").sum().over("thread"),
        host_last_at=pl.when("by_host").then("asked_at").max().over("thread"),
    )

    notes = []
    if untitled := threads["started_at"].null_count():
        notes.append(
            f"The submission is missing for {untitled:,} of the {threads.height:,} threads read. They have "
            "no intro, and their host and title are taken from the comments where these show them."
        )
    if orphans := (~posts["parent"].drop_nulls().is_in(posts["id"].implode())).sum():
        notes.append(
            f"Replies to comments that are not in the files: {orphans:,}. Where a reply by the host is "
            "missing too, an answered question looks unanswered."
        )
    return Corpus(
        threads.select("thread", "title", "intro", "started_at"),
        posts.drop("host", "is_submitter", "slug"),
        read,
        notes,
    )


def loss(*columns: str) -> pl.Expr:
    """How many of these fields were deleted by the time that this copy of a post was collected."""
    return pl.sum_horizontal(pl.col(column).fill_null("").is_in(GONE) for column in columns)
