"""A row for each vote."""

import pandas as pd

from tabular.table import Table
from tabular.votes.columns import (
    ABOUT_ITEM,
    ABOUT_VOTE,
    ITEM,
    LABEL,
    WORKER,
    Wanted,
    choose,
    extras,
    must_choose,
    present,
)


def fits(table: Table, wanted: Wanted) -> bool:
    return True


def read(table: Table, wanted: Wanted) -> pd.DataFrame:
    item = choose(table, "item", wanted.item, ITEM, ["id"], ABOUT_ITEM["text"])
    worker = choose(table, "worker", wanted.worker, WORKER, ["model"])
    label = choose(table, "label", wanted.label, LABEL, ["category", "class", "sentiment"])
    rest = [name for name in table.header if name and name not in (item, worker, label)]
    if not item:
        raise must_choose(table, "item", rest or table.header)
    if not worker and not wanted.sole_rater:
        raise must_choose(table, "worker", rest or table.header)
    if not label:
        if len(rest) != 1 or rest[0] in ("count", "n", *ABOUT_ITEM["truth"]):
            raise must_choose(table, "label", rest or table.header)
        label = rest[0]
        table.notes.append(f"The labels were read from the column {label}.")
    if worker and item == "id" and not wanted.item:
        _refuse_row_numbers(table)
    columns = {"item": item, "label": label} | extras(table, ABOUT_ITEM | ABOUT_VOTE, (item, worker, label))
    cells = {role: table.column(name) for role, name in columns.items()}
    workers = table.column(worker) if worker else wanted.sole_rater
    return pd.DataFrame({"worker": workers, **cells}, index=table.row_numbers, dtype=object)


def _refuse_row_numbers(table: Table) -> None:
    """An `id` that differs on every row, while the texts repeat, may number the votes and not the items."""
    if len(set(table.column("id"))) == len(table.rows):
        for name in present(table, ABOUT_ITEM["text"]):
            if len(set(table.column(name))) < 0.9 * len(table.rows):
                raise must_choose(table, "item", ["id", name])
