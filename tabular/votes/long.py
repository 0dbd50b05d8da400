"""A row for each vote."""

from collections.abc import Sequence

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
    is_own_export,
    must_choose,
    present,
)

OTHER_LABELS = ("category", "class", "sentiment")
ENDINGS = ("shown", "entry", "text", "chosen_id", "chosen_text", "rejected_id", "rejected_text")


def fits(table: Table, wanted: Wanted) -> bool:
    return True


def read(table: Table, wanted: Wanted) -> pd.DataFrame:
    own = _questions_in(table) if is_own_export(table) else []
    label = choose(
        table, "label", wanted.label, *([{"label"} & set(own), own] if own else [LABEL, OTHER_LABELS])
    )
    item, worker = item_and_worker(table, wanted, [label] if label else [])
    if not label:
        rest = [name for name in table.header if name and name not in (item, worker)]
        if len(rest) != 1 or rest[0] in ("count", "n", *ABOUT_ITEM["truth"]):
            raise must_choose(table, "label", rest or table.header)
        label = rest[0]
        table.notes.append(f"The labels were read from the column {label}.")
    kinds = ABOUT_ITEM | ABOUT_VOTE
    if own and "shown" not in table.header and "entry" not in table.header:
        # It has several questions, and says these of each apart.
        kinds |= {name: (f"{label}_{name}",) for name in ("shown", "mirrored", "counted_as", "discards")}
        kinds["truth"] = ("truth",) if label == "label" else ()
    columns = {"item": item, "label": label} | extras(table, kinds, (item, worker, label))
    cells = {role: table.column(name) for role, name in columns.items()}
    workers = table.column(worker) if worker else wanted.sole_rater
    return pd.DataFrame({"worker": workers, **cells}, index=table.row_numbers, dtype=object)


def _questions_in(table: Table) -> list[str]:
    """The answers' columns in Turnout's own export. An item's column, which comes later, may be named `label` too."""
    between = table.header[table.header.index("worker") + 1 : table.header.index("status")] or ["label"]
    derived = {f"{name}_{ending}" for name in between for ending in ENDINGS}
    return [name for name in between if name not in derived and name != "not_asked"]


def item_and_worker(table: Table, wanted: Wanted, labels: list[str]) -> tuple[str, str | None]:
    """The columns that say what was judged and by whom. None for a file of one rater's labels."""
    is_own = is_own_export(table)

    def others(names: Sequence[str]) -> list[str]:
        return [name for name in names if name not in labels]

    items = [["item"]] if is_own else [others(ITEM), others(["id"]), others(ABOUT_ITEM["text"])]
    workers = [["worker"]] if is_own else [others(WORKER), others(["model"])]
    item, worker = (
        choose(table, "item", wanted.item, *items),
        choose(table, "worker", wanted.worker, *workers),
    )
    rest = [name for name in table.header if name and name not in (item, worker, *labels)]
    if not item:
        raise must_choose(table, "item", rest or table.header)
    if not worker and not wanted.sole_rater:
        raise must_choose(table, "worker", rest or table.header)
    if worker and item == "id" and not wanted.item:
        _refuse_row_numbers(table)
    return item, worker


def _refuse_row_numbers(table: Table) -> None:
    """An `id` that differs on every row, while the texts repeat, may number the votes and not the items."""
    if len(set(table.column("id"))) == len(table.rows):
        for name in present(table, ABOUT_ITEM["text"]):
            if len(set(table.column(name))) < 0.9 * len(table.rows):
                raise must_choose(table, "item", ["id", name])
