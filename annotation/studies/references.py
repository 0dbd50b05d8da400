"""The answers that came with a dataset."""

from typing import Any

from annotation.datasets.columns import Columns
from annotation.models import Dataset
from annotation.questions.base import Question
from annotation.questions.showing import Showing


def reference_cell(question: Question, columns: Columns, item: Showing, truth: str) -> str:
    """The known answer as the data spells it, or nothing. `truth` is the item's."""
    if not question.reference:
        return ""
    return truth if question.reference == columns.label else item.fields.get(question.reference, "").strip()


def reference_of(question: Question, columns: Columns, item: Showing, truth: str) -> Any:
    """The known answer. None where there is none, or it is not one that a worker could give."""
    cell = reference_cell(question, columns, item, truth)
    try:
        return question.parse(cell, item) if cell and question.is_about(item) else None
    except ValueError:
        return None


def reference_columns(dataset: Dataset) -> set[str]:
    """The columns, but for its label, that a study takes known answers from. Viewers do not get them."""
    tasks = (study.task for study in dataset.studies.only("task_json", "dataset"))
    return {question.reference for task in tasks for question in task.questions} - {"", dataset.columns.label}
