"""Label Studio's full JSON export: tasks, each with its annotations."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import filterfalse
from typing import Any

from tabular.nested import as_object, objects
from tabular.reading import VoteReading
from tabular.table import Table
from tabular.votes.tools.answers import answer_of
from tabular.votes.tools.building import Vote, export_of, note_left_out
from tabular.votes.tools.export import Export
from tabular.votes.tools.label_studio_spans import TextRegions

NAME = "Label Studio"
KINDS = {"textarea": "text", "rating": "scale", "number": "number"}
# What Label Studio puts before the name of an uploaded file. It differs in each project.
UPLOAD = re.compile(r"^/data/upload/\d+/[0-9a-f]{8}-")


def fits(table: Table) -> bool:
    if "data" not in table.header or not {"annotations", "completions"} & set(table.header):
        return False
    return any(isinstance(task.get("data"), dict) and _annotations(task) for task in table.records)


def read(table: Table, reading: VoteReading) -> Export:
    votes, skipped = [], 0
    kinds: dict[str, str] = {}
    results = [
        (as_object(task.get("data")), objects(note.get("result")))
        for task in table.records
        for note in _annotations(task)
    ]
    regions = TextRegions(table, results)
    for row, task in enumerate(table.records):
        data = task_data(task["data"]) if isinstance(task.get("data"), dict) else {}
        # Asked for by name, `id` is the researcher's own where the data has one.
        items = {"task_id" if "id" in data else "id": task.get("id", table.row_numbers[row])}
        for note in _annotations(task):
            if note.get("was_cancelled") or note.get("skipped"):
                skipped += 1
                continue
            values = defaultdict(list)
            for part in filterfalse(regions.has, _results(note)):
                values[part["from_name"]].append(part.get("value"))
                kinds[part["from_name"]] = KINDS.get(str(part.get("type")), "choice")
            answers = {question: answer_of(value, table) for question, value in values.items()}
            stamp = note.get("unique_id") or note.get("created_at")
            spans = regions.spans(row, objects(note.get("result")))
            votes.append(Vote(row, items, _worker(note), answers, data, note.get("lead_time"), stamp, spans))
    regions.add_notes()
    note_left_out(table, "Skipped annotations", skipped)
    for key in ("drafts", "predictions"):
        lists = (task[key] for task in table.records if isinstance(task.get(key), list))
        note_left_out(table, key.capitalize(), sum(map(len, lists)))
    return with_local_ids(table, replace(export_of(table, votes, kinds), span_fields=regions.fields))


def task_data(data: dict[str, Any]) -> dict[str, Any]:
    """A task's data, as it is in every project that has the task."""
    return {name: UPLOAD.sub("", value) if isinstance(value, str) else value for name, value in data.items()}


def with_local_ids(table: Table, export: Export) -> Export:
    """Mark the ids as holding in one export only. An e-mail address holds in all, so several files go by that."""
    workers = export.workers
    if table.row_files and all(workers.get("email", [""])):
        workers = {"email": workers["email"]} | workers
    by_number = not all("@" in worker for worker in next(iter(workers.values()), []))
    return replace(export, workers=workers, local_items=True, local_workers=by_number)


def _worker(annotation: dict[str, Any]) -> dict[str, Any]:
    who = annotation.get("completed_by")
    if isinstance(who, dict):
        return {"completed_by": who.get("id", who.get("email")), "email": who.get("email")}
    return {"completed_by": who}


def _annotations(task: dict[str, Any]) -> list[dict[str, Any]]:
    return objects(task.get("annotations", task.get("completions")))


def _results(annotation: dict[str, Any]) -> list[dict[str, Any]]:
    """Relations between regions have no `from_name`, and are no answers."""
    return [part for part in objects(annotation.get("result")) if isinstance(part.get("from_name"), str)]
