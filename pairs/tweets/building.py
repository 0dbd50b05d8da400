"""From files of tweets to a stored dataset of question tweets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import polars as pl

from annotation.datasets import check_name, store_dataset
from annotation.drafts import DatasetDraft, ItemDraft
from annotation.models import Dataset
from jobs.progress import Progress, silent
from pairs.formats import TWEETS_V1, Format, common_format
from pairs.funnel import apply_filters, one_per_id, opening_steps
from pairs.settings import TweetSettings
from pairs.text import cleaned, nul_notes, without_nuls
from pairs.tweets.filters import tweet_filters
from pairs.tweets.v1 import read_v1

READERS: dict[Format, Callable[[Sequence[Path], Progress], pl.DataFrame]] = {TWEETS_V1: read_v1}
PRIOR_NAME = "Prior tweet"


def import_tweets(
    name: str, paths: Sequence[str | Path], settings: TweetSettings | None = None, progress: Progress = silent
) -> Dataset:
    check_name(name)
    files = [Path(path) for path in paths]
    records = READERS[common_format(files, READERS)](files, lambda share, step: progress(0.8 * share, step))
    progress(0.8, "Filtering")
    draft = draft_question_tweets(records, settings or TweetSettings(), [path.name for path in files])
    progress(0.9, "Storing the question tweets")
    return store_dataset(name, draft)


def draft_question_tweets(records: pl.DataFrame, settings: TweetSettings, files: list[str]) -> DatasetDraft:
    read = records.drop_nulls(["id", "text"])
    # Of two copies, the one with the shorter text was cut short by the API.
    tweets = one_per_id(without_nuls(read), -pl.col("text").str.len_chars().cast(pl.Int64))
    tweets = tweets.with_columns(text=cleaned(pl.col("text")))
    priors = tweets.select(parent="id", prior=pl.col("text").replace("", None), grandparent="parent")
    kept, steps, _ = apply_filters(
        tweets.join(priors, on="parent", how="left"), tweet_filters(settings), "tweets"
    )

    notes = nul_notes(read)
    if others := records.height - read.height:
        notes.append(f"Lines skipped for having no id or no text, such as deletion notices: {others:,}.")
    for column, fact in (("language", "their language"), ("verified", "whether the account is verified")):
        if unknown := kept[column].null_count():
            notes.append(f"Tweets that were kept though the files do not say {fact}: {unknown:,}.")

    deep = kept["grandparent"].is_not_null().any()
    parents = dict((tweets if deep else kept).select("id", "parent").drop_nulls().iter_rows())
    in_time_order = kept.sort(pl.col("id").str.len_bytes(), "id")
    return DatasetDraft(
        kind=Dataset.Kind.TEXTS,
        items=[
            ItemDraft(key, root_of(key, parents), [[PRIOR_NAME, prior]] if prior else [], text)
            for key, text, prior in in_time_order.select("id", "text", "prior").iter_rows()
        ],
        files=files,
        funnel=[*opening_steps("tweets", read.height, tweets.height), *steps],
        notes=notes,
        settings=asdict(settings),
    )


def root_of(key: str, parents: Mapping[str, str]) -> str:
    """The earliest tweet of the conversation that the files name."""
    seen = set()
    while key in parents and key not in seen:
        seen.add(key)
        key = parents[key]
    return key
