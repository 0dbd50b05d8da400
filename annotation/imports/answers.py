"""Turns a file's cells into answers, as a vote stores them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from annotation.imports.reading import AnswerFile, Cells
from annotation.imports.span_questions import on_stored_text, recounted_in
from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.showing import AS_GIVEN, REVERSED, Showing
from annotation.questions.spans import Spans
from annotation.questions.spelling import as_list
from annotation.questions.task import Task
from annotation.studies.counting import showings
from annotation.work.answering import Answered
from errors import UserError
from tabular.labels import with_decimal_point
from tabular.votes.tidying import tidy_label

FEW_ITEMS = 900


class Parser:
    """Reads the cells of one question. Each distinct cell is read once, unless its meaning depends on the item."""

    def __init__(self, study: Study, question: Question, is_own: bool, offsets: str) -> None:
        self.study, self.question, self.offsets = study, question, offsets
        self.by_item = question.has_own_texts()
        self.read: dict[tuple[str, ...], Any] = {}
        nothing = Showing({}, study.task.said)
        self.has_text = "_text" in question.exported(None, nothing)
        # Our own export has the value itself, even where an item's id for a text is spelled like another value.
        values = question.labels() if is_own and question.is_categorical() and not self.has_text else {}
        self.stored = {str(question.exported(value, nothing)[""]): value for value in values}

    def answer(self, cell: str, item: Showing, text: str = "") -> Any:
        """The answer in a cell, or ValueError. `text` is that of its option or its spans, where the file has it."""
        alike = cell, text, item.key if self.by_item else ""
        if alike not in self.read:
            if cell in self.stored:
                self.read[alike] = self.stored[cell]
            elif text and isinstance(self.question, Spans):
                self.read[alike] = self.question.parse(on_stored_text(self.question, cell, text, item), item)
            elif isinstance(self.question, Spans):
                self.read[alike] = self._parsed(recounted_in(self.question, cell, self.offsets, item), item)
            elif self.has_text and text:
                self.read[alike] = self._with_text(cell, item, text)
            else:
                self.read[alike] = self._parsed(cell, item)
        return self.read[alike]

    def refusal(self, cell: str, item: Showing, wanted: ValueError) -> UserError:
        return UserError(
            f"{cell[:80]!r} is not a label of {self.study} for the item {item.key}: "
            f"the question {self.question.key} takes {wanted}."
        )

    def _parsed(self, cell: str, item: Showing) -> Any:
        try:
            return self.question.parse(cell, item)
        except ValueError:
            is_number = self.question.READ_AS in ("number", "scale")
            tidy = tidy_label(with_decimal_point(cell.strip()) if is_number else cell)
            if tidy != cell:
                return self.question.parse(tidy, item)
            raise

    def _with_text(self, cell: str, item: Showing, text: str) -> Any:
        """A number in the item's list is safe beside its text, which shows how it was counted."""
        question, labels = self.question, self.question.labels()

        def parts(given: Any) -> list[str]:
            return [str(given).strip()] if question.is_categorical() else sorted(as_list(given))

        def has_text(answer: Any) -> bool:
            try:
                return parts(question.exported(answer, item)["_text"]) == parts(text)
            except KeyError:
                return False

        given = parts(cell)
        values = [value for value in labels if value in given]
        if len(values) == len(given) and has_text(
            stored := values[0] if question.is_categorical() else values
        ):
            return stored
        try:
            if has_text(answer := question.parse(cell, item)):
                return answer
        except ValueError:
            pass
        raise ValueError(f"an option that has the text in {question.key}_text, {text[:60]!r}")


def items_of(study: Study, ids: pd.Series) -> dict[int, Showing]:
    """At least these items, by id."""
    items = study.dataset.items.all()
    return dict(showings(study, items.filter(id__in=ids.tolist()) if len(ids) <= FEW_ITEMS else items))


def answered(study: Study, read: AnswerFile, ids: pd.Series) -> list[Answered]:
    """Each vote's answers and traces. An empty cell was left blank, unless its question was not asked."""
    columns = [*(cells for each in read.questions.values() for cells in each), read.not_asked]
    by_item = any(question.columns() for question in study.task.questions)
    keys = pd.DataFrame(
        dict(enumerate(c.to_numpy() for c in [*columns, ids if by_item else None] if c is not None))
    )
    # Most rows say what some other says, and only the first of each kind is read.
    kinds = keys.groupby(list(keys), sort=False, dropna=False).ngroup()
    firsts = kinds.drop_duplicates().index

    def first_rows(cells: pd.Series | None) -> Any:
        return None if cells is None else cells.iloc[firsts]

    questions = {key: Cells(*map(first_rows, cells)) for key, cells in read.questions.items()}
    distinct = _read_rows(
        study, AnswerFile(read.file, questions, first_rows(read.not_asked)), first_rows(ids)
    )
    return list(map(distinct.__getitem__, kinds.tolist()))


def _read_rows(study: Study, read: AnswerFile, ids: pd.Series) -> list[Answered]:
    task, items, is_own = study.task, items_of(study, ids), read.file.is_own
    votes = [(items[item_id], Answered({}, {})) for item_id in ids.tolist()]
    empty = [""] * len(votes)
    not_asked = [_keys(cell) for cell in (empty if read.not_asked is None else read.not_asked.tolist())]
    for question in (question for question in task.questions if question.key in read.questions):
        key, parser = question.key, Parser(study, question, is_own, read.file.reading.offsets)
        columns = [empty if cells is None else cells.tolist() for cells in read.questions[key]]
        earlier = {name: values for name, values in question.when.items() if name in read.questions}
        may_skip = bool(earlier) or question.reads_fields()
        for (item, vote), skipped, cell, text, trace in zip(votes, not_asked, *columns, strict=True):
            why = "the file lists it as not asked" if key in skipped else ""
            why = why or (_why_not_asked(task, question, earlier, item, vote.answers) if may_skip else "")
            if not cell:
                if not why:
                    vote.answers[key] = None
                continue
            if why:
                raise UserError(f"A vote on the item {item.key} answers {key}, but {why}: empty that cell.")
            try:
                vote.answers[key] = parser.answer(cell, item, text)
            except ValueError as wanted:
                raise parser.refusal(cell, item, wanted) from None
            if trace in (AS_GIVEN, REVERSED) or (is_own and trace and question.has_trace()):
                vote.traces[key] = trace
    return [vote for _, vote in votes]


def contradiction(task: Task, answers: Mapping[str, Any]) -> str:
    """Says which question has an answer though an earlier one rules it out, if any has."""
    for key, answer in answers.items():
        if answer is not None and (earlier := _ruled_out_by(task, key, answers)):
            return f"{key} is not asked after that answer to {earlier}"
    return ""


def without_unasked(task: Task, answers: Mapping[str, Any]) -> dict[str, Any]:
    """The answers, without the blanks of questions that an earlier answer rules out."""
    return {
        k: answer
        for k, answer in answers.items()
        if answer is not None or not _ruled_out_by(task, k, answers)
    }


def _ruled_out_by(task: Task, key: str, answers: Mapping[str, Any]) -> str:
    """The key of an earlier question whose answer here means that this one is not asked, if there is one."""
    for earlier, values in task.by_key[key].when.items():
        if earlier in answers and not task.by_key[earlier].meets(answers[earlier], values):
            return earlier
    return ""


def _why_not_asked(
    task: Task, question: Question, when: Mapping[str, list[str]], item: Showing, answers: Mapping[str, Any]
) -> str:
    for key, values in when.items():
        if not task.by_key[key].meets(answers.get(key), values):
            return f"the study asks that only where {key} is {' or '.join(values)}"
    return "" if question.is_about(item) else "the item lacks the fields that it is about"


def _keys(cell: str) -> list[str]:
    try:
        return as_list(cell) if cell else []
    except ValueError as wanted:
        raise UserError(f"{cell[:60]!r} stands in the column not_asked, which takes {wanted}.") from None
