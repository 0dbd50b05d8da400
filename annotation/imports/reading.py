"""Reads a file of votes or predictions, and finds which of a study's questions it answers."""

from typing import NamedTuple

import pandas as pd

from annotation.imports.span_questions import asked_for, unasked_notes
from annotation.questions.base import Question
from annotation.questions.known import KnownReader
from annotation.questions.showing import Showing
from annotation.questions.spans import Spans
from annotation.questions.task import LABEL, NOT_ASKED, Task
from errors import UserError
from tabular.reading import Unclear, VoteReading
from tabular.table import column_name
from tabular.votes import VoteFile
from tabular.votes.purpose import Asked, Purpose
from tabular.votes.reading import Paths, read_for


class Cells(NamedTuple):
    """What a file says of one question, for each of its votes."""

    answer: pd.Series
    # The text of an option that comes from the item or that spans count in, and how the answer came about.
    text: pd.Series | None = None
    trace: pd.Series | None = None


class AnswerFile(NamedTuple):
    file: VoteFile
    # By question key.
    questions: dict[str, Cells]
    # For each vote, a list of the keys that its worker was not asked.
    not_asked: pd.Series | None = None


def read_answers(
    task: Task | None, paths: Paths, reading: VoteReading, model: str | None = None
) -> AnswerFile:
    """Read a file for a study's task, or with all of its questions for a study that is yet to be made.

    With `model`, which may be empty, the file holds predictions.
    """
    return answers_in(task, read_for(purpose_of(task, reading, model), paths, reading))


def purpose_of(task: Task | None, reading: VoteReading, model: str | None = None) -> Purpose:
    """The questions to look for: the one that the user named, or all."""
    if task is None:
        if reading.question not in ("", LABEL):
            raise UserError(f"There is no such study yet, so it has no question {reading.question}.")
        return Purpose(None)
    named = (key for key in task.by_key if reading.label and column_name(key) == column_name(reading.label))
    key = reading.question or next(named, "")
    if key and key not in task.by_key:
        raise Unclear(f"The study has no question {key!r}", "question", list(task.by_key))
    questions = [task.by_key[key]] if key else task.questions
    asked = {each.key: _asked(task, each, is_model=model is not None) for each in questions}
    return Purpose(asked, model is not None, model or "")


def _asked(task: Task, question: Question, is_model: bool) -> Asked:
    nothing = Showing({}, task.said)

    def wants(cell: str) -> str:
        try:
            question.parse(cell, nothing)
        except ValueError as wanted:
            return f"{question.key} takes {wanted}"
        return ""

    def takes(cell: str) -> bool:
        # What an answer can be may depend on the item, which is not known yet.
        return question.has_own_texts() or not wants(cell)

    # A scale's points may go by their names.
    kind = "choice" if question.is_categorical() else question.READ_AS
    # A model may have learnt the data's spelling.
    uses_match = is_model and question.match and (isinstance(question, Spans) or not question.has_own_texts())
    matched_to = KnownReader(question).matched_to if uses_match else None
    asked = Asked(kind, takes, list(question.labels()), wants, matched_to)
    return asked_for(question, asked) if isinstance(question, Spans) else asked


def answers_in(task: Task | None, file: VoteFile) -> AnswerFile:
    """A file's answers, each with the columns that stand beside it in Turnout's own export."""
    keys = list(task.by_key) if task else list(file.kinds)
    taken = set(map(column_name, keys))

    def beside(name: str) -> pd.Series | None:
        """The column of this name, which ends in _2 where a question has the name."""
        return file.column(f"{name}_2" if column_name(name) in taken else name)

    def cells_of(key: str) -> Cells:
        if task and isinstance(question := task.by_key[key], Spans):
            file.notes.extend(unasked_notes(question, file))
            return Cells(file.answers[key], file.texts(key))
        trace = task.by_key[key].TRACE if task else Question.TRACE
        traced = beside(trace if keys == [LABEL] else f"{key}_{trace}")
        if traced is None and len(file.kinds) == 1:
            traced = file.votes.get("shown")
        return Cells(file.answers[key], beside(f"{key}_text"), traced)

    if len(file.kinds) > 1 and (lacking := [key for key in keys if key not in file.kinds]):
        file.notes.append(f"{file.name} has no column for these questions: {', '.join(lacking[:20])}.")
    return AnswerFile(file, {key: cells_of(key) for key in file.kinds}, beside(NOT_ASKED))
