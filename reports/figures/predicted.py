"""Each model's answers to a question, in the question's own spelling."""

import json
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import pandas as pd

from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.known import Known, KnownReader
from annotation.studies.frames import frame_of
from modeling.models import WRONG, Run
from modeling.runs import runs_in


class Predictions(NamedTuple):
    run: Run
    # By item id: each label as it is stored, and the model's confidence in it.
    labels: pd.Series
    confidence: pd.Series
    # By label, what it comes to.
    read: dict[str, Known]
    # Whether it learnt the labels that the question takes as its known ones.
    learnt_reference: bool

    def answers(self) -> pd.Series:
        """By item id, the answer. A label that stands for none is left out."""
        answers = [self.read[label].answer for label in self.labels.tolist()]
        return pd.Series(answers, self.labels.index, object).dropna()

    def known(self) -> Iterator[Known]:
        """What each item's label comes to."""
        return map(self.read.__getitem__, self.labels.tolist())


def predictions_of(study: Study, question: Question, among: Collection[int]) -> Iterator[Predictions]:
    """Those of each model's latest run on these items. A model of another task on the dataset is left out."""
    keys = [question.key, ""] if question is study.task.main else [question.key]
    runs = runs_in(study).filter(metrics__isnull=False).select_related("job").order_by("id")
    latest = {run.model: run for run in runs if run.predictions.filter(question__in=keys).exists()}
    takes_label = bool(question.reference) and question.reference == study.dataset.columns.label
    for run in latest.values():
        predictions = run.predictions.filter(question__in=keys)
        rows = frame_of(predictions, item="item_id", key="question", label="label", confidence="confidence")
        # An answer that names the question counts before one that does not.
        rows = rows.sort_values("key", kind="stable").drop_duplicates("item", keep="last").set_index("item")
        rows = rows[rows.index.isin(among)]
        # A run without a study learnt a dataset's labels, and spells them as the dataset does.
        is_datasets = run.study_id is None
        learnt_reference = is_datasets and takes_label
        if learnt_reference and question.ignore_reference and not is_applied(run):
            continue
        spells_as_data = learnt_reference or (is_datasets and not question.reference)
        read = _read(question, rows["label"].unique().tolist(), spells_as_data, learnt_reference)
        if question.is_categorical():
            read |= {label: Known(label, ((label, label),)) for label in run.settings.get(WRONG, [])}
        is_meant = not is_datasets or (not question.ignore_reference and (takes_label or is_applied(run)))
        if is_meant or any(each.answer is not None for each in read.values()):
            yield Predictions(run, rows["label"], rows["confidence"], read, learnt_reference)


def is_applied(run: Run) -> bool:
    """Whether its labels come from a run that was trained elsewhere."""
    return bool(run.job and run.job.kind == "apply")


def _read(question: Question, labels: list[str], spells_as_data: bool, is_known: bool) -> dict[str, Known]:
    """What each label comes to. One that is an option goes through the match only in the data's spelling."""
    if not (question.is_categorical() or (is_known and question.has_known_answers)):
        return {label: Known(_decoded(label)) for label in labels}
    reader = KnownReader(question)
    options = question.labels() if question.is_categorical() else {}
    return {
        label: Known(label, ((label, label),))
        if label in options and not (spells_as_data and reader.matched_to(label) is not None)
        else reader.read(label)
        for label in labels
    }


def _decoded(label: str) -> Any:
    """A label that is JSON text, as an answer. Any other is from another task, and is None."""
    try:
        return json.loads(label)
    except (ValueError, RecursionError):
        return None
