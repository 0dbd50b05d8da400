"""JSON of the shape {rater: {item: label}}."""

from typing import Any

import pandas as pd

from errors import UserError
from tabular.json_rows import as_typed
from tabular.table import Table
from tabular.votes.answers import label_of
from tabular.votes.columns import Wanted


def fits(table: Table, wanted: Wanted) -> bool:
    return len(table.records) == 1 and all(isinstance(labels, dict) for labels in table.records[0].values())


def read(table: Table, wanted: Wanted) -> pd.DataFrame:
    by_rater = table.records[0]
    if {"item", "label"} <= set(by_rater):
        raise UserError(f"{table.name} holds a table column by column: save it with orient='records'.")

    def cell(label: Any) -> str:
        return as_typed(label) if wanted.lists and isinstance(label, list) else label_of(label, table)

    rows = [
        (as_typed(item), as_typed(rater), cell(label))
        for rater, labels in by_rater.items()
        for item, label in labels.items()
    ]
    return pd.DataFrame(rows, columns=["item", "worker", "label"], index=range(1, len(rows) + 1))
