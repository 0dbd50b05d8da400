"""Reads a file of votes or predictions, and finds which of a study's questions it answers."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from annotation.questions.base import Question
from annotation.questions.task import LABEL, NOT_ASKED, Task
from errors import UserError
from tabular.table import Table, column_name
from tabular.votes import VoteFile
from tabular.votes.columns import Wanted, is_own_export
from tabular.votes.reading import answers_in, table_of_votes, votes_in


class Cells(NamedTuple):
    """What a file says of one question, for each of its votes."""

    answer: pd.Series
    # The text of an option that comes from the item, and how the answer came about.
    text: pd.Series | None = None
    trace: pd.Series | None = None


class AnswerFile(NamedTuple):
    file: VoteFile
    # By question key.
    questions: dict[str, Cells]
    # For each vote, a list of the keys that its worker was not asked.
    not_asked: pd.Series | None = None


def read_answers(task: Task | None, path: Path, wanted: Wanted, key: str | None = None) -> AnswerFile:
    """A file with a column for each question, or with one label for the question `key` or the main one.

    Without a task, it is for a study that is yet to be made.
    """
    if task is None:
        if key not in (None, "", LABEL):
            raise UserError(f"There is no such study yet, and a new one has just the question {LABEL}.")
        return of_one_label(votes_in(table_of_votes(path, wanted), wanted, "choice"), LABEL)
    table = table_of_votes(path, wanted, list(task.by_key))
    if wanted.label and not key:
        key = next((each for each in task.by_key if column_name(each) == column_name(wanted.label)), None)
    asked = [task.question(key)] if key else task.questions
    # Without our own marks, a column named `label` is one among the many ways to give one label.
    in_columns = [question for question in asked if table.find(question.key)]
    is_usual = task.only is not None and task.only.key == LABEL and not is_own_export(table)
    is_named = not wanted.label or [column_name(wanted.label)] == [column_name(q.key) for q in asked]
    if in_columns and is_named and not is_usual:
        return _by_question(task, table, wanted, in_columns, len(in_columns) < len(asked))
    if not key and not task.main:
        raise UserError(
            f"The study has several questions: give {table.name} a column for each of them that it answers, "
            f"named {', '.join(task.by_key)}, or say with --question which one its labels answer."
        )
    question = task.question(key)
    # A scale's points may go by their names.
    kind = "choice" if question.is_categorical() else question.READ_AS
    return of_one_label(votes_in(table, wanted, kind), question.key)


def of_one_label(file: VoteFile, key: str) -> AnswerFile:
    return AnswerFile(file, {key: Cells(file.votes["label"], trace=file.votes.get("shown"))})


def _by_question(
    task: Task, table: Table, wanted: Wanted, questions: list[Question], lacks_some: bool
) -> AnswerFile:
    keys = set(map(column_name, task.by_key))

    def beside(question: Question) -> tuple[str, str]:
        """The columns of its option's text and its trace, unless a question has that name."""
        key = column_name(question.key)
        trace = question.TRACE if list(task.by_key) == [LABEL] else f"{key}_{question.TRACE}"
        text = f"{key}_text"
        return text + "_2" if text in keys else text, trace + "_2" if trace in keys else trace

    not_asked = NOT_ASKED + "_2" if NOT_ASKED in keys else NOT_ASKED
    others = [not_asked, *(name for question in questions for name in beside(question))]
    file = answers_in(table, wanted, [column_name(question.key) for question in questions], others)
    assert file.cells is not None
    if lacks_some:
        lacking = [key for key in task.by_key if column_name(key) not in file.cells]
        file.notes.append(f"{table.name} has no column for these questions: {', '.join(lacking[:20])}.")
    found = {
        question.key: Cells(file.cells[column_name(question.key)], *map(file.cells.get, beside(question)))
        for question in questions
    }
    return AnswerFile(file, found, file.cells.get(not_asked))
