"""Finds the reader for each file, and puts what they read into one corpus."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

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

# A reader gets a file, a function to tell its position in the file, and a list to add notes to.
READERS: dict[Format, Callable[[Path, Callable[[int], None], list[str]], Iterator[Batch]]] = {
    REDDIT_DUMP: read_dump,
    TABLE: read_dump_table,
    REDDIT_API: read_api,
    PUSHSHIFT: read_pushshift,
    CONVOKIT: read_convokit,
}


def holds_posts(table: Path) -> bool:
    """Whether a table is a dump, as opposed to ready questions."""
    header = set(table_header(table, [*POST, *(name for names in HEADINGS.values() for name in names)]))
    return "answered" not in header and ("link_id" in header or {"title", "created_utc"} <= header)


def read_corpus(files: Sequence[Path], settings: RedditSettings, progress: Progress) -> Corpus:
    formats = {path: accepted_format(path, READERS) for path in without_companions(files)}
    ready = [path for path in formats if formats[path] is TABLE and not holds_posts(path)]
    if len(ready) == len(formats):
        return read_ready_tables(ready, progress)
    if ready:
        raise UserError(
            f"{ready[0].name} is a table with no link_id, so it cannot join whole threads: import it by itself."
        )
    notes: list[str] = []
    batches = (
        batch
        for path, reading in by_size(list(formats), progress)
        for batch in READERS[formats[path]](path, reading, notes)
    )
    return assemble(condense(batches, settings), settings, notes)
