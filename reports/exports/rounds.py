"""What it takes to put several rounds in one table, each read by its own questions."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.task import SURVEYS
from annotation.studies.scopes import of_round, stored
from reports.exports.columns import Names, sole_label
from tabular.writing import Sheet

# By heading, a column's cells.
Columns = Mapping[str, Sequence[Any]]
WHEN = ("round", "instructions_version")


def rounds_of(study: Study, number: int | None = None) -> list[Study]:
    """The study as each of its rounds has it, or as this one does."""
    numbers = range(1, stored(study).round + 1) if number is None else [number]
    return [of_round(study, each) for each in numbers]


def are_bare(rounds: Sequence[Study]) -> bool:
    """Whether each asks only for `label`, so that its columns need no key before their names."""
    return all(sole_label(each.task) for each in rounds)


class SharedNames(Names):
    """Names under which each round's columns line up. `when` are those of the round and of the version."""

    def __init__(self, rounds: Sequence[Study], fixed: Iterable[str] = ()) -> None:
        questions = [question for each in rounds for question in each.task.questions]
        super().__init__(questions, fixed)
        self.asked = questions
        self.bare = are_bare(rounds)
        self.when = [self.own(name) for name in WHEN]


def stacked(parts: Sequence[Columns], order: Iterable[str]) -> Sheet:
    """The parts' rows under one header. A part is empty in a column that only others have."""
    header = list(dict.fromkeys(order))

    def rows(part: Columns) -> Iterable[Sequence[Any]]:
        empty = [None] * len(next(iter(part.values())))
        return zip(*(part.get(name, empty) for name in header), strict=True)

    return Sheet(header, list(chain.from_iterable(map(rows, parts))))


def survey_questions(rounds: Sequence[Study]) -> list[Question]:
    """The questions that these rounds' surveys had, in their latest form.

    A survey does not say in which round it was sent. Where a question's answers changed their meaning
    between rounds, it therefore stands as a bare question, whose answers are given as they are stored.
    """
    forms: dict[str, list[Question]] = {}
    for each in rounds:
        for question in (question for part in SURVEYS for question in getattr(each.task, part)):
            forms.setdefault(question.key, []).append(question)
    return [
        last if all(map(last.takes_answers_of, earlier)) else Question(key=last.key, prompt=last.prompt)
        for *earlier, last in forms.values()
    ]
