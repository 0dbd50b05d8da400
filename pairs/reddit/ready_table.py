"""A table with one question on each row, and whether the host answered it."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from jobs.progress import Progress
from mistakes import UserError
from pairs.reddit.corpus import MAX_SECONDS, Corpus
from tabular import Table, read_table

HEADINGS = {
    "thread": ("thread_id", "thread"),
    "text": ("question", "text"),
    "answered": ("answered",),
    "id": ("question_id", "id"),
    "asked_at": ("question_time", "created_utc"),
    "title": ("title",),
    "intro": ("intro",),
    "started_at": ("thread_time",),
}
ANSWERS = dict.fromkeys(["1", "1.0", "true", "yes", "y"], True) | dict.fromkeys(
    ["0", "0.0", "false", "no", "n"], False
)
# A spreadsheet counts days from 1900. Read as seconds, they would put every question within the gap.
SPREADSHEET_DAYS = (38_000, 60_000)


def read_ready_tables(paths: Sequence[Path], progress: Progress) -> Corpus:
    frames, notes = [], []
    unnumbered: Counter[str] = Counter()
    for done, path in enumerate(sorted(paths)):
        progress(done / len(paths), f"Reading {path.name}")
        table = read_table(path, [name for names in HEADINGS.values() for name in names])
        frames.append(question_frame(table, unnumbered))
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
    return Corpus(threads, posts, rows.height, notes)


def question_frame(table: Table, unnumbered: Counter[str]) -> pl.DataFrame:
    """`unnumbered` counts, across files, each thread's questions that came without an id."""
    required = ("thread", "text", "answered")
    found = {
        role: table.require(*names) if role in required else table.find(*names)
        for role, names in HEADINGS.items()
    }
    threads = table.ids(table.require(*HEADINGS["thread"]))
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
        + [pl.Series(role, times(table, found[role]), pl.Float64) for role in ("asked_at", "started_at")]
        + [pl.Series("answered", answered, pl.Boolean)]
    )


def times(table: Table, column: str | None) -> list[float | None]:
    found = []
    for index, cell in enumerate(map(str.strip, table.column(column))):
        moment = seconds(cell) if cell else None
        if moment is not None and not abs(moment) < MAX_SECONDS:
            raise table.mistake(
                index, f"{column} is {cell[:40]!r}, and must be seconds since 1970 or like 2021-04-26 14:30"
            )
        found.append(moment)
    return found


def seconds(cell: str) -> float:
    """NaN unless the cell is a time beyond doubt: 01/02/2021 is not, nor a number rounded to 1.6E+09."""
    try:
        if cell.replace(".", "", 1).isdigit():
            return math.nan if SPREADSHEET_DAYS[0] < float(cell) < SPREADSHEET_DAYS[1] else float(cell)
        moment = datetime.fromisoformat(cell.removesuffix(" UTC"))
    except ValueError:
        return math.nan
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
