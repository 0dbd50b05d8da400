"""A table with one question on each row, and whether the host answered it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from annotation.datasets.drafts import FunnelStep
from annotation.datasets.table_reader import TableReader
from errors import UserError
from jobs.progress import Progress
from pairs.reddit.corpus import Corpus, Part
from pairs.reddit.markup import readable, with_readable_headings
from pairs.text import nul_notes
from tabular import Table
from tabular.dates import times

HEADINGS = {
    "thread": ("thread_id", "thread"),
    "text": ("question", "text"),
    "answered": ("answered",),
    "id": ("question_id", "id"),
    "question_time": ("question_time", "created_utc"),
    "title": ("title",),
    "intro": ("intro",),
    "thread_time": ("thread_time",),
}
REQUIRED = ("thread", "text", "answered")
TIMES = {"asked_at": "question_time", "started_at": "thread_time"}
ANSWERS = dict.fromkeys(["1", "1.0", "true", "yes", "y"], True) | dict.fromkeys(
    ["0", "0.0", "false", "no", "n"], False
)


def read_ready_tables(paths: Sequence[Path], progress: Progress, tables: TableReader) -> Corpus:
    frames, notes = [], []
    unnumbered: Counter[str] = Counter()
    for done, path in enumerate(sorted(paths)):
        progress(done / len(paths), f"Reading {path.name}")
        table = tables.read([path], tables.expected(HEADINGS))
        frames.append(question_frame(table, tables.roles(table, HEADINGS, REQUIRED), unnumbered))
        notes += table.notes
    rows = pl.concat(frames)
    posts = rows.select("id", "thread", "text", "answered", "asked_at").unique(maintain_order=True)
    clashes = posts.filter(pl.col("id").is_duplicated())
    if clashes.height:
        raise UserError(f"The question id {clashes['id'][0]} is on rows that differ: give each its own id.")
    if 0 < posts["asked_at"].null_count() < posts.height:
        untimed = posts.filter(pl.col("asked_at").is_null())["id"][0]
        raise UserError(f"The question {untimed} has no time, though others do: give times to all or none.")
    threads = rows.group_by("thread").agg(
        pl.col("title", "intro").replace("", None).drop_nulls().first(), pl.col("started_at").min()
    )
    notes += nul_notes(rows)
    posts = posts.rename({"id": "key"}).with_columns(text=readable(posts["text"])[0])
    threads = with_readable_headings(threads).with_columns(thread_key="thread")
    read = FunnelStep(step="Read from the files", unit="posts", removed=0, left=rows.height)
    return Corpus([lambda: Part(threads, posts)], [read], notes)


def question_frame(table: Table, found: Mapping[str, str | None], unnumbered: Counter[str]) -> pl.DataFrame:
    """`unnumbered` counts, across files, each thread's questions that came without an id."""
    threads = table.ids(found["thread"] or "")
    ids = table.ids(found["id"]) if found["id"] else table.column(None)
    answered = []
    for index, (thread, cell) in enumerate(zip(threads, table.column(found["answered"]), strict=True)):
        if not thread:
            raise table.mistake(index, f"{found['thread']} is empty")
        if (answer := ANSWERS.get(cell.strip().lower())) is None:
            raise table.mistake(index, f"answered is {cell[:40]!r}, and must be 1 or 0, or true or false")
        answered.append(answer)
        if not ids[index]:
            unnumbered[thread] += 1
            ids[index] = f"{thread}#{unnumbered[thread]}"
    texts = {"id": ids, "thread": threads} | {
        role: table.column(found[role]) for role in ("text", "title", "intro")
    }
    return pl.DataFrame(
        [pl.Series(role, cells, pl.String) for role, cells in texts.items()]
        + [pl.Series(name, times(table, found[role]), pl.Float64) for name, role in TIMES.items()]
        + [pl.Series("answered", answered, pl.Boolean)]
    )
