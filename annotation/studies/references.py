"""The answers that came with a dataset."""

from collections.abc import Collection

import msgspec

from annotation import sql
from annotation.datasets.columns import Columns
from annotation.models import Dataset, Round, Study
from annotation.questions.base import Question
from annotation.questions.known import Known, KnownReader
from annotation.questions.showing import Showing
from annotation.questions.task import read_task


def reference_cell(question: Question, columns: Columns, item: Showing, truth: str) -> str:
    """The known answer as the data spells it, or nothing. `truth` is the item's."""
    if not question.has_known_answers or not question.is_about(item):
        return ""
    return truth if question.reference == columns.label else item.fields.get(question.reference, "").strip()


def known_answers(study: Study, question: Question, among: Collection[int] | None = None) -> dict[int, Known]:
    """By id, the known answer of each of the dataset's items that has a cell for it, or of those `among`."""
    if not question.has_known_answers:
        return {}
    dataset, reader, known = study.dataset, KnownReader(question), {}
    columns, items = dataset.columns, dataset.items.order_by("id")
    if question.reference == columns.label:
        items = items.exclude(truth="")
        if not question.reads_fields():
            # Reading fields is slow, and few labels need them.
            rows = sql.plain_values(items, "id", "truth")
            known = {id_: reader.read(truth) for id_, truth in rows if among is None or id_ in among}
            if not (reader.by_item and any(each.unmatched for each in known.values())):
                return known
    words = study.task.said
    for id_, key, truth, fields in sql.plain_values(items, "id", "key", "truth", "fields"):
        if (among is None or id_ in among) and (id_ not in known or known[id_].unmatched):
            item = Showing(msgspec.json.decode(fields), words, key=key)
            if cell := reference_cell(question, columns, item, truth):
                known[id_] = reader.read(cell, item)
    return known


def asked_items(study: Study) -> set[int]:
    """The ids of the dataset's items that a study has."""
    return set().union(*study.work_pages.values_list("item_ids", flat=True))


def matched_truths(study: Study) -> dict[int, str]:
    """By id, the dataset's label of each of the study's items, as the question that it answers spells it.

    Empty while a label is unmatched, so that no export mixes two spellings.
    """
    label, task = study.dataset.columns.label, study.task
    question = next((q for q in [task.main, *task.questions] if q and label and q.reference == label), None)
    known = known_answers(study, question, asked_items(study)) if question else {}
    if any(each.unmatched for each in known.values()):
        return {}
    return {id_: _as_cell(each.answer) for id_, each in known.items()}


def _as_cell(answer: object) -> str:
    if answer is None:
        return ""
    return answer if isinstance(answer, str) else msgspec.json.encode(answer).decode()


def reference_columns(dataset: Dataset) -> set[str]:
    """The columns, but for its label, that any round of a study takes known answers from. Viewers do not get them."""
    earlier = Round.objects.filter(study__dataset=dataset).values_list("settings", flat=True)
    texts = [
        *dataset.studies.values_list("task_json", flat=True),
        *(each.get("task_json") for each in earlier),
    ]
    tasks = map(read_task, filter(None, texts))
    return {question.reference for task in tasks for question in task.questions} - {"", dataset.columns.label}
