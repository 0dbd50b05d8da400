"""doccano's exports: a file for each annotator, or in early versions one file that names its users."""

from collections import defaultdict
from dataclasses import replace
from itertools import islice
from typing import Any

from tabular.json_rows import as_typed
from tabular.nested import as_list, as_object, objects, records_of
from tabular.reading import VoteReading
from tabular.spans.columns import span_columns
from tabular.spans.offsets import DOCCANO
from tabular.spans.shapes import Mark
from tabular.table import Table, column_name
from tabular.votes.columns import LABEL, WORKER
from tabular.votes.tools.answers import Answer, answer_of
from tabular.votes.tools.building import Vote, export_of, file_of, marks_at, note_left_out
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
    lists = span_columns(table)
    marked = [
        key for key in table.headings if key in (*questions, "annotations") and column_name(key) in lists
    ]
    votes: dict[tuple[str, ...], Vote] = {}
    unlabelled = 0
    for row, record in enumerate(records_of(table)):
        fields = {key: value for key, value in record.items() if key not in OWN and key not in questions}
        fields = as_object(record.get("meta")) | {"text" if k == "data" else k: v for k, v in fields.items()}
        item = as_typed(record.get("id", record.get("doc_id")))
        spans = _spans_by_user(table, row, record, marked)
        given = {user: _remarks(record) for user in spans}
        if "annotations" not in marked:
            given |= _by_user(table, row, record, [key for key in questions if key not in marked])
        unlabelled += not given
        for user, answers in given.items():
            vote = Vote(row, {"id": item}, {"user": user}, answers, fields, spans=spans.get(user, {}))
            # The early CSV has a row for each label.
            is_part = "annotation_approver" in table.headings and not table.records
            first = votes.setdefault((file_of(table, row), item, user, "" if is_part else str(row)), vote)
            if first is not vote:
                first.answers["label"] = [*first.answers["label"], *answers["label"]]
    note_left_out(table, "Rows without a label", unlabelled)
    export = export_of(table, list(votes.values()), {"Comments": "text"})
    by_number = bool(export.workers) and all(map(str.isdigit, export.workers["user"]))
    has_unread = "annotations" not in marked
    if marked and not has_unread:
        table.notes.append(
            "This export names a user only beside their spans, so finding none is never a vote."
        )
    return replace(export, local_items=True, local_workers=by_number, counting=DOCCANO, has_unread=has_unread)


def _spans_by_user(
    table: Table, row: int, record: dict[str, Any], keys: list[str]
) -> dict[str, dict[str, list[Mark]]]:
    """The spans of each user in a row, by question."""
    if "annotations" in keys:
        notes = _notes_by_user(record)
        return {user: {"label": marks_at(table, row, "annotations", own)} for user, own in notes.items()}
    relations = record.get("relations") if len(keys) == 1 else ()
    spans = {key: marks_at(table, row, key, record.get(key) or [], relations) for key in keys}
    return {_user(record): spans} if keys else {}


def _notes_by_user(record: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    notes = defaultdict(list)
    for note in objects(record.get("annotations")):
        notes[as_typed(note.get("user"))].append(note)
    return notes


def _user(record: dict[str, Any]) -> str:
    return as_typed(record.get("user", record.get("username")))


def _remarks(record: dict[str, Any]) -> dict[str, Answer]:
    comments = record.get("Comments")
    remarks = [as_object(part).get("comment", part) for part in as_list(comments) or [comments or ""]]
    return {"Comments": list(map(as_typed, remarks))}


def _by_user(
    table: Table, row: int, record: dict[str, Any], questions: list[str]
) -> dict[str, dict[str, Answer]]:
    """The answers of each user who labelled a row. The user is empty where only the file's name tells."""
    if "annotations" in record:
        return {user: {"label": answer_of(own, table)} for user, own in _notes_by_user(record).items()}
    answers = {key: _labels(table, row, record.get(key)) for key in questions}
    return {_user(record): answers | _remarks(record)} if any(answers.values()) else {}


def _labels(table: Table, row: int, value: Any) -> Answer:
    if not value:
        return ""
    parts = value if isinstance(value, list) else as_typed(value).split("#")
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
