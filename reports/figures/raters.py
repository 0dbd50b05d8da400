"""Everything whose answers to a question can be set against the crowd's."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from annotation.models import Worker
from annotation.questions.base import Question
from annotation.studies.frames import as_question_labels, frame_of
from annotation.studies.references import reference_cell, reference_of
from modeling.models import Run
from modeling.runs import runs_in
from reports.figures.evidence import Evidence


@dataclass(frozen=True)
class Rater:
    name: str
    kind: str
    # By item id.
    labels: pd.Series
    confidence: pd.Series | None = None
    note: str = ""

    def with_labels(self, labels: pd.Series) -> Self:
        return replace(self, labels=labels)


def label_raters(evidence: Evidence, crowd: pd.Series) -> list[Rater]:
    """The crowd, the reference, each expert and each model's latest run, as the figures count their labels."""
    question = evidence.question
    # Labels from another task on the same dataset would only show as no agreement at all.
    return [
        _crowd(evidence, crowd),
        *(
            rater.with_labels(evidence.answers.as_counted(question, rater.labels))
            for rater in _others(evidence)
            if rater.labels.isin(list(question.labels())).any()
        ),
    ]


def raters_of(evidence: Evidence, crowd: pd.Series, fits: Callable[[Any], bool]) -> list[Rater]:
    """The same for answers that are not compared as labels. Only an answer that `fits` the question is kept."""
    others = [
        rater.with_labels(rater.labels[rater.labels.map(fits).astype(bool)]) for rater in _others(evidence)
    ]
    return [_crowd(evidence, crowd), *(rater for rater in others if len(rater.labels))]


def lists_of(question: Question) -> Callable[[Any], bool]:
    """A test of whether an answer lists some of the question's options, each once."""
    known = set(question.labels())

    def fits(label: Any) -> bool:
        is_names = isinstance(label, list) and all(isinstance(entry, str) for entry in label)
        return is_names and len(known.intersection(label)) == len(label)

    return fits


def _crowd(evidence: Evidence, labels: pd.Series) -> Rater:
    return Rater("Crowd (simulated)" if evidence.whole.simulated else "Crowd", "crowd", labels.dropna())


def _others(evidence: Evidence) -> Iterator[Rater]:
    """Every rater but the crowd, with answers as they are stored."""
    study, question, whole = evidence.study, evidence.question, evidence.whole
    if question.reference:
        is_label = question.reference == study.dataset.columns.label
        name = (
            (study.dataset.truth_name or "Dataset label") if is_label else f"Reference ({question.reference})"
        )
        yield Rater(name, "truth", _references(evidence))
    given = whole.experts.stored(question)
    for expert in study.workers.filter(crowd=Worker.EXPERTS).order_by("id") if len(given) else []:
        name = f"Expert ({'simulated' if expert.simulated else expert.pseudonym})"
        yield Rater(name, "expert", given[given["worker"] == expert.id].set_index("item")["label"])
    keys = [question.key, ""] if question is study.task.main else [question.key]
    runs = runs_in(study).filter(metrics__isnull=False).order_by("id")
    for run in {
        run.model: run for run in runs if run.predictions.filter(question__in=keys).exists()
    }.values():
        predictions = run.predictions.filter(question__in=keys)
        rows = frame_of(predictions, item="item_id", key="question", label="label", confidence="confidence")
        # An answer that names the question counts before one that does not.
        rows = rows.sort_values("key", kind="stable").drop_duplicates("item", keep="last").set_index("item")
        rows = rows[rows.index.isin(whole.items.index)]
        is_label = question.is_categorical()
        labels = as_question_labels(question, rows["label"]) if is_label else _decoded(rows["label"])
        yield Rater(run.model, "model", labels, rows["confidence"], _provenance(run))


def _references(evidence: Evidence) -> pd.Series:
    """By item id, the known answer.

    Where the options are fixed, a known label that is none of them stays, as one that the crowd did not give.
    """
    question, whole, columns = evidence.question, evidence.whole, evidence.study.dataset.columns
    truths, is_fixed = whole.items["truth"], question.is_categorical() and not question.reads_fields()
    plain = pd.Series(dtype=object)
    if question.reference == columns.label:
        truths = truths[truths != ""]
        if is_fixed:
            # Most are spelled as a label is, and need no item's fields to be read.
            spelled = as_question_labels(question, truths)
            is_plain = spelled.isin(list(question.labels()))
            plain, truths = spelled[is_plain], truths[~is_plain]
    parsed = {}
    for (item_id, item), truth in zip(whole.with_fields(truths.index).items(), truths, strict=True):
        if (answer := reference_of(question, columns, item, truth)) is not None:
            parsed[item_id] = answer
        elif is_fixed and (cell := reference_cell(question, columns, item, truth)):
            parsed[item_id] = cell
    return pd.concat([plain.astype(object), pd.Series(parsed, dtype=object)]) if parsed else plain


def _decoded(labels: pd.Series) -> pd.Series:
    """Labels that are JSON text, as answers. Any other is from another task, and is None."""

    def decode(label: str) -> Any:
        try:
            return json.loads(label)
        except (ValueError, RecursionError):
            return None

    return pd.Series(list(map(decode, labels)), labels.index, object)


def _provenance(run: Run) -> str:
    """Where a run's labels came from, and what is known of whether it had seen their items."""
    if not run.metrics:
        unknown = (
            ""
            if run.job_id and run.job and run.job.kind == "apply"
            else "; Turnout cannot tell whether it had seen these items"
        )
        return f"Run {run.id}, {run.taught_by}{unknown}"
    # Runs of release 0.1.0 were kept from their own items, but not from copies of them.
    echoes = run.metrics.get("repeats_in_other_context")
    unseen = "texts" if echoes == 0 else "items"
    but = f"; {echoes:,} have a text that it trained on in another context" if echoes else ""
    return (
        f"Run {run.id}, trained on {run.taught_by}, and scored only on {unseen} that it did not train on{but}"
    )
