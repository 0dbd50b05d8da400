"""Recognises the format of a file of votes, and reads it."""

from dataclasses import replace
from pathlib import Path

from errors import UserError
from tabular.reading import read_table
from tabular.table import column_name
from tabular.votes import by_rater, label_studio, label_studio_flat, long, mturk, wide
from tabular.votes.cleaning import VoteFile, clean
from tabular.votes.columns import ITEM, LABEL, WORKER, Wanted
from tabular.votes.keys import add_key
from tabular.votes.kinds import as_numbers, as_sets, holds_lists

# Each has `fits` and `read`. The first that fits reads the file.
FORMATS = (
    label_studio,
    label_studio_flat,
    by_rater,
    mturk,
    wide,
    long,
)
# What stands between the options in a cell, the likeliest first. The tools' readers join them with a plus.
SEPARATORS = ("|", ";", ",")
TOOL_SEPARATORS = {label_studio: (" + ",), label_studio_flat: (" + ",), mturk: (" + ", *SEPARATORS)}


def read_votes(
    path: str | Path,
    item: str | None = None,
    worker: str | None = None,
    label: str | None = None,
    sole_rater: str | None = None,
    kind: str | None = "choice",
) -> VoteFile:
    """`item`, `worker` and `label` name columns, where the usual names do not settle it.

    `item` may list several columns, as a,b. With `sole_rater`, a file that names no workers holds the labels
    of that one. `kind` is choice, multi, scale or number; None is multi for JSON lists, and else choice.
    """
    named = [name for names in (item, worker, label) if names for name in names.split(",")]
    table = read_table(path, [*ITEM, *WORKER, *LABEL, "id", "hitid", *named])
    if not table.rows:
        raise UserError(f"{table.name} holds no votes.")
    wanted = Wanted(item, worker, label, sole_rater, lists=kind == "multi")
    reader = next(reader for reader in FORMATS if reader.fits(table, wanted))
    if (
        item
        and "," in item
        and column_name(item) not in table.header
        and reader not in (label_studio, by_rater)
    ):
        add_key(table, item, replacing=reader in (wide, long))
    raw = reader.read(table, wanted)
    if kind is None:
        kind = "multi" if holds_lists(raw["label"]) else "choice"
        if kind == "multi":
            table.notes.append("The labels are lists, and were read as the options that were ticked.")
    if kind == "multi":
        raw["label"] = as_sets(table, raw["label"], TOOL_SEPARATORS.get(reader, SEPARATORS)).to_numpy()
    elif kind in ("scale", "number"):
        raw["label"] = as_numbers(table, raw["label"]).to_numpy()
    return replace(clean(table, raw), kind=kind)
