"""Puts submissions and comments together: who the host is, and which posts the host answered."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import polars as pl

from annotation.datasets.drafts import FunnelStep
from errors import UserError
from pairs.background import in_background
from pairs.funnel import objections, one_per_id
from pairs.reddit.condensing import Condensed, account, in_sample
from pairs.reddit.corpus import AMA_SUBREDDITS, GONE, Corpus, Part
from pairs.reddit.filters import reddit_filters
from pairs.reddit.gaps import collection_stops, unfetched_comments, with_doubts
from pairs.reddit.hosts import host_accounts
from pairs.reddit.markup import with_readable_headings
from pairs.settings import RedditSettings

POSTS_IN_A_PART = 400_000
FRAMES_AT_ONCE = 8


def assemble(condensed: Condensed, settings: RedditSettings, notes: list[str]) -> Corpus:
    read = sum(frame.height for frame in condensed.comments + condensed.with_text)
    passed_over = condensed.other_comments.total()
    if not read:
        raise UserError(why_empty(condensed, settings))
    funnel = [FunnelStep(step="Read from the files", unit="posts", removed=0, left=read + passed_over)]
    if passed_over:
        step = FunnelStep(step="In another subreddit", unit="posts", removed=passed_over, left=read)
        funnel.append(step | {"examples": largest_others(condensed)})

    threads = thread_frame(condensed)
    notes = notes + sorted(set(condensed.notes))
    if untitled := threads["started_at"].null_count():
        notes.append(
            f"The submission is missing for {untitled:,} of the {threads.height:,} threads read. They have "
            "no intro, and their host and title are taken from the comments where these show them."
        )
    check_hosts(condensed, settings.host)
    timing = pl.concat(
        frame.select("thread", "asked_at") for frame in condensed.comments + condensed.with_text
    )
    stops, unfetched = collection_stops(timing), unfetched_comments(condensed.unfetched)
    del timing
    count = read // POSTS_IN_A_PART + 1
    shelf = pl.col("thread") % count
    no_comments = condensed.with_text[0].clear()
    with_text, plain = shelved(condensed.with_text, shelf), shelved(condensed.comments, shelf)

    def part(number: int) -> Part:
        pieces = [no_comments, *with_text.pop(number, []), *plain.pop(number, [])]
        comments = pl.concat(pieces, how="diagonal", rechunk=True)
        comments = comments.with_columns(sampled=in_sample(read))
        # Early in the files, more texts were kept than the sample has room for.
        is_needed = pl.col("sampled") | (objections(comments, reddit_filters(settings)) == 0)
        comments = comments.with_columns(pl.when(is_needed).then(pl.col("key", "text")))
        return joined(threads.filter(shelf == number), comments, unfetched, stops, settings)

    return Corpus([partial(part, number) for number in range(count)], funnel, notes)


def shelved(frames: list[pl.DataFrame], shelf: pl.Expr) -> dict[int, list[pl.DataFrame]]:
    """Sorts the rows onto shelves. It empties `frames` as it goes, so that no row is held twice."""

    def split(some: list[pl.DataFrame]) -> dict[tuple[Any, ...], pl.DataFrame]:
        rows = pl.concat(some, rechunk=True).with_columns(shelf=shelf)
        return rows.partition_by("shelf", as_dict=True, include_key=False)

    def handfuls() -> Iterator[list[pl.DataFrame]]:
        while frames:
            yield frames[:FRAMES_AT_ONCE]
            del frames[:FRAMES_AT_ONCE]

    shelves = defaultdict(list)
    for pieces in in_background(split, handfuls()):
        for (number,), piece in pieces.items():
            shelves[number].append(piece)
    return shelves


def check_hosts(condensed: Condensed, names: Sequence[str]) -> None:
    for name in names:
        wanted = pl.col("account") == account(pl.lit(name.rpartition(":")[2]))
        if not any(frame.select(wanted.any()).item() for frame in condensed.comments + condensed.with_text):
            raise UserError(f"--host names {name}, who wrote no comment in these files: check the spelling.")


def thread_frame(condensed: Condensed) -> pl.DataFrame:
    """The threads that have comments."""
    submissions = pl.concat(condensed.submissions).with_columns(pl.col("num_comments").max().over("id"))
    loss = pl.col("host").is_null().cast(pl.Int8) + pl.col("intro").fill_null("").is_in(GONE)
    submissions = one_per_id(submissions, loss).drop("thread_key").rename({"id": "thread"})
    subreddit = pl.coalesce("subreddit", "subreddit_right").str.to_lowercase().replace("", None)
    return with_readable_headings(
        pl.concat(condensed.hints)
        .group_by("thread")
        .agg(pl.all().min())
        .join(submissions, on="thread", how="left")
        .with_columns(
            title=pl.coalesce("title", pl.col("slug").str.replace_all("_", " ")),
            in_ama_subreddit=subreddit.is_in(AMA_SUBREDDITS).fill_null(True),
            tree=pl.col("thread_key").is_in(condensed.trees),
        )
        .drop("slug", "subreddit", "subreddit_right")
    )


def joined(
    threads: pl.DataFrame,
    comments: pl.DataFrame,
    unfetched: pl.DataFrame,
    stops: Sequence[float],
    settings: RedditSettings,
) -> Part:
    # The best copy of a comment is the one that was collected before it was deleted or edited.
    loss = 4 * pl.col("gone").cast(pl.Int8) + 2 * pl.col("account").is_null().cast(pl.Int8) + pl.col("edited")
    comments = one_per_id(comments, loss)
    hosts = host_accounts(threads, comments, settings.host)
    posts = comments.join(
        hosts.select("thread", "account", by_host=True), on=["thread", "account"], how="left"
    ).with_columns(by_host=pl.col("by_host").is_not_null() | pl.col("is_submitter"))
    unfetched = unfetched.join(posts.select("id"), on="id", how="anti")
    counts = posts.group_by("thread").agg(
        posts=pl.len(),
        first_tier_posts=pl.col("first_tier").sum(),
        host_last_at=pl.when("by_host").then("asked_at").max(),
    )
    threads = (
        threads.join(counts, on="thread")
        .join(unfetched.group_by("thread").len("behind_stubs"), on="thread", how="left")
        .join(hosts.drop_nulls().group_by("thread").agg(cohosts="cohost"), on="thread", how="left")
        .with_columns(pl.col("first_tier_posts") + pl.col("behind_stubs").fill_null(0))
    )
    answered = posts["parent"].filter(posts["by_host"])
    posts = posts.join(threads.select("thread", "host_last_at"), on="thread", how="left").with_columns(
        answered=pl.col("id").is_in(answered.implode())
    )
    return Part(threads, with_doubts(posts, threads, unfetched, stops, settings.max_missing_percent))


def why_empty(condensed: Condensed, settings: RedditSettings) -> str:
    submissions = sum(frame.height for frame in condensed.submissions)
    if condensed.other_comments or (condensed.other_submissions and not submissions):
        wanted = ", ".join(f"r/{name}" for name in settings.subreddit) or "r/IAmA, r/AMA or r/casualiama"
        return (
            f"These files hold no comments from {wanted}; most of their posts are from "
            f"{', '.join(largest_others(condensed))}, which --subreddit can choose."
        )
    if submissions:
        return f"These files hold submissions only ({submissions:,}): name the files of their comments too."
    return "These files hold no posts."


def largest_others(condensed: Condensed) -> list[str]:
    counts = condensed.other_comments or condensed.other_submissions
    return [f"r/{name}" for name in sorted(counts, key=lambda name: (-counts[name], name))[:3]]
