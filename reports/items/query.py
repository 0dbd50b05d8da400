"""The filters and the order in a table's address."""

from typing import NamedTuple

from django.http import QueryDict

from annotation.sql import read_integer
from errors import UserError

MOST_CONDITIONS, LONGEST_VALUE = 10, 500
# What an address may have besides its conditions.
NAMES = ("q", "round", "question", "only", "worker", "system", "sort", "page")
# The values of `only`, and their names on the page.
KINDS = {
    "disputed": "Disputed",
    "tie": "Tied",
    "ruled": "Adjudicated",
    "unanswered": "No votes",
    "flagged": "Flagged",
    "commented": "Commented",
    "skipped": "Skipped",
    "model_differs": "Model differs",
    "expert_differs": "Expert differs",
    "known_differs": "Known label differs",
}
# Whose answer a condition such as `final.topic=Food` is about. `field.COLUMN` is about the item.
RATERS = {
    "final": "Final label",
    "vote": "Any vote",
    "expert": "Expert",
    "model": "Model",
    "known": "Known label",
}
FIELD = "field"
# The values of `sort` that name no question or column. A minus before any turns it round.
ORDERS = {
    "id": "Id",
    "disagreement": "Disagreement",
    "votes": "Votes",
    "flags": "Flags",
    "comments": "Comments",
    "skips": "Skips",
    "round": "Round",
}


class Condition(NamedTuple):
    # One of RATERS and a question's key, or FIELD and a column.
    about: str
    name: str
    value: str


class Query(NamedTuple):
    words: str = ""
    round: int | None = None
    # The key of the one question that `only` and the order of disagreement are about. Empty for all.
    question: str = ""
    only: tuple[str, ...] = ()
    worker: str = ""
    conditions: tuple[Condition, ...] = ()
    sort: str = ""
    # A system that wrote any of the item's outputs.
    system: str = ""


def read_query(address: QueryDict) -> Query:
    """A filter that is not understood is refused, since to ignore it would choose rows that nobody meant."""
    given = {name: list(dict.fromkeys(filter(None, map(_tidy, values)))) for name, values in address.lists()}

    def one(name: str) -> str:
        return (given.get(name) or [""])[0]

    conditions = []
    for name, values in given.items():
        about, dot, subject = name.partition(".")
        if not (about in (*RATERS, FIELD) if dot else name in NAMES):
            known = [*NAMES, *(f"{rater}.KEY" for rater in RATERS), f"{FIELD}.COLUMN"]
            raise UserError(f"There is no filter {name!r}: choose from {', '.join(known)}.")
        if not dot and name != "only" and values[1:]:
            raise UserError(f"Give {name} only once.")
        conditions += [Condition(about, subject, value) for value in values if dot]
    if len(conditions) > MOST_CONDITIONS:
        raise UserError(f"At most {MOST_CONDITIONS} filters on answers and fields can be combined.")
    only = tuple(given.get("only", ()))
    if unknown := [kind for kind in only if kind not in KINDS]:
        raise UserError(f"There is no filter {unknown[0]!r}: choose from {', '.join(KINDS)}.")
    number = read_integer(one("round"))
    if one("round") and not (number and number < 2**15):
        raise UserError(f"There is no round {one('round')!r}.")
    return Query(
        one("q"), number, one("question"), only, one("worker"), tuple(conditions), one("sort"), one("system")
    )


def _tidy(value: str) -> str:
    if len(value) > LONGEST_VALUE:
        raise UserError(f"A search or a filter may have {LONGEST_VALUE} characters.")
    return value.replace("\0", "").strip()
