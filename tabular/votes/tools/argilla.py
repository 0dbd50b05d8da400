"""Argilla's records, each with its users' responses to each question."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from tabular.json_rows import Numeral, as_typed
from tabular.nested import as_list, as_object, objects, parsed, records_of
from tabular.reading import VoteReading
from tabular.spans.shapes import Mark
from tabular.table import Table
from tabular.votes.tools.answers import NOTHING_CHOSEN, Answer, answer_of
from tabular.votes.tools.building import Vote, export_of, marks_at, note_left_out
from tabular.votes.tools.export import Export

NAME = "Argilla"
OWN = {
    *("id", "external_id", "_server_id", "status", "inserted_at", "updated_at", "dataset_id", "fields"),
    *("metadata", "responses", "suggestions", "vectors", "annotation", "annotation_agent", "prediction"),
    *("prediction_agent", "event_timestamp", "metrics", "explanation", "multi_label"),
}
ABOUT_A_QUESTION = re.compile(r"\.responses(\.|$)|[.-]suggestion([.-]|$)|^vectors?\.")
SUGGESTION = re.compile(r"[.-]suggestion$|^prediction$")
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# Some exports give no status.
COUNTED = {"submitted", "validated", ""}
ROWS_LOOKED_AT = 1000


class Response(NamedTuple):
    question: str
    user: Any
    value: Any
    status: Any


def fits(table: Table) -> bool:
    keys = set(table.headings)
    if any(key.endswith(".responses.users") for key in keys):
        return True
    if {"annotation", "annotation_agent", "status"} <= keys or {"fields", "responses", "suggestions"} <= keys:
        return True
    if not ({"fields", "responses"} <= keys or "external_id" in keys):
        return False
    first = islice(records_of(table), ROWS_LOOKED_AT)
    return any(key.endswith("-suggestion-metadata") for key in keys) or any(
        any(_responses(table, row, record)) for row, record in enumerate(first)
    )


def read(table: Table, reading: VoteReading) -> Export:
    records = list(records_of(table))
    given = [list(_responses(table, row, record)) for row, record in enumerate(records)]
    questions = {response.question for responses in given for response in responses}
    given = _submitted(table, given)
    values = defaultdict(list)
    for response in (response for responses in given for response in responses):
        values[response.question].append(response.value)
    rankings = {question for question, own in values.items() if _is_ranking(own)}
    marked = {
        name
        for name, own in values.items()
        if any({"start", "end"} <= set(x) for v in own for x in objects(v))
    }
    kinds = {name: "scale" for name, own in values.items() if all(isinstance(v, Numeral) for v in own)}
    key = next((key for key in ("external_id", "id") if all(as_typed(r.get(key)) for r in records)), None)

    votes = []
    for row, (record, responses) in enumerate(zip(records, given, strict=True)):
        answers: dict[str, dict[str, Answer]] = defaultdict(dict)
        spans: dict[str, dict[str, list[Mark]]] = defaultdict(dict)
        for question, user, value, _ in responses:
            if question in marked:
                spans[as_typed(user)][question] = marks_at(table, row, question, value)
                continue
            answer = _ranked(value) if question in rankings else answer_of(value, table)
            answers[as_typed(user)][question] = NOTHING_CHOSEN if answer == [] else answer
        items = {key: record[key]} if key else {"row": table.row_numbers[row]}
        fields = _fields(record, questions)
        votes += [
            Vote(row, items, {"user_id": user}, answers[user], fields, spans=spans[user])
            for user in dict.fromkeys([*answers, *spans])
        ]
    suggested = sum(
        bool(record.get("suggestions")) or any(record[key] for key in record if SUGGESTION.search(key))
        for record in records
    )
    note_left_out(table, "Suggestions for records", suggested)
    export = export_of(table, votes, kinds | dict.fromkeys(rankings, "choice"))
    _allow_headings(export, reading)
    # Argilla makes up an id for a record that has none, and another one in each dataset.
    return replace(export, local_items=not key or all(map(UUID.fullmatch, export.items[key])))


def _allow_headings(export: Export, reading: VoteReading) -> None:
    """Let the user name the worker and the question as their flattened columns are headed."""
    if export.workers and reading.worker.endswith(".responses.users"):
        export.workers[reading.worker] = export.workers["user_id"]
    question = reading.label.removesuffix(".responses")
    if question in export.answers:
        export.answers[reading.label] = export.answers.pop(question)
        export.kinds[reading.label] = export.kinds.pop(question)


def _responses(table: Table, row: int, record: dict[str, Any]) -> Iterator[Response]:
    if "annotation_agent" in record:
        yield Response(
            "annotation", record["annotation_agent"], record.get("annotation"), record.get("status")
        )
    for part in objects(record.get("responses")):
        for question, answer in as_object(part.get("values")).items():
            yield Response(question, part.get("user_id"), as_object(answer).get("value"), part.get("status"))
    for key, cell in (record | as_object(record.get("responses"))).items():
        if key.endswith(".responses"):
            key, users, statuses = key.removesuffix(".responses"), f"{key}.users", f"{key}.status"
            cell = {"value": cell, "user_id": record.get(users), "status": record.get(statuses)}
        if isinstance(cell, dict) and {"user_id", "value"} <= set(cell):
            values, users_, states = (as_list(cell.get(part)) for part in ("value", "user_id", "status"))
            states = states or [None] * len(values)
            if not len(values) == len(users_) == len(states):
                raise table.mistake(row, f"the responses to {key} do not match their users in number")
            yield from (Response(key, *parts) for parts in zip(users_, values, states, strict=True))
        for part in objects(cell):
            if {"user_id", "value"} <= set(part):
                yield Response(key, part["user_id"], part["value"], part.get("status"))


def _submitted(table: Table, given: list[list[Response]]) -> list[list[Response]]:
    """The responses that are votes. The others are counted in notes."""

    def status(response: Response) -> str:
        return as_typed(response.status).rpartition(".")[2].casefold()

    states = Counter(
        state for responses in given for _, state in {(as_typed(r.user), status(r)) for r in responses}
    )
    for state in sorted(set(states) - COUNTED):
        note_left_out(table, f"Responses with the status {state}", states[state])
    if set(states) == {""}:
        table.notes.append(f"{table.name} does not say which responses are drafts or discarded: all count.")
    return [[r for r in responses if status(r) in COUNTED and r.value is not None] for responses in given]


def _fields(record: dict[str, Any], questions: set[str]) -> dict[str, Any]:
    metadata = record.get("metadata")
    flat = {
        key: value
        for key, value in record.items()
        if key not in OWN and key not in questions and not ABOUT_A_QUESTION.search(key)
    }
    return (
        as_object(parsed(metadata) if isinstance(metadata, str) else metadata)
        | flat
        | as_object(record.get("fields"))
    )


def _is_ranking(values: list[Any]) -> bool:
    """Argilla 2 writes a ranking as it writes ticks, but every answer has all the options, in some order."""
    if any("rank" in part for value in values for part in objects(value) or [as_object(value)]):
        return True
    if not all(isinstance(value, list) and not objects(value) for value in values):
        return False
    orders = {tuple(map(as_typed, value)) for value in values}
    return len(orders) > 1 and len(set(map(frozenset, orders))) == 1


def _ranked(value: Any) -> str:
    """The options as a|b|c, the best first. A list would be taken for ticks, whose order says nothing."""
    if isinstance(value, dict):
        pairs = list(zip(as_list(value.get("rank")), as_list(value.get("value")), strict=False))
    else:
        pairs = [(part.get("rank"), part.get("value")) for part in objects(value)]
    places = defaultdict(list)
    for rank, option in pairs or enumerate(as_list(value)):
        if as_typed(rank).isdecimal():
            places[int(rank)].append(as_typed(option))
    return "|".join(" = ".join(sorted(places[rank])) for rank in sorted(places))
