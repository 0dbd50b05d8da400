"""From Reddit files to a stored dataset of threads, questions and pairs."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

import polars as pl

from annotation.datasets import check_name, store_dataset
from annotation.drafts import DatasetDraft, FunnelStep, QuestionDraft, ThreadDraft
from annotation.models import Dataset
from jobs.progress import Progress, silent
from pairs.formats import REDDIT_DUMP, TABLE, Format, common_format
from pairs.funnel import apply_filters, opening_steps
from pairs.pairing import pair_questions
from pairs.reddit.corpus import GONE, Corpus
from pairs.reddit.dump import read_dumps
from pairs.reddit.filters import reddit_filters
from pairs.reddit.history import with_facts
from pairs.reddit.ready_table import read_ready_tables
from pairs.settings import RedditSettings
from pairs.text import cleaned, nul_notes, without_nuls

READERS: dict[Format, Callable[[Sequence[Path], Progress], Corpus]] = {
    REDDIT_DUMP: read_dumps,
    TABLE: read_ready_tables,
}


def import_reddit(
    name: str,
    paths: Sequence[str | Path],
    settings: RedditSettings | None = None,
    progress: Progress = silent,
) -> Dataset:
    check_name(name)
    files = [Path(path) for path in paths]
    corpus = READERS[common_format(files, READERS)](files, lambda share, step: progress(0.7 * share, step))
    progress(0.7, "Filtering and pairing")
    draft = draft_pairs(corpus, settings or RedditSettings(), [path.name for path in files])
    progress(0.9, "Storing the pairs")
    return store_dataset(name, draft)


def draft_pairs(corpus: Corpus, settings: RedditSettings, files: list[str]) -> DatasetDraft:
    intro = reddit_text("intro")
    threads = without_nuls(corpus.threads).with_columns(
        title=reddit_text("title").replace("", "Untitled AMA"),
        intro=pl.when(intro.is_in(GONE)).then(pl.lit("")).otherwise(intro),
    )
    posts = (
        without_nuls(corpus.posts)
        .with_columns(text=reddit_text("text"))
        .join(threads.select("thread", "title"), on="thread", maintain_order="left")
    )
    kept, steps, skipped = apply_filters(posts, reddit_filters(settings), "posts")

    notes = corpus.notes + nul_notes(corpus.threads, corpus.posts)
    if skipped:
        notes.append(f"The table has no columns for these filters, which were skipped: {'; '.join(skipped)}.")
    if kept["asked_at"].null_count():
        notes.append(
            "The questions have no times, so pairs are neighbours in table order, with no limit on the gap."
        )
    else:
        kept = kept.sort("thread", "asked_at", "id")
    kept = with_facts(kept, corpus)
    # A question posted twice and answered once says nothing about wording, and nobody could judge the pair.
    answered = pl.col("answered")
    pairable = kept.filter(answered | ~answered.any().over("thread", pl.col("text").str.to_lowercase()))
    items = pair_questions(question_drafts(pairable), settings.max_gap_minutes * 60, settings.seed)
    used = threads.join(kept, on="thread", how="semi").select("thread", "title", "intro", "started_at")
    return DatasetDraft(
        kind=Dataset.Kind.PAIRS,
        items=items,
        files=files,
        funnel=[
            *opening_steps("posts", corpus.read, posts.height),
            *steps,
            *pairing_steps(kept, pairable, len(items), settings),
        ],
        notes=notes,
        settings=asdict(settings) | {"max_gap_minutes": float(settings.max_gap_minutes)},
        truth_name="AMA host",
        threads=[ThreadDraft(*row) for row in used.sort("thread").iter_rows()],
        questions=question_drafts(kept),
    )


def reddit_text(column: str) -> pl.Expr:
    # Reddit's editor writes an empty paragraph as this entity, which readers never see.
    text = pl.col(column).fill_null("").str.replace_all(r"&(?:amp;)?#x200[bB];", "")
    return cleaned(text)


def question_drafts(posts: pl.DataFrame) -> list[QuestionDraft]:
    columns = posts.select("id", "thread", "text", "answered", "asked_at", "facts")
    return [QuestionDraft._make([*row, facts or {}]) for *row, facts in columns.iter_rows()]


def most_pairs(questions: pl.DataFrame) -> int:
    answered = pl.col("answered")
    scarcer = questions.group_by("thread").agg(count=pl.min_horizontal(answered.sum(), (~answered).sum()))
    return int(scarcer["count"].sum())


def pairing_steps(
    questions: pl.DataFrame, pairable: pl.DataFrame, pairs: int, settings: RedditSettings
) -> list[FunnelStep]:
    left = {
        "If every question had a partner": questions.height // 2,
        "No partner left in the thread": most_pairs(questions),
        "Unanswered copy of an answered question": most_pairs(pairable),
    }
    if timed := not questions["asked_at"].null_count():
        left[f"More than {settings.max_gap_minutes:g} minutes apart"] = pairs
    steps: list[FunnelStep] = []
    for step, count in left.items():
        removed = steps[-1]["left"] - count if steps else 0
        steps.append(FunnelStep(step=step, unit="pairs", removed=removed, left=count))
    if timed:
        steps[-1]["option"] = "--max-gap-minutes"
        steps[-1]["would_add"] = steps[-1]["removed"]
    return steps
