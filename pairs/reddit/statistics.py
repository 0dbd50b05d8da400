"""The first paper's Table 1, on the corpus by year, and its Table 2, on n-grams."""

import numpy as np
import polars as pl

from annotation.datasets.drafts import StatisticsTable
from pairs.reddit.corpus import Part
from pairs.text import sentence_count, word_count

# A row of Table 1: the sum that it shows, the sum that this is divided by, and its format.
ROWS = {
    "Threads": ("threads", None, ",.0f"),
    "Posts per thread": ("posts", "threads", ",.2f"),
    "Sentences per post": ("sentences", "sampled", ".2f"),
    "Words per post": ("words", "sampled", ".2f"),
    "Questions": ("questions", None, ",.0f"),
    "Questions answered": ("answered", "questions", ".2%"),
}
LONGEST_NGRAM = 5
# Odd, so that multiplying a hash by it loses nothing.
MIXER = np.uint64(0x9E3779B97F4A7C15)


def yearly_sums(part: Part, questions: pl.DataFrame) -> pl.DataFrame:
    """A thread counts towards the year in which it began."""
    by_thread = [
        part.posts.group_by("thread").agg(first_at=pl.col("asked_at").min(), posts=pl.len()),
        questions.group_by("thread").agg(questions=pl.len(), answered=pl.col("answered").sum()),
    ]
    if whole_threads := "sampled" in part.posts.columns:
        text = pl.col("text")
        sample = part.posts.select("thread", "text").filter(part.posts["sampled"] & ~part.posts["gone"])
        sample = sample.select("thread", sampled=1, sentences=sentence_count(text), words=word_count(text))
        by_thread.append(sample.group_by("thread").sum())
    threads = part.threads.select("thread", "started_at", threads=1)
    for sums in by_thread:
        threads = threads.join(sums, on="thread", how="left")
    began = pl.from_epoch(pl.coalesce("started_at", "first_at").cast(pl.Int64))
    threads = threads.with_columns(year=began.dt.year()).drop("thread", "started_at", "first_at")
    return (threads if whole_threads else threads.drop("posts")).group_by("year").sum()


def by_year(sums: pl.DataFrame, is_sample: bool) -> StatisticsTable:
    years = sums.drop_nulls("year").group_by("year").sum().sort("year").to_dicts()
    total = sums.sum().row(0, named=True)
    rows = [
        [name]
        + [
            "–" if per and not each[per] else format(each[shown] / (each[per] if per else 1), style)
            for each in (*years, total)
        ]
        for name, (shown, per, style) in ROWS.items()
        if shown in total
    ]
    notes = [
        "Threads and posts are counted before the filters, and questions after them. The last column is over "
        "all posts, where the paper's is the mean of the years."
    ]
    if is_sample:
        notes.append(f"Sentences and words per post come from a random sample of {total['sampled']:,} posts.")
    header = ["", *(str(each["year"]) for each in years), "All"]
    return StatisticsTable(title="The corpus by year (Table 1)", header=header, rows=rows, notes=notes)


def repeated_ngrams(texts: pl.Series) -> list[int]:
    """For each length, how many different n-grams occur more than once.

    >>> repeated_ngrams(pl.Series(["Why keep bees?", "why keep hens?", "Bees, why?"]))
    [3, 1, 0, 0, 0]
    """
    words = texts.str.to_lowercase().str.extract_all(r"[\w'’]+")
    lengths = words.list.len().to_numpy().astype(np.int64)
    hashes = words.filter(lengths > 0).explode().hash().to_numpy()
    words_left = np.repeat(lengths.cumsum(), lengths) - np.arange(len(hashes))
    counts, grams = [], np.zeros_like(hashes)
    for length in range(1, LONGEST_NGRAM + 1):
        grams = grams * MIXER + np.roll(hashes, 1 - length)
        ordered = np.sort(grams[words_left >= length])
        again = ordered[1:] == ordered[:-1]
        counts.append(int(np.count_nonzero(again & ~np.append(False, again[:-1]))))
    return counts


def ngram_table(texts: pl.Series) -> StatisticsTable:
    counts = repeated_ngrams(texts)
    rows = []
    for length, count in enumerate(counts, 1):
        base = min(length - 1, 2)
        increase = f"{count / counts[base - 1]:.2f} × {base}-grams" if base and counts[base - 1] else "–"
        rows.append(
            [f"{length}-gram", f"{count:,}", increase, f"{count / counts[0]:.2f}" if counts[0] else "–"]
        )
    return StatisticsTable(
        title="N-grams in the questions (Table 2)",
        header=["Order", "N-grams", "Increase", "Filters for each 1-gram filter"],
        rows=rows,
        notes=[
            f"Different n-grams of lower-case words in all {len(texts):,} questions, without those that occur once.",
            "From two far larger corpora, the paper took filter ratios of 1 : 20 : 60 : 60 : 60. In a small "
            "corpus few long n-grams repeat, so its ratios are lower.",
        ],
    )
