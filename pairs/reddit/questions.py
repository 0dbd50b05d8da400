"""Puts one part of the corpus through the filters."""

from typing import NamedTuple

import polars as pl

from annotation.datasets.drafts import FunnelStep
from pairs.funnel import apply_filters, judged
from pairs.reddit.corpus import Part
from pairs.reddit.filters import reddit_filters
from pairs.reddit.history import with_facts
from pairs.reddit.statistics import yearly_sums
from pairs.settings import RedditSettings


class Found(NamedTuple):
    # Those that have a question left.
    threads: pl.DataFrame
    # The fields of `QuestionDraft`, and `pairable`.
    questions: pl.DataFrame
    funnel: list[FunnelStep]
    skipped_filters: list[str]
    yearly_sums: pl.DataFrame
    is_sample: bool


def find_questions(part: Part, settings: RedditSettings) -> Found:
    filters = reddit_filters(settings)
    threads = judged(part.threads, filters)
    verdicts = [each.step for each in filters if each.step in threads.columns]
    posts = part.posts.join(
        threads.select("thread", "title", *verdicts), on="thread", how="left", maintain_order="left"
    )
    kept, funnel, skipped = apply_filters(posts, filters, "posts")
    used = part.threads.join(kept, on="thread", how="semi")
    # A question posted twice and answered once says nothing about wording, and nobody could judge the pair.
    answered = pl.col("answered")
    pairable = answered | ~answered.any().over("thread", pl.col("text").str.to_lowercase())
    questions = (
        with_facts(kept.select("key", "thread", "text", "answered", "asked_at"), part)
        .join(used.select("thread", "thread_key"), on="thread", maintain_order="left")
        .with_columns(thread="thread_key", pairable=pairable)
        .drop("thread_key")
    )
    if not questions["asked_at"].null_count():
        questions = questions.sort("thread", "asked_at", "key")
    is_sample = "sampled" in posts.columns and not posts["sampled"].all()
    return Found(used, questions, funnel, skipped, yearly_sums(part, kept), is_sample)
