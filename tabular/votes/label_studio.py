"""Label Studio's full JSON export: tasks, each with its annotations."""

from typing import Any

import pandas as pd

from tabular.json_rows import as_typed
from tabular.table import Table
from tabular.votes.answers import label_of
from tabular.votes.columns import Wanted, pick


def fits(table: Table, wanted: Wanted) -> bool:
    return any(isinstance(task.get("data"), dict) and _annotations(task) for task in table.records)


def read(table: Table, wanted: Wanted) -> pd.DataFrame:
    done = [
        (number, task, note) for number, task in enumerate(table.records, 1) for note in _annotations(task)
    ]
    kept = [row for row in done if not (row[2].get("was_cancelled") or row[2].get("skipped"))]
    if len(kept) < len(done):
        table.notes.append(f"Skipped annotations were left out: {len(done) - len(kept):,}.")
    kinds = {part["from_name"]: part.get("type") for *_, note in kept for part in _results(note)}
    closed = [name for name, kind in kinds.items() if kind != "textarea"]
    question = pick(table, "label", wanted.label, closed if closed and not wanted.label else list(kinds))
    fields = list(dict.fromkeys(["id", *(name for _, task, _ in kept for name in task.get("data") or {})]))
    key = pick(table, "item", wanted.item or "id", fields)

    rows = []
    for number, task, note in kept:
        data, who = task.get("data") or {}, note.get("completed_by")
        answers = [part.get("value") for part in _results(note) if part["from_name"] == question]
        # Asked for by name, `id` is the researcher's own where the data has one.
        item = data.get(key, task.get(key)) if wanted.item else task.get("id", number)
        rows.append(
            {
                "item": as_typed(item),
                "worker": as_typed(who.get("id", who.get("email")) if isinstance(who, dict) else who),
                "label": label_of(answers, table),
                "seconds": as_typed(note.get("lead_time")),
                "text": as_typed(data.get("text")),
            }
        )
    return pd.DataFrame(rows, index=[number for number, *_ in kept])


def _annotations(task: dict[str, Any]) -> list[dict[str, Any]]:
    return _objects(task.get("annotations", task.get("completions")))


def _results(annotation: dict[str, Any]) -> list[dict[str, Any]]:
    """Relations between regions have no `from_name`, and are no answers."""
    return [part for part in _objects(annotation.get("result")) if "from_name" in part]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []
