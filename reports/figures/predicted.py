"""Each model's answers to a question, in the question's own spelling."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import pandas as pd

from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.known import Known, KnownReader
from annotation.studies.frames import frame_of
from modeling.models import Run
from modeling.runs import runs_in
from modeling.wrong_labels import wrong_labels


class Predictions(NamedTuple):
    run: Run
    # The model's name, with the run's number where another has that name too.
    name: str
    # The numbers of the model's earlier runs, in whose place it stands.
    earlier: list[int]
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
    takes_label = bool(question.reference) and question.reference == study.dataset.columns.label
    for run, name, earlier in _latest_runs(study, keys):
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
        wrong = wrong_labels(run) if question.is_categorical() else set()
        labels = rows["label"].unique().tolist()
        spells_as_data = learnt_reference or (is_datasets and not question.reference)
        read = _read(question, [x for x in labels if x not in wrong], spells_as_data, learnt_reference)
        read |= {label: Known(label, ((label, label),)) for label in wrong.intersection(labels)}
        is_meant = not is_datasets or (not question.ignore_reference and (takes_label or is_applied(run)))
        if is_meant or any(each.answer is not None for each in read.values()):
            yield Predictions(run, name, earlier, rows["label"], rows["confidence"], read, learnt_reference)


def _latest_runs(study: Study, keys: list[str]) -> Iterator[tuple[Run, str, list[int]]]:
    """Each model's latest run with answers to these keys, its name, and the numbers of its earlier runs.

    Uploaded predictions are another model than one that ran here, whatever their name.
    """
    by_model = defaultdict(list)
    for run in runs_in(study).filter(metrics__isnull=False).select_related("job").order_by("id"):
        if run.predictions.filter(question__in=keys).exists():
            by_model[run.model, run.is_uploaded].append(run)
    names = Counter(name for name, _ in by_model)
    for *earlier, run in by_model.values():
        yield run, run.model if names[run.model] == 1 else str(run), [each.id for each in earlier]


def is_applied(run: Run) -> bool:
    """Whether its labels come from a run that was trained elsewhere."""
    return bool(run.job and run.job.kind == "apply")


def _read(question: Question, labels: list[str], spells_as_data: bool, is_known: bool) -> dict[str, Known]:
    """What each label comes to. One that is an option goes through the match only in the data's spelling."""
    if not (question.is_categorical() or (is_known and question.has_known_answers)):
        return {label: Known(_decoded(label)) for label in labels}
    reader = KnownReader(question)
    options = question.labels() if question.is_categorical() else {}
    spells_as_data = spells_as_data or any(map(reader.renumbers, labels))

    def is_itself(label: str) -> bool:
        is_matched = reader.matched_to(label) is not None or reader.is_in_doubt(label)
        return label in options and not (spells_as_data and is_matched)

    return {
        label: Known(label, ((label, label),)) if is_itself(label) else reader.read(label) for label in labels
    }


def _decoded(label: str) -> Any:
    """A label that is JSON text, as an answer. Any other is from another task, and is None."""
    try:
        return json.loads(label)
    except (ValueError, RecursionError):
        return None
