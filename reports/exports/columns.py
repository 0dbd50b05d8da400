"""The columns that exports share: those of each question's answers, and those of the item."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.ranked import comparisons_in, winner_and_loser
from annotation.questions.showing import Showing
from annotation.questions.task import LABEL, NOT_ASKED, Task
from annotation.studies.scopes import systems_of
from tabular.table import column_name

# Whoever reads a file of votes takes these for ours, so an item's column never has one of these names.
OURS = ("truth", "truth_name", "discards", "shown", "in_sample", "mirrored", "counted_as", NOT_ASKED)


def sole_label(task: Task) -> Question | None:
    """The question of a study that asks only for `label`. Its columns need no key before their names."""
    return task.only if task.only and task.only.key == LABEL else None


def column_of(question: Question, ending: str, bare: bool) -> str:
    """`better_shown`, or if bare just `shown`. A bare `text` would be taken for the item's."""
    return ending[1:] if bare and ending not in ("", "_text") else question.key + ending


def cells_of(question: Question, answer: Any, item: Showing, bare: bool) -> dict[str, Any]:
    """An answer's cells by ending. A bare label is text, even on a scale."""
    cells = question.exported(answer, item)
    return cells | {"": answer} if bare and question.is_categorical() else cells


class SystemCells:
    """The systems that an answer chose and rejected, for those of these questions that compare two."""

    def __init__(self, study: Study, questions: Sequence[Question]) -> None:
        self.systems = systems_of(study)
        self.compared = comparisons_in(questions, self.systems)

    def of(self, question: Question, answer: Any, fields: Mapping[str, str]) -> dict[str, Any]:
        """The cells by ending. Any other question has none."""
        if not (self.systems and (judging := self.compared.get(question.key))):
            return {}
        names = winner_and_loser(judging, answer, self.systems, fields)
        return dict(zip(("_chosen_system", "_rejected_system"), names, strict=True))


class Names:
    """Hands out column names that differ, even to a reader that ignores capitals. Questions keep their keys.

    What is named again, as in each round, gets the same name.
    """

    def __init__(self, questions: Sequence[Question], fixed: Iterable[str] = ()) -> None:
        self.keys = {question.key for question in questions}
        self.taken = set(map(column_name, [*self.keys, *fixed]))
        self._given: dict[tuple[str, ...], str] = {}

    def own(self, name: str) -> str:
        return self._name(("own", name), name)

    def of_answer(self, question: Question, ending: str, bare: bool) -> str:
        if not ending:
            return question.key
        return self._name(("answer", question.key, ending), column_of(question, ending, bare))

    def of_item(self, column: str) -> str:
        name = column
        while column_name(name) in self.taken or name in OURS:
            name = f"item_{name}"
        return self._name(("item", column), name)

    def _name(self, thing: tuple[str, ...], name: str) -> str:
        if thing not in self._given:
            while column_name(name) in self.taken:
                name += "_2"
            self.taken.add(column_name(name))
            self._given[thing] = name
        return self._given[thing]


class AnswerColumns:
    """Each question's cells and its trace, and which questions were not asked."""

    def __init__(
        self,
        study: Study,
        questions: Sequence[Question],
        names: Names,
        given: Iterable[Mapping[str, Any]],
        bare: bool = False,
        others: Sequence[Question] = (),
    ) -> None:
        """`others` are the questions of all the table's rounds."""
        keys = {question.key for question in questions}
        self.never_asked = list(dict.fromkeys(each.key for each in others if each.key not in keys))
        self.bare, nothing = bare, Showing({}, study.task.said)
        # A bare label always has a trace, since a study that was made from a file may hold one.
        self.questions = [(question, bare or question.has_trace()) for question in questions]
        self.header: list[str] = []
        self.systems = SystemCells(study, questions)
        for question, traced in self.questions:
            endings = [*self._cells(question, None, nothing), *([f"_{question.TRACE}"] if traced else [])]
            self.header += [names.of_answer(question, ending, bare) for ending in endings]
        self.can_skip = (
            len(set(Counter(each.key for each in others).values())) > 1
            or bool(self.never_asked)
            or any(question.when or question.reads_fields() for question in [*questions, *others])
            or any(len(answers) < len(questions) for answers in given)
        )
        if self.can_skip:
            self.header.append(names.own(NOT_ASKED))

    def cells(self, answers: Mapping[str, Any], traces: Mapping[str, str], item: Showing) -> list[Any]:
        row: list[Any] = []
        for question, traced in self.questions:
            row += self._cells(question, answers.get(question.key), item).values()
            if traced:
                row.append(traces.get(question.key, ""))
        if self.can_skip:
            passed = [question.key for question, _ in self.questions if question.key not in answers]
            row.append([*passed, *self.never_asked])
        return row

    def _cells(self, question: Question, answer: Any, item: Showing) -> dict[str, Any]:
        return cells_of(question, answer, item, self.bare) | self.systems.of(question, answer, item.fields)


def item_columns(study: Study, names: Names, left_out: Collection[str]) -> dict[str, str]:
    """By its name in an export, each of the dataset's columns but those left out."""
    return {names.of_item(name): name for name in study.dataset.columns.names if name not in left_out}


def iso(time: Any) -> str | None:
    """A time in ISO 8601. Both databases give UTC."""
    return time and time.isoformat()[:19] + "Z"
