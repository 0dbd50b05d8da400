"""What a file says of votes that are already stored."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec
import pandas as pd

from annotation import sql
from annotation.imports.answers import contradiction, without_unasked
from annotation.models import Study, Upload, Vote, VoteVersion
from annotation.questions.task import Task
from annotation.work.answering import Answered
from errors import UserError

# What a vote and its versions both have.
SAID = ("answers", "traces", "status", "seconds", "sampled", "cast_at")


def completed(task: Task, before: Answered, given: Answered) -> Answered:
    """A vote with the given answers to questions that it lacks, or ValueError if those contradict its own."""
    new = {
        k: answer
        for k, answer in given.answers.items()
        if answer is not None and before.answers.get(k) is None
    }
    if not new:
        return before
    if problem := contradiction(task, before.answers | new):
        raise ValueError(problem)
    traces = {key: trace for key, trace in given.traces.items() if key in new} | before.traces
    return Answered(without_unasked(task, before.answers | new), traces)


def complete_votes(study: Study, again: pd.DataFrame) -> list[str]:
    """Give imported votes the answers to questions that they lack, and return notes. No answer is changed.

    So a study can take a file for each of its questions. `again` has what `stored_votes` says of each vote.
    """
    changes: list[tuple[str, str, int]] = []
    differing, task, decoded = 0, study.task, cache(msgspec.json.decode)
    columns = ["stored", "item", "is_from_file", "stored_answers", "stored_traces", "answers", "traces"]
    for vote_id, item, is_from_file, had, traced, answers, traces in again[columns].to_numpy(object).tolist():
        before = now = Answered(decoded(had), decoded(traced))
        if before.answers == answers:
            continue
        try:
            now = completed(task, before, Answered(answers, traces)) if is_from_file else before
        except ValueError as problem:
            raise UserError(f"With the answers that are stored for the item {item}, {problem}.") from None
        if now is not before:
            changes.append((as_json(now.answers), as_json(now.traces), vote_id))
        differing += any(now.answers.get(key) != answer for key, answer in answers.items())
    notes = []
    if changes:
        _keep_first_versions([vote_id for *_, vote_id in changes])
        sql.execute_many("UPDATE annotation_vote SET answers = %s, traces = %s WHERE id = %s", changes)
        notes.append(f"Votes that were given answers to further questions: {len(changes):,}.")
    if differing or len(changes) < len(again):
        notes.append(
            f"Votes that {study} already had were left as they are: {len(again):,}, "
            f"of which the file labels {differing:,} differently."
        )
    return notes


def stored_votes(study: Study) -> pd.DataFrame:
    """A row for each of a study's votes, with its id as `stored`, and its JSON still as text."""
    names = ["worker_id", "item_id", "stored", "stored_upload", "stored_answers", "stored_traces"]
    rows = sql.plain_values(study.votes.all(), "worker_id", "item_id", "id", "upload_id", "answers", "traces")
    return pd.DataFrame(rows, columns=names)


def has_just(upload: Upload, again: pd.DataFrame) -> bool:
    """Whether an earlier upload has just these imported votes, with the same answers."""
    said = dict(sql.plain_values(upload.study.votes.filter(upload=upload), "id", "answers"))
    said |= dict(sql.plain_values(upload.versions.all(), "vote_id", "answers"))
    decoded = cache(msgspec.json.decode)
    given = dict(zip(again["stored"].tolist(), again["answers"].tolist(), strict=True))
    return given == {vote_id: decoded(answers) for vote_id, answers in said.items()}


def insert_said(model: type[Vote | VoteVersion], votes: pd.DataFrame, upload: Upload, *more: str) -> None:
    """Store a row for each of an upload's votes, with those columns of SAID that it has, and these others."""
    columns: dict[str, list[Any]] = {"upload_id": [upload.id] * len(votes)}
    for name in (name for name in (*more, *SAID) if name in votes):
        cells = votes[name].tolist()
        columns[name] = _each_as_json(cells) if name in ("answers", "traces") else cells
    sql.insert_rows(model, list(columns), zip(*columns.values(), strict=True))


def as_json(value: Mapping[str, Any]) -> str:
    return msgspec.json.encode(value).decode()


def _each_as_json(values: list[Mapping[str, Any]]) -> list[str]:
    """Votes that are alike share one object, and so one text."""
    distinct = {id(value): value for value in values}
    texts = {key: as_json(value) for key, value in distinct.items()}
    return [texts[id(value)] for value in values]


def _keep_first_versions(vote_ids: list[int]) -> None:
    """Note what each vote's first upload said, before the vote changes for the first time."""
    said = ", ".join(SAID)
    sql.execute_many(
        f"""INSERT INTO annotation_voteversion (vote_id, upload_id, {said})
            SELECT id, upload_id, {said} FROM annotation_vote WHERE id = %s ON CONFLICT DO NOTHING""",
        [(vote_id,) for vote_id in vote_ids],
    )
