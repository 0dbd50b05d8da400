"""From Reddit files to a stored dataset of threads, questions and pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import compress
from operator import attrgetter
from pathlib import Path

import polars as pl

from annotation.datasets.drafts import DatasetDraft, FunnelStep, QuestionDraft, ThreadDraft
from annotation.datasets.recipe import REDDIT, Recipe
from annotation.datasets.storing import check_name, store_dataset
from annotation.datasets.table_reader import TableReader
from annotation.models import Dataset
from jobs.progress import Progress, silent
from pairs.background import in_background
from pairs.funnel import added_up, examples
from pairs.pairing import COLUMNS, pair_questions
from pairs.reddit.corpus import Corpus
from pairs.reddit.questions import Found, find_questions
from pairs.reddit.sources import read_corpus
from pairs.reddit.statistics import by_year, ngram_table
from pairs.settings import RedditSettings, settings_from
from tabular.files import gather
from tabular.reading import UNSAID, Reading


def import_reddit(
    name: str,
    paths: Sequence[str | Path],
    settings: RedditSettings | None = None,
    progress: Progress = silent,
    reading: Reading = UNSAID,
    columns: Mapping[str, str] | None = None,
) -> Dataset:
    """Store the AMA pairs of some files. `reading` is for tables, and `columns` for those of ready questions."""
    check_name(name)
    tables = TableReader(reading, columns or {})
    draft = draft_reddit(paths, settings or RedditSettings(), _between(0, 0.9, progress), tables)
    return store_dataset(name, draft, _between(0.9, 1, progress))


def draft_by(recipe: Recipe, paths: Sequence[str | Path], progress: Progress) -> DatasetDraft:
    """Read Reddit's files as a recipe says."""
    tables = TableReader(recipe.of_tables(), recipe.roles)
    return draft_reddit(paths, settings_from(recipe.settings, RedditSettings), progress, tables)


def draft_reddit(
    paths: Sequence[str | Path], settings: RedditSettings, progress: Progress, tables: TableReader
) -> DatasetDraft:
    with gather(paths) as files:
        corpus = read_corpus(files, settings, _between(0, 0.8, progress), tables)
    draft = draft_pairs(corpus, settings, [path.name for path in files], _between(0.8, 1, progress))
    draft.recipe = tables.recipe(REDDIT)
    return draft


def _between(start: float, end: float, progress: Progress) -> Progress:
    return lambda share, step: progress(start + (end - start) * share, step)


def draft_pairs(
    corpus: Corpus, settings: RedditSettings, files: list[str], progress: Progress
) -> DatasetDraft:
    found: list[Found] = []
    drafts, items = [], []
    for some in in_background(lambda part: find_questions(part(), settings), corpus.parts):
        progress(len(found) / len(corpus.parts), "Filtering and pairing")
        found.append(some)
        drafts += (new := question_drafts(some.questions))
        pairable = compress(new, some.questions["pairable"].to_list())
        items += pair_questions(pairable, settings.max_gap_minutes * 60, settings.seed)
    questions = pl.concat(some.questions for some in found)
    threads = pl.concat(some.threads for some in found).sort("thread_key")
    steps = added_up([some.funnel for some in found])
    distinct = steps[0]["left"] + steps[0]["removed"]
    repeats = corpus.funnel[-1]["left"] - distinct
    if not questions["asked_at"].null_count():
        drafts.sort(key=attrgetter("thread"))
    items.sort(key=attrgetter("thread"))
    headings = threads.select("thread_key", pl.col("title").fill_null("Untitled AMA"), "intro", "started_at")
    sums = pl.concat(some.yearly_sums for some in found)
    return DatasetDraft(
        columns=COLUMNS,
        items=items,
        files=files,
        funnel=[
            *corpus.funnel,
            FunnelStep(step="Repeated", unit="posts", removed=repeats, left=distinct),
            *steps,
            *pairing_steps(questions, len(items), settings),
        ],
        notes=corpus.notes + notes_on(threads, questions, steps, found[0].skipped_filters),
        tables=[by_year(sums, any(some.is_sample for some in found)), ngram_table(questions["text"])],
        settings=asdict(settings),
        source=Dataset.Source.POSTS,
        truth_name="AMA host",
        threads=[ThreadDraft(*row) for row in headings.iter_rows()],
        questions=drafts,
    )


def notes_on(
    threads: pl.DataFrame, questions: pl.DataFrame, steps: list[FunnelStep], skipped: list[str]
) -> list[str]:
    notes = []
    if skipped:
        notes.append(f"The table has no columns for these filters, which were skipped: {'; '.join(skipped)}.")
    if questions["asked_at"].null_count():
        notes.append(
            "The questions have no times, so pairs are neighbours in table order, with no limit on the gap."
        )
    if uncertain := sum(step["removed"] for step in steps if step.get("option") == "--keep-uncertain"):
        notes.append(
            f"Questions left out because the files may lack their answers: {uncertain:,}. The answered "
            "questions of those threads are kept, so the share answered is higher than it was on Reddit."
        )
    if "cohosts" in threads.columns and (names := sorted(set(threads["cohosts"].explode().drop_nulls()))):
        notes.append(
            f"Accounts taken for hosts, since an intro names them and they answer in its thread: "
            f"{len(names):,} ({', '.join(names[:10])}{', …' if len(names) > 10 else ''})."
        )
    return notes


def question_drafts(questions: pl.DataFrame) -> list[QuestionDraft]:
    columns = (questions[name].to_list() for name in QuestionDraft._fields)
    return list(map(QuestionDraft._make, zip(*columns, strict=True)))


def most_pairs(questions: pl.DataFrame) -> int:
    answered = pl.col("answered")
    scarcer = questions.group_by("thread").agg(count=pl.min_horizontal(answered.sum(), (~answered).sum()))
    return int(scarcer["count"].sum())


def pairing_steps(questions: pl.DataFrame, pairs: int, settings: RedditSettings) -> list[FunnelStep]:
    left = {
        "If every question had a partner": questions.height // 2,
        "No partner left in the thread": most_pairs(questions),
        "Unanswered copy of an answered question": most_pairs(questions.filter("pairable")),
    }
    if timed := not questions["asked_at"].null_count():
        left[f"More than {settings.max_gap_minutes:g} minutes apart"] = pairs
    steps: list[FunnelStep] = []
    for step, count in left.items():
        removed = steps[-1]["left"] - count if steps else 0
        steps.append(FunnelStep(step=step, unit="pairs", removed=removed, left=count))
    one_sided = pl.col("answered").n_unique().over("thread") == 1
    for index, lost in ((1, one_sided), (2, ~pl.col("pairable"))):
        if steps[index]["removed"]:
            steps[index]["examples"] = examples(questions.select(pl.col("text").filter(lost)).to_series())
    if timed:
        steps[-1]["option"] = "--max-gap-minutes"
        steps[-1]["would_add"] = steps[-1]["removed"]
    return steps
