"""Label Studio's JSON-MIN and CSV exports: a row for each annotation, its answers among the task's data."""

import json
from contextlib import suppress

import pandas as pd

from tabular.table import Table
from tabular.votes.answers import label_of
from tabular.votes.columns import ABOUT_ITEM, ITEM, LABEL, Wanted, choose, extras, pick

OWN = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement"}
USUAL_DATA = {"image", "audio", "video", "html", "url", *ITEM, *ABOUT_ITEM["text"], *ABOUT_ITEM["truth"]}


def fits(table: Table, wanted: Wanted) -> bool:
    return {"id", "annotator", "annotation_id"} <= set(table.header)


def read(table: Table, wanted: Wanted) -> pd.DataFrame:
    rest = [name for name in table.header if name not in OWN | USUAL_DATA]
    label = choose(table, "label", wanted.label, LABEL) or pick(table, "label", None, rest)
    columns = {"item": wanted.item or "id", "worker": wanted.worker or "annotator"}
    columns |= extras(table, ABOUT_ITEM | {"seconds": ("lead_time",)}, [label])
    votes = pd.DataFrame({role: table.column(name) for role, name in columns.items()}, table.row_numbers)
    return votes.assign(label=[_label(cell, table) for cell in table.column(label)])


def _label(cell: str, table: Table) -> str:
    if cell.startswith(("[", "{")):
        with suppress(json.JSONDecodeError):
            return label_of(json.loads(cell), table)
    return cell
