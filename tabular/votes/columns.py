"""The usual names of columns, and how one is chosen."""

import re
from collections.abc import Collection, Sequence

from tabular.reading import BY_FILE, BY_ROW, Unclear, VoteReading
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
    *("prediction", "predicted_label", "winner"),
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
DESCRIBING = frozenset(name for names in ABOUT_ITEM.values() for name in names)
BOOKKEEPING = re.compile(
    r"|id|index|unnamed:_0|split|timestamp|date|url|label|(.*_)?(notes?|comments?|remarks?)(_.*)?"
)
# What a file says of how a vote came about.
OF_THE_VOTE = re.compile(
    r"id|seconds|status|.*(time|date|_at$|duration|comment|note|conf|prob|reason|assignment|session|_ip$).*"
)
PREDICTION = re.compile(r"(?:(.*)_)?(?:preds?|predicted|predictions?|hat)(?:_(.*))?")


def is_own_export(table: Table) -> bool:
    """Whether it is Turnout's table of votes. That has every column of the items, which may go by any name."""
    return {"item", "worker", "status", "simulated", "seconds", "submitted_at"} <= set(table.header)


def is_by_file(reading: VoteReading, names: Collection[str]) -> bool:
    """Whether the user said that each file or sheet is one worker's. A column of that name comes first."""
    return (named := column_name(reading.worker)) in (BY_FILE, "sheet") and named not in names


def present(table: Table, names: Collection[str]) -> list[str]:
    return [name for name in table.header if name in names]


def must_choose(table: Table, role: str, choices: Sequence[str]) -> Unclear:
    return Unclear(f"It is not clear what holds the {role} in {table.name}", role, choices)


def named_among(table: Table, role: str, given: str, names: Collection[str]) -> list[str]:
    """The one of these names that the user gave, or the several that they gave with commas between them."""
    known = {column_name(name): name for name in reversed(list(names))}
    wanted = [given] if column_name(given) in known else given.split(",")
    if unknown := [name for name in wanted if column_name(name) not in known or not name.strip()]:
        raise Unclear(f"{table.name} has no column named {unknown[0].strip()}", role, list(names))
    return list(dict.fromkeys(known[column_name(name)] for name in wanted))


def item_columns(table: Table, given: str) -> list[str]:
    """The columns that the user named as the item's, or none if the rows are to be numbered."""
    if column_name(given) == BY_ROW and BY_ROW not in table.header:
        return []
    return named_among(table, "item", given, table.header)


def one_named(table: Table, role: str, given: str, names: Collection[str]) -> str:
    if len(found := named_among(table, role, given, names)) > 1:
        raise Unclear(f"Only one column of {table.name} can hold the {role}", role, found)
    return found[0]


def choose(table: Table, role: str, named: str, *guesses: Collection[str]) -> str | None:
    """The named column, else the only one in the first group of guesses that has any."""
    if named:
        return table.require(one_named(table, role, named, table.header))
    for names in guesses:
        if len(found := present(table, names)) > 1:
            raise must_choose(table, role, found)
        if found:
            return found[0]
    return None


def extras(
    names: Collection[str], roles: dict[str, tuple[str, ...]], taken: Collection[str | None]
) -> dict[str, str]:
    """Of these names, the one for each role that has any."""
    found = {
        role: [name for name in usual if name in names and (name not in taken or role == "text")]
        for role, usual in roles.items()
    }
    return {role: each[0] for role, each in found.items() if each}
