"""Finds the reader for each file, and puts what they read into one corpus."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from annotation.datasets.table_reader import TableReader
from errors import UserError
from jobs.progress import Progress
from pairs.formats import CONVOKIT, REDDIT_API, REDDIT_DUMP, TABLE, accepted_format
from pairs.json_lines import by_size
from pairs.reddit.api import read_api
from pairs.reddit.condensing import condense
from pairs.reddit.convokit import read_convokit, without_companions
from pairs.reddit.corpus import Corpus
from pairs.reddit.dump import read_dump
from pairs.reddit.dump_table import read_dump_table
from pairs.reddit.posts import POST, Batch
from pairs.reddit.pushshift import read_pushshift
from pairs.reddit.ready_table import HEADINGS, read_ready_tables
from pairs.reddit.threads import assemble
from pairs.settings import RedditSettings
from pairs.signatures import PUSHSHIFT
from tabular.kinds import Format
from tabular.loading import table_header
from tabular.reading import UNSAID

# A reader gets a file, a function to tell its position in the file, and a list to add notes to.
Reader = Callable[[Path, Callable[[int], None], list[str]], Iterator[Batch]]
READERS: dict[Format, Reader] = {
    REDDIT_DUMP: read_dump,
    REDDIT_API: read_api,
    PUSHSHIFT: read_pushshift,
    CONVOKIT: read_convokit,
}


def holds_posts(table: Path, tables: TableReader) -> bool:
    """Whether a table is a dump, as opposed to ready questions."""
    if tables.columns:
        return False
    expected = [*POST, *tables.expected(HEADINGS)]
    # A glance at the file could find another sheet or row than the user named.
    is_told = tables.reading != UNSAID
    header = set(tables.read([table], expected).header if is_told else table_header(table, expected))
    return "answered" not in header and ("link_id" in header or {"title", "created_utc"} <= header)


def read_corpus(
    files: Sequence[Path], settings: RedditSettings, progress: Progress, tables: TableReader
) -> Corpus:
    readers: dict[Format, Reader] = {**READERS, TABLE: partial(read_dump_table, tables=tables)}
    formats = {path: accepted_format(path, readers) for path in without_companions(files)}
    ready = [path for path in formats if formats[path] is TABLE and not holds_posts(path, tables)]
    if len(ready) == len(formats):
        return read_ready_tables(ready, progress, tables)
    if ready:
        raise UserError(
            f"{ready[0].name} is a table with no link_id, so it cannot join whole threads: import it by itself."
        )
    notes: list[str] = []
    batches = (
        batch
        for path, reading in by_size(list(formats), progress)
        for batch in readers[formats[path]](path, reading, notes)
    )
    return assemble(condense(batches, settings), settings, notes)
