"""From files of tweets to a stored dataset of question tweets."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import polars as pl

from annotation.datasets.columns import Columns
from annotation.datasets.drafts import DatasetDraft, ItemDraft
from annotation.datasets.recipe import TWEETS, Recipe
from annotation.datasets.storing import check_name, store_dataset
from annotation.datasets.table_reader import TableReader
from annotation.models import Dataset
from jobs.progress import Progress, silent
from pairs.funnel import apply_filters, opening_steps
from pairs.settings import TweetSettings, settings_from
from pairs.text import nul_notes, without_nuls
from pairs.tweets.filters import tweet_filters
from pairs.tweets.reading import read_posts
from tabular.files import gather
from tabular.reading import UNSAID, Reading

FACTS = {"language": "their language", "verified": "whether the account is verified"}
COLUMNS = Columns(["prior", "text"], text="text", context=[("prior", "Prior tweet")])


def import_tweets(
    name: str,
    paths: Sequence[str | Path],
    settings: TweetSettings | None = None,
    progress: Progress = silent,
    reading: Reading = UNSAID,
    columns: Mapping[str, str] | None = None,
) -> Dataset:
    """Store the question tweets of some files. `reading` and `columns` are for those that are tables."""
    check_name(name)
    tables = TableReader(reading, columns or {})
    draft = draft_tweets(paths, settings or TweetSettings(), progress, tables)
    progress(0.9, "Storing the question tweets")
    return store_dataset(name, draft)


def draft_by(recipe: Recipe, paths: Sequence[str | Path], progress: Progress) -> DatasetDraft:
    """Read tweets as a recipe says."""
    tables = TableReader(recipe.of_tables(), recipe.roles)
    return draft_tweets(paths, settings_from(recipe.settings, TweetSettings), progress, tables)


def draft_tweets(
    paths: Sequence[str | Path], settings: TweetSettings, progress: Progress, tables: TableReader
) -> DatasetDraft:
    with gather(paths) as files:
        records, notes = read_posts(files, lambda share, step: progress(0.8 * share, step), tables)
    progress(0.8, "Filtering")
    draft = draft_question_tweets(records, settings, [path.name for path in files], notes)
    draft.recipe = tables.recipe(TWEETS)
    return draft


def draft_question_tweets(
    records: pl.DataFrame, settings: TweetSettings, files: list[str], notes: list[str]
) -> DatasetDraft:
    read = records.drop_nulls(["id", "text"])
    copies = int(read["collected"].sum())
    tweets = merge_copies(without_nuls(read))
    priors = tweets.select(parent="id", prior=pl.col("text").replace("", None), grandparent="parent")
    collected = tweets.filter("collected").join(priors, on="parent", how="left")
    unstated = [column for column in FACTS if collected[column].null_count() == collected.height]
    kept, steps, skipped = apply_filters(collected.drop(unstated), tweet_filters(settings), "tweets")

    notes = notes + nul_notes(read)
    if others := int(records["collected"].sum()) - copies:
        notes.append(
            f"Records skipped for having no id or no text, such as errors and deletions: {others:,}."
        )
    if skipped:
        notes.append(f"Filters skipped because the files do not say: {'; '.join(skipped)}.")
    for column, fact in FACTS.items():
        if column in kept and (unknown := kept[column].null_count()):
            notes.append(f"Tweets that were kept though the files do not say {fact}: {unknown:,}.")

    deep = kept["grandparent"].is_not_null().any()
    parents = dict((tweets if deep else kept).select("id", "parent").drop_nulls().iter_rows())
    in_time_order = kept.sort(pl.col("id").str.len_bytes(), "id")
    return DatasetDraft(
        columns=COLUMNS,
        items=[
            ItemDraft(
                key,
                {"prior": prior, "text": text} if prior else {"text": text},
                root or root_of(key, parents),
            )
            for key, root, text, prior in in_time_order.select("id", "root", "text", "prior").iter_rows()
        ],
        files=files,
        funnel=[*opening_steps("tweets", copies, collected.height), *steps],
        notes=notes,
        settings=asdict(settings),
        source=Dataset.Source.POSTS,
    )


def merge_copies(posts: pl.DataFrame) -> pl.DataFrame:
    """One row for each id, with all that its copies say, whatever their order and format."""
    # Of two copies, the one with the shorter text was cut short by the API.
    longest_last = posts.sort(pl.col("text").str.len_chars(), "text")
    return longest_last.group_by("id").agg(
        pl.col("text").last().str.strip_chars(),
        # On Bluesky a repost has the id of its original.
        pl.col("retweet").min(),
        pl.exclude("text", "retweet").max(),
    )


def root_of(key: str, parents: Mapping[str, str]) -> str:
    """The earliest tweet of the conversation that the files name."""
    seen = set()
    while key in parents and key not in seen:
        seen.add(key)
        key = parents[key]
    return key
