"""doccano's exports: a file for each annotator, or in early versions one file that names its users."""

from collections import defaultdict
from dataclasses import replace
from itertools import islice
from typing import Any

from tabular.json_rows import as_typed
from tabular.nested import as_list, as_object, objects, records_of
from tabular.reading import VoteReading
from tabular.table import Table, column_name
from tabular.votes.columns import LABEL, WORKER
from tabular.votes.tools.answers import Answer, answer_of, note_regions
from tabular.votes.tools.building import Vote, export_of, file_of, note_left_out
from tabular.votes.tools.export import Export

NAME = "doccano"
SHOWN = {"text", "data", "filename"}
QUESTIONS = {"label", "labels", "cats", "entities", "bbox", "segmentation"}
USERS = {"user", "username"}
OWN = {"id", "doc_id", "meta", "relations", "annotations", "annotation_approver", "Comments", *USERS}
ROWS_LOOKED_AT = 1000


def fits(table: Table) -> bool:
    keys = set(table.headings)
    if not (keys & {"id", "doc_id"} and keys & SHOWN):
        return False
    first = list(islice(table.records, ROWS_LOOKED_AT))
    if "annotation_approver" in keys:
        return bool(keys & {"annotations", *QUESTIONS})
    if "annotations" in keys:
        notes = [note for record in first for note in objects(record.get("annotations"))]
        return "meta" in keys and bool(notes) and all("user" in note for note in notes)
    if not keys & QUESTIONS or set(WORKER) & set(table.header):
        return False
    if first and not all(isinstance(record.get(key, []), list) for record in first for key in QUESTIONS):
        return False
    if "Comments" in keys:
        return bool(first) or set(table.headings[-2:]) == {"label", "Comments"}
    # Any further column could be a prediction or a rater.
    return keys <= OWN | SHOWN | QUESTIONS and (bool(first) or "data" in keys)


def read(table: Table, reading: VoteReading) -> Export:
    # Labels that were added to the export, such as a model's, must not pass for the items' data.
    added = [
        key for key in table.headings if column_name(key) in (*LABEL, "pred", column_name(reading.label))
    ]
    questions = [key for key in table.headings if key in QUESTIONS or (key in added and key not in OWN)]
    votes: dict[tuple[str, ...], Vote] = {}
    unlabelled = 0
    for row, record in enumerate(records_of(table)):
        fields = {key: value for key, value in record.items() if key not in OWN and key not in questions}
        fields = as_object(record.get("meta")) | {"text" if k == "data" else k: v for k, v in fields.items()}
        item = as_typed(record.get("id", record.get("doc_id")))
        given = _by_user(table, row, record, questions)
        unlabelled += not given
        for user, answers in given.items():
            vote = Vote(row, {"id": item}, {"user": user}, answers, fields)
            # The early CSV has a row for each label.
            is_part = "annotation_approver" in table.headings and not table.records
            first = votes.setdefault((file_of(table, row), item, user, "" if is_part else str(row)), vote)
            if first is not vote:
                first.answers["label"] = [*first.answers["label"], *answers["label"]]
    note_left_out(table, "Rows without a label", unlabelled)
    export = export_of(table, list(votes.values()), {"Comments": "text"})
    by_number = bool(export.workers) and all(map(str.isdigit, export.workers["user"]))
    return replace(export, local_items=True, local_workers=by_number)


def _by_user(
    table: Table, row: int, record: dict[str, Any], questions: list[str]
) -> dict[str, dict[str, Answer]]:
    """The answers of each user who labelled a row. The user is empty where only the file's name tells."""
    if "annotations" in record:
        notes = defaultdict(list)
        for note in objects(record["annotations"]):
            notes[as_typed(note.get("user"))].append(note)
        return {user: {"label": answer_of(own, table)} for user, own in notes.items()}
    answers = {key: _labels(table, row, record.get(key)) for key in questions}
    if not any(answers.values()):
        return {}
    comments = record.get("Comments")
    remarks = [as_object(part).get("comment", part) for part in as_list(comments) or [comments or ""]]
    user = as_typed(record.get("user", record.get("username")))
    return {user: answers | {"Comments": list(map(as_typed, remarks))}}


def _labels(table: Table, row: int, value: Any) -> Answer:
    if not value:
        return ""
    parts = value if isinstance(value, list) else as_typed(value).split("#")
    if all(isinstance(part, list) and len(part) == 3 for part in parts):
        note_regions(table)
        return [as_typed(part[2]) for part in parts]
    if all(isinstance(part, str) for part in parts):
        if not all(parts):
            # A label such as C#.
            return [as_typed(value)]
        if len(set(parts)) < len(parts):
            raise table.mistake(
                row,
                "the labels of several annotators are pooled, without their names; "
                "export again with the project's annotations not shared",
            )
    return answer_of(parts, table)
