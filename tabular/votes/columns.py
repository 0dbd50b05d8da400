"""The usual names of columns, and how one is chosen."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from errors import UserError
from tabular.table import Table, column_name


def _with_ids(*names: str) -> tuple[str, ...]:
    return tuple(name + ending for name in names for ending in ("", "_id", "id"))


ITEM = (
    *_with_ids("item", "task", "example", "instance", "unit"),
    *("question_id", "doc_id", "document_id", "tweet_id", "text_id", "sentence_id", "pair_id"),
)
WORKER = _with_ids(
    "worker", "annotator", "rater", "coder", "judge", "labeler", "labeller", "participant", "user"
)
LABEL = (
    *("label", "answer", "rating", "annotation", "response", "choice", "vote", "judgment", "judgement"),
    *("prediction", "predicted_label"),
)
# Columns that describe an item, by the names that files give them.
ABOUT_ITEM = {
    "thread": ("thread", "thread_id"),
    "truth": ("truth", "gold", "gold_label", "true_label", "ground_truth"),
    "truth_name": ("truth_name",),
    "text": ("text", "question", "sentence", "tweet"),
    "prior": ("prior",),
    "mirrored": ("mirrored",),
    "counted_as": ("counted_as",),
}
ABOUT_VOTE = {
    **{name: (name,) for name in ("status", "simulated", "shown", "seconds", "discards", "in_sample")},
    "confidence": ("confidence", "probability"),
    "score": ("score",),
}


class Wanted(NamedTuple):
    """The columns that the user named."""

    item: str | None = None
    worker: str | None = None
    label: str | None = None
    # Who gave the labels, for a file that does not say.
    sole_rater: str | None = None
    # Whether a list is to stay one, and not be joined into a single label.
    lists: bool = False


def is_own_export(table: Table) -> bool:
    """Whether it is Turnout's table of votes. That has every column of the items, which may go by any name."""
    return {"item", "worker", "status", "simulated", "seconds", "submitted_at"} <= set(table.header)


def present(table: Table, names: Collection[str]) -> list[str]:
    return [name for name in table.header if name in names]


def must_choose(table: Table, role: str, choices: Sequence[str]) -> UserError:
    listed = ", ".join(choice[:40] for choice in choices[:20] if choice)
    return UserError(f"It is not clear what holds the {role} in {table.name}: give --{role}, from {listed}.")


def choose(table: Table, role: str, named: str | None, *guesses: Collection[str]) -> str | None:
    """The named column, else the only one in the first group of guesses that has any."""
    if named:
        return table.require(named)
    for names in guesses:
        if len(found := present(table, names)) > 1:
            raise must_choose(table, role, found)
        if found:
            return found[0]
    return None


def pick(table: Table, role: str, named: str | None, choices: Sequence[str]) -> str:
    """The named one of these questions or fields, or the only one."""
    found = [choice for choice in choices if not named or column_name(choice) == column_name(named)]
    if not choices:
        raise UserError(f"{table.name} holds no votes.")
    if len(found) != 1:
        raise must_choose(table, role, choices)
    return found[0]


def extras(table: Table, kinds: dict[str, tuple[str, ...]], taken: Collection[str | None]) -> dict[str, str]:
    """The file's column for each of these that it has."""
    found = {
        kind: [name for name in names if name in table.header and (name not in taken or kind == "text")]
        for kind, names in kinds.items()
    }
    return {kind: names[0] for kind, names in found.items() if names}
