"""Keeps of each comment, as it streams by, only what is needed later: some 50 bytes, and few texts.

Ids and authors become 64-bit numbers. Only those of one thread are ever compared, so none collide in practice.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import polars as pl

from pairs.background import in_background
from pairs.funnel import judged, objections
from pairs.reddit.corpus import AMA_SUBREDDITS, GONE
from pairs.reddit.filters import reddit_filters
from pairs.reddit.markup import readable
from pairs.reddit.posts import Batch
from pairs.settings import RedditSettings
from pairs.text import nul_notes

# About this many comments, those with the lowest hashes, keep their text for statistics and examples.
SAMPLE_SIZE = 20_000
ROWS_AT_ONCE = 50_000


@dataclass
class Condensed:
    submissions: list[pl.DataFrame] = field(default_factory=list)
    comments: list[pl.DataFrame] = field(default_factory=list)
    # The comments that keep their text. They are not in `comments`.
    with_text: list[pl.DataFrame] = field(default_factory=list)
    # What comments tell of their threads: thread, thread_key, subreddit, slug.
    hints: list[pl.DataFrame] = field(default_factory=list)
    unfetched: list[tuple[str, str]] = field(default_factory=list)
    trees: list[str] = field(default_factory=list)
    # The comments and the submissions that were passed over, by subreddit.
    other_comments: Counter[str] = field(default_factory=Counter)
    other_submissions: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Condensed") -> None:
        for name, held in vars(self).items():
            held += getattr(other, name)


def condense(batches: Iterable[Batch], settings: RedditSettings) -> Condensed:
    """Read all the batches, and keep what later steps need of them."""

    def with_count() -> Iterator[tuple[Batch, int]]:
        for batch in larger(batches):
            yield batch, kept

    whole, kept = Condensed(), 0
    for some in in_background(lambda pair: condense_batch(*pair, settings), with_count()):
        whole.add(some)
        kept += some.comments[0].height + some.with_text[0].height
    return whole


def larger(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Join small batches: each has a fixed cost, and a folder may have a file for each thread."""
    held: list[Batch] = []
    rows = 0
    for batch in chain(batches, [None]):
        if batch is not None:
            held.append(batch)
            rows += batch.posts.height
        if held and (batch is None or rows >= ROWS_AT_ONCE):
            posts, unfetched, trees = zip(*held, strict=True)
            yield Batch(pl.concat(posts), list(chain(*unfetched)), list(chain(*trees)))
            held, rows = [], 0


def in_sample(comments: int) -> pl.Expr:
    """Whether a comment keeps its text. Samples nest, so the order of the files makes no difference."""
    return pl.col("id").hash() <= (2**64 - 1) * SAMPLE_SIZE // max(comments, SAMPLE_SIZE)


def comment_number(key: pl.Expr) -> pl.Expr:
    """A comment's id as a number. Reddit counts in base 36; any other id gets a hash, which is far larger."""
    like_reddits = key.str.len_bytes().is_between(6, 8)
    return (
        pl.when(like_reddits)
        .then(key)
        .str.to_integer(base=36, dtype=pl.UInt64, strict=False)
        .fill_null(key.hash())
    )


def account(author: pl.Expr) -> pl.Expr:
    """An author as a number. “[deleted]” is many people, so it is nobody's account."""
    return pl.when(~author.is_in(GONE)).then(author.str.to_lowercase().hash())


def condense_batch(batch: Batch, kept_before: int, settings: RedditSettings) -> Condensed:
    posts, condensed = batch.posts, Condensed(unfetched=list(batch.unfetched), trees=list(batch.trees))
    is_comment, wanted = pl.col("link_id").is_not_null(), settings.subreddit or AMA_SUBREDDITS
    found = posts["subreddit"].unique().drop_nulls()
    if others := [name for name in found if name and name.lower() not in wanted and "all" not in wanted]:
        elsewhere = pl.col("subreddit").is_in(others).fill_null(False)
        for counts, kind in (
            (condensed.other_comments, is_comment),
            (condensed.other_submissions, ~is_comment),
        ):
            counts.update(dict(posts.filter(elsewhere & kind)["subreddit"].value_counts().iter_rows()))
        posts = posts.filter(~elsewhere)

    thread_key = pl.col("link_id").str.strip_prefix("t3_")
    first_tier = pl.col("parent_id").str.starts_with("t3_")
    lazy = posts.lazy()
    # A reply with no question mark is out on two counts, whatever its markup hides.
    may_ask = (
        first_tier | pl.col("body").str.contains("[?？]") | settings.keep_replies | settings.keep_statements
    )
    submissions, comments, hints = pl.collect_all(
        [
            lazy.filter(~is_comment).select(
                pl.col("id").hash(),
                "subreddit",
                "title",
                "num_comments",
                thread_key="id",
                host=account(pl.col("author")),
                intro="selftext",
                started_at="created_utc",
            ),
            lazy.filter(is_comment)
            .select(
                comment_number(pl.col("id")),
                "author",
                "distinguished",
                pl.col("is_submitter", "edited").fill_null(False),
                key="id",
                thread=thread_key.hash(),
                parent=pl.when(~first_tier).then(comment_number(pl.col("parent_id").str.strip_prefix("t1_"))),
                account=account(pl.col("author")),
                asked_at="created_utc",
                first_tier=first_tier,
                gone=pl.col("body").fill_null("").is_in(GONE),
                body="body",
                may_ask=may_ask.fill_null(False),
            )
            .with_columns(text=pl.when(pl.col("may_ask") | in_sample(kept_before)).then("body")),
            lazy.filter(is_comment)
            .group_by("link_id")
            .agg(pl.col("subreddit").min(), pl.col("permalink").filter(pl.col("permalink") != "").min())
            .select(
                "subreddit",
                thread=thread_key.hash(),
                thread_key=thread_key,
                slug=pl.col("permalink").str.extract(r"/comments/\w+/([^/]+)/"),
            ),
        ]
    )
    text, noted = readable(comments["text"])
    condensed.notes = nul_notes(comments.select("text"), submissions)
    filters = reddit_filters(settings)
    comments = judged(comments.with_columns(text=text, edit_noted=noted), filters)
    comments = comments.drop("author", "distinguished", "body", "may_ask", "edit_noted")
    needs_text = comments.select((objections(comments, filters) == 0) | in_sample(kept_before)).to_series()
    condensed.submissions.append(compact(submissions))
    condensed.hints.append(compact(hints))
    condensed.with_text.append(compact(comments.filter(needs_text)))
    condensed.comments.append(comments.drop("key", "text").filter(~needs_text).rechunk())
    return condensed


def compact(frame: pl.DataFrame) -> pl.DataFrame:
    """Copies the strings, which would otherwise keep the buffers of the whole batch alive."""
    return frame.with_columns(pl.col(pl.String) + "").rechunk()
