"""What the table's page offers to filter and sort by, and the filters that are in force."""

from typing import Any, NamedTuple

from django.http import QueryDict

from annotation.models import Item, Worker
from reports.items.matching import option_named
from reports.items.query import FIELD, KINDS, ORDERS, RATERS, Query
from reports.items.table import Table

MOST_WORKERS_LISTED = MOST_OPTIONS_LISTED = 200
# Orders that are of most use with the greatest first.
COUNTS = ("disagreement", "flags", "comments", "skips")
# By a group's title, the value and the name of each option of a select.
Choices = dict[str, list[tuple[str, str]]]


class Switch(NamedTuple):
    """A link that turns one filter on or off."""

    title: str
    address: str
    is_on: bool = True


def toggled(address: QueryDict, name: str, value: str) -> str:
    """The address with this filter if it lacks it, and else without. It leads to the first page."""
    changed, values = address.copy(), address.getlist(name)
    changed.setlist(
        name, [each for each in values if each.strip() != value] if value in values else [*values, value]
    )
    changed.pop("page", None)
    return f"?{changed.urlencode()}"


def controls(table: Table, query: Query, address: QueryDict) -> dict[str, Any]:
    raters = {key: _raters(table, key) for key in table.sources}
    anywhere = set().union(*raters.values())
    kinds = [
        Switch(title, toggled(address, "only", kind), kind in query.only)
        for kind, title in KINDS.items()
        if kind in query.only or not kind.endswith("_differs") or kind.removesuffix("_differs") in anywhere
    ]
    # With one question, its key says nothing.
    about = {key: f"{key}: " if len(raters) > 1 else "" for key in raters}
    answers: Choices = {
        key if about[key] else "Answers": [(f"{kind}.{key}", about[key] + RATERS[kind]) for kind in kinds_]
        for key, kinds_ in raters.items()
    }
    fields = [(f"{FIELD}.{name}", name) for name in table.columns]
    subjects = answers | ({"Fields": fields} if fields else {})
    workers = list(
        table.study.workers.filter(erased=False).only("pseudonym", "study")[: MOST_WORKERS_LISTED + 1]
    )
    return {
        "kinds": kinds,
        "in_force": _in_force(table, query, address),
        "subjects": subjects,
        "orders": _orders(table, query, subjects),
        "reversed_sort": query.sort[1:] if query.sort.startswith("-") else f"-{query.sort}",
        "workers": _listed(table, workers),
        "systems": _systems(table),
        "options": {
            key: list(source.question.labels().values())[:MOST_OPTIONS_LISTED]
            for key, source in table.sources.items()
        },
    }


def _raters(table: Table, key: str) -> list[str]:
    """Those of RATERS that have an answer to a question."""
    others = table.others(table.sources[key], "raters")["kind"].to_list()
    return [rater for rater in RATERS if rater in ("final", "vote", *others)]


def _systems(table: Table) -> list[str]:
    """The systems' names, if few enough to choose from. The index has small letters, so an item gives each."""
    examples: dict[str, tuple[int, str]] = {}
    for column in table.system_columns:
        texts = table.part(f"{FIELD} {column}")["text"]
        if len(rows := texts.arg_unique()) > MOST_OPTIONS_LISTED:
            return []
        examples |= {texts[row]: (table.ids[row], column) for row in rows if texts[row]}
    items = Item.objects.in_bulk([item_id for item_id, _ in examples.values()])
    return [
        items[id_].fields[column].strip() for _, (id_, column) in sorted(examples.items()) if id_ in items
    ]


def _listed(table: Table, workers: list[Worker]) -> list[tuple[str, str]] | None:
    """Each one's pseudonym and name. None where they are too many to choose from."""
    if len(workers) > MOST_WORKERS_LISTED:
        return None
    return sorted(
        ((each.pseudonym, table.name_of(each)) for each in workers), key=lambda pair: pair[1].lower()
    )


def _orders(table: Table, query: Query, subjects: Choices) -> Choices:
    orders = {
        "Items": [(order, title) for order, title in ORDERS.items() if order != "round" or table.rounds[1:]]
    }
    choices = {
        title: [(f"-{order}" if order in COUNTS else order, name) for order, name in listed]
        for title, listed in (orders | subjects).items()
    }
    # The order in force stands as it is, whichever way round.
    chosen = query.sort.removeprefix("-")
    return {
        title: [(query.sort if order.removeprefix("-") == chosen else order, name) for order, name in listed]
        for title, listed in choices.items()
    }


def _in_force(table: Table, query: Query, address: QueryDict) -> list[Switch]:
    """The filters that have no control of their own in sight."""
    switches, voter = [], ""
    if query.worker:
        voter = table.names.get(query.worker, query.worker)
        switches.append(Switch(f"Worker: {voter}", toggled(address, "worker", query.worker)))
    for about, name, value in query.conditions:
        title = f"{name}: {value}"
        if about != FIELD and name in table.sources:
            question = table.sources[name].question
            whose = f"{voter}’s vote" if voter and about == "vote" else RATERS[about]
            answer = question.labels().get(option_named(question, value) or "", value)
            title = f"{whose}{f' on {name}' if len(table.sources) > 1 else ''}: {answer}"
        switches.append(Switch(title, toggled(address, f"{about}.{name}", value)))
    return switches
