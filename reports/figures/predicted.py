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
from modeling.rounds import keys_answering, standing_runs
from modeling.runs import runs_in
from modeling.wrong_labels import wrong_labels


class Predictions(NamedTuple):
    run: Run
    # The model's name, with the run's number where another has that name too.
    name: str
    # The numbers of the model's earlier runs, in whose place it stands.
    earlier: list[int]
    # The numbers of its runs on the other rounds of a pool, whose answers are among these.
    joined: list[int]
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
    takes_label = bool(question.reference) and question.reference == study.dataset.columns.label
    for runs, name, earlier in _latest_runs(study, question):
        run = runs[-1]
        rows = pd.concat([_rows(study, question, each) for each in runs])
        rows = rows.drop_duplicates("item", keep="last").set_index("item")
        rows = rows[rows.index.isin(among)]
        # A run without a study learnt a dataset's labels, and spells them as the dataset does.
        is_datasets = run.study_id is None
        learnt_reference = is_datasets and takes_label
        if learnt_reference and question.ignore_reference and not is_applied(run):
            continue
        wrong = set().union(*map(wrong_labels, runs)) if question.is_categorical() else set()
        labels = rows["label"].unique().tolist()
        spells_as_data = learnt_reference or (is_datasets and not question.reference)
        read = _read(question, [x for x in labels if x not in wrong], spells_as_data, learnt_reference)
        read |= {label: Known(label, ((label, label),)) for label in wrong.intersection(labels)}
        is_meant = not is_datasets or (not question.ignore_reference and (takes_label or is_applied(run)))
        if is_meant or any(each.answer is not None for each in read.values()):
            yield Predictions(
                run,
                name,
                earlier,
                [each.id for each in runs[:-1]],
                rows["label"],
                rows["confidence"],
                read,
                learnt_reference,
            )


def _rows(study: Study, question: Question, run: Run) -> pd.DataFrame:
    """A run's answers. One that names the question comes after one that does not, and so counts before it."""
    predictions = run.predictions.filter(question__in=keys_answering(study, question, run))
    rows = frame_of(predictions, item="item_id", key="question", label="label", confidence="confidence")
    return rows.sort_values("key", kind="stable")


def _latest_runs(study: Study, question: Question) -> Iterator[tuple[list[Run], str, list[int]]]:
    """For each model with answers to the question: its `standing_runs`, its name, and its earlier runs' numbers.

    Uploaded predictions are another model than one that ran here, whatever their name.
    """
    by_model = defaultdict(list)
    for run in runs_in(study).filter(metrics__isnull=False).select_related("job").order_by("id"):
        if run.predictions.filter(question__in=keys_answering(study, question, run)).exists():
            by_model[run.model, run.is_uploaded].append(run)
    names = Counter(name for name, _ in by_model)
    for every in by_model.values():
        runs = standing_runs(study, every)
        main = runs[-1]
        earlier = [each.id for each in every if each.id < main.id and each not in runs]
        yield runs, main.model if names[main.model] == 1 else str(main), earlier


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
