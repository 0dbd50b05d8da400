"""Recognises the format of a file of votes, and reads it."""

from pathlib import Path

from errors import UserError
from tabular.reading import read_table
from tabular.votes import by_rater, label_studio, label_studio_flat, long, mturk, wide
from tabular.votes.cleaning import VoteFile, clean
from tabular.votes.columns import ITEM, LABEL, WORKER, Wanted

# Each has `fits` and `read`. The first that fits reads the file.
FORMATS = (
    label_studio,
    label_studio_flat,
    by_rater,
    mturk,
    wide,
    long,
)


def read_votes(
    path: str | Path,
    item: str | None = None,
    worker: str | None = None,
    label: str | None = None,
    sole_rater: str | None = None,
) -> VoteFile:
    """`item`, `worker` and `label` name columns, where the usual names do not settle it.

    With `sole_rater`, a file that names no workers holds the labels of that one.
    """
    named = [name for names in (item, worker, label) if names for name in names.split(",")]
    table = read_table(path, [*ITEM, *WORKER, *LABEL, "id", "hitid", *named])
    if not table.rows:
        raise UserError(f"{table.name} holds no votes.")
    wanted = Wanted(item, worker, label, sole_rater)
    reader = next(reader for reader in FORMATS if reader.fits(table, wanted))
    return clean(table, reader.read(table, wanted))
