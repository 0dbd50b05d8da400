"""Recognises the format of a file of votes, and reads it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from errors import UserError
from tabular.loading import read_table
from tabular.table import Table, column_name
from tabular.votes import by_question, by_rater, label_studio, label_studio_flat, long, mturk, wide
from tabular.votes.cleaning import VoteFile, clean
from tabular.votes.columns import ITEM, LABEL, WORKER, Wanted, is_own_export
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
    of that one. `kind` is choice, multi, scale, number or text; None is multi for JSON lists, and else choice.
    """
    wanted = Wanted(item, worker, label, sole_rater)
    return votes_in(table_of_votes(path, wanted), wanted, kind)


def table_of_votes(path: str | Path, wanted: Wanted, questions: Sequence[str] = ()) -> Table:
    """Read a file that should hold votes, perhaps in columns with the names of these questions."""
    named = [name for names in wanted[:3] if names for name in names.split(",")]
    table = read_table(path, [*ITEM, *WORKER, *LABEL, "id", "hitid", *named, *questions])
    if not table.rows:
        raise UserError(f"{table.name} holds no votes.")
    return table


def answers_in(table: Table, wanted: Wanted, questions: list[str], beside: list[str]) -> VoteFile:
    """The votes of a table that has a column for each of these questions. `cells` has those and the others."""
    columns = _item_columns(table, wanted, long)
    file = by_question.read(table, wanted, questions, [name for name in beside if name in table.header])
    return replace(file, item_columns=columns, is_own=is_own_export(table))


def votes_in(table: Table, wanted: Wanted, kind: str | None) -> VoteFile:
    """The votes of a table that has one label for each, in any format."""
    wanted = wanted._replace(lists=kind == "multi")
    reader = long if is_own_export(table) else next(each for each in FORMATS if each.fits(table, wanted))
    columns = _item_columns(table, wanted, reader)
    raw = reader.read(table, wanted)
    if kind is None:
        kind = "multi" if holds_lists(raw["label"]) else "choice"
        if kind == "multi":
            table.notes.append("The labels are lists, and were read as the options that were ticked.")
    if kind == "multi":
        raw["label"] = as_sets(table, raw["label"], TOOL_SEPARATORS.get(reader, SEPARATORS)).to_numpy()
    elif kind in ("scale", "number"):
        raw["label"] = as_numbers(table, raw["label"]).to_numpy()
    file = clean(table, raw, as_typed=kind == "text")
    return replace(file, kind=kind, item_columns=columns, is_own=is_own_export(table))


def _item_columns(table: Table, wanted: Wanted, reader: ModuleType) -> tuple[str, ...]:
    """The columns that were named as the item's. Where they are several, the table gets a key made of them."""
    if not wanted.item or reader in (label_studio, by_rater):
        return ()
    if "," not in wanted.item or column_name(wanted.item) in table.header:
        return (column_name(wanted.item),)
    add_key(table, wanted.item, replacing=reader in (wide, long))
    return tuple(map(column_name, wanted.item.split(",")))
