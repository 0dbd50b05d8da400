"""Prodigy's `db-out`: a line for each task that someone answered."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from tabular.json_rows import as_typed
from tabular.nested import as_list, as_object, objects, records_of
from tabular.reading import Unclear, VoteReading
from tabular.spans.shapes import Mark, prodigy_marks
from tabular.table import Table, column_name
from tabular.votes.tools.answers import NOTHING_CHOSEN, Answer, answer_of, note_regions
from tabular.votes.tools.building import Vote, export_of, file_of, note_left_out
from tabular.votes.tools.export import Export

NAME = "Prodigy"
SPANS = ("spans", "audio_spans")
OWN = {
    *("answer", "accept", "options", "label", "config", "meta", "tokens", "relations", "user_input", *SPANS),
    *("versions", "sessions", "default", "view_id", "flagged", "score", "priority", "field_id"),
}
# Without a named session, Prodigy writes the time at which it started, or "default".
NAMELESS = re.compile(r"(.*-)?(\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d|default)|")
Task = dict[str, Any]


def fits(table: Table) -> bool:
    return "answer" in table.headings and bool({"_input_hash", "_task_hash"} & set(table.headings))


def read(table: Table, reading: VoteReading) -> Export:
    tasks = list(_tasks(table))
    custom = _custom_questions([task for _, task in tasks], reading)
    labels = defaultdict(set)
    for _, task in tasks:
        if _is_binary(task, custom):
            labels[_input(task)].add(as_typed(task.get("label")))
    several = any(len(shown) > 1 for shown in labels.values())
    # Each label that a text is shown with is a question, unless the user asks for them all as one.
    by_label = several and column_name(reading.label) != "answer"
    has_names = any(not NAMELESS.fullmatch(_session(task)) for _, task in tasks)
    has_ids = _ids_fit([task for _, task in tasks]) and not (several and not by_label)

    votes: dict[tuple[str, ...], Vote] = {}
    task_hashes = defaultdict(set)
    left_out: Counter[str] = Counter()
    for row, task in tasks:
        binary = _is_binary(task, custom)
        if task.get("answer") != "accept" and not (binary and task.get("answer") == "reject"):
            left_out["Rejected tasks" if task.get("answer") == "reject" else "Ignored tasks"] += 1
            continue
        label, item = as_typed(task.get("label")), _input(task)
        answers = _answers(table, task, custom)
        if binary:
            answers[label if by_label and label else "answer"] = task["answer"]
        if several and not by_label:
            item = f"{item}:{label}"
        who = _session(task) or PurePath(file_of(table, row)).stem
        items = {"id": task["id"]} if has_ids else {}
        items |= {"_input_hash": item, "_task_hash": task.get("_task_hash")}
        workers = {"_annotator_id": who, "_session_id": task.get("_session_id")}
        if not has_names and column_name(reading.worker) not in ("annotator_id", "session_id"):
            workers = {}
        fields = {key: value for key, value in task.items() if _is_data(key) and key not in custom}
        fields = as_object(task.get("meta")) | fields
        vote = Vote(
            row, items, workers, answers, fields, stamp=task.get("_timestamp"), spans=_spans(table, row, task)
        )

        key = (file_of(table, row), who if workers else "", item)
        task_hashes[*key, label].add(as_typed(task.get("_task_hash")))
        if by_label and column_name(reading.item) != "task_hash":
            votes.setdefault(key, vote).answers.update(answers)
        else:
            votes[*key, str(len(votes))] = vote
    if not reading.item and any(len(hashes) > 1 for hashes in task_hashes.values()):
        choices = {"_task_hash": "if each task is an item", "_input_hash": "if the later answer replaces it"}
        raise Unclear(f"In {table.name} a worker answered several tasks on one input", "item", choices)
    for what, count in left_out.items():
        note_left_out(table, what, count)
    return export_of(table, list(votes.values()), {"user_input": "text", "accept": "choice"})


def _tasks(table: Table) -> Iterator[tuple[int, Task]]:
    """Each worker's task, with its row. A review holds the versions that its sessions gave."""
    reviews = 0
    for row, record in enumerate(records_of(table)):
        if not (versions := objects(record.get("versions"))):
            yield row, record
            continue
        reviews += 1
        for version in versions:
            shared = {
                "_input_hash": _input(record),
                "_view_id": version.get("_view_id", record.get("view_id")),
            }
            for session in as_list(version.get("sessions")):
                yield row, version | shared | {"_annotator_id": session, "_session_id": session}
    note_left_out(table, "The reviewer's decisions", reviews)


def _answers(table: Table, task: Task, custom: list[str]) -> dict[str, Answer]:
    answers = {key: answer_of(task[key], table) for key in ("user_input", *custom) if key in task}
    if "options" in task or "accept" in task:
        answers["accept"] = [as_typed(option) for option in as_list(task.get("accept"))]
        if as_object(task.get("config")).get("choice_style") == "multiple":
            answers["accept"] = answers["accept"] or NOTHING_CHOSEN
    if _marks_spans(task) and not _marks_text(task):
        note_regions(table)
        spans = [span for key in SPANS for span in objects(task.get(key))]
        answers["spans"] = [as_typed(span.get("label")) for span in spans] or NOTHING_CHOSEN
    return answers


def _spans(table: Table, row: int, task: Task) -> dict[str, list[Mark]]:
    if not _marks_text(task):
        return {}
    try:
        return {"spans": prodigy_marks(objects(task.get("spans")), task.get("relations"))}
    except ValueError as wanted:
        raise table.mistake(row, f"spans is not {wanted}") from None


def _marks_text(task: Task) -> bool:
    """Whether the spans that the worker marked are in a text, and not in an image or a sound."""
    is_other = as_typed(task.get("_view_id")).startswith(("image", "audio")) or "audio_spans" in task
    has_offsets = all("start" in span for span in objects(task.get("spans")))
    return _marks_spans(task) and "text" in task and has_offsets and not is_other


def _marks_spans(task: Task) -> bool:
    """Whether the worker marked spans, and was not merely shown some."""
    view = as_typed(task.get("_view_id"))
    return view.endswith("_manual") or view == "relations" or (view in ("", "blocks") and "tokens" in task)


def _is_binary(task: Task, custom: list[str]) -> bool:
    """Whether accepting or rejecting the task is the answer."""
    if "options" in task or "accept" in task or _marks_spans(task):
        return False
    has_input = task.get("_view_id") == "text_input" or any(key in task for key in ("user_input", *custom))
    return "label" in task or not has_input


def _custom_questions(tasks: list[Task], reading: VoteReading) -> list[str]:
    """The fields that a recipe's own inputs fill: those that it names, or that differ on one task."""
    found = [as_typed(task["field_id"]) for task in tasks if "field_id" in task]
    firsts: dict[str, Task] = {}
    for task in tasks:
        found += [key for key in task if column_name(key) == column_name(reading.label)]
        first = firsts.setdefault(as_typed(task.get("_task_hash", _input(task))), task)
        if task.get("_view_id") in ("blocks", "html", "text_input") and task.get("id") == first.get("id"):
            found += [key for key in first | task if task.get(key) != first.get(key)]
    return [key for key in dict.fromkeys(found) if _is_data(key)]


def _ids_fit(tasks: list[Task]) -> bool:
    """Whether the researcher gave each input one id of its own."""
    pairs = {(as_typed(task.get("id")), _input(task)) for task in tasks}
    ids = {id_ for id_, _ in pairs}
    return "" not in ids and len(pairs) == len(ids) == len({input_ for _, input_ in pairs})


def _is_data(key: str) -> bool:
    return key not in OWN and not key.startswith("_")


def _input(task: Task) -> str:
    return as_typed(task.get("_input_hash", task.get("_task_hash")))


def _session(task: Task) -> str:
    return as_typed(task.get("_annotator_id") or task.get("_session_id"))
