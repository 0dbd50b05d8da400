"""Everything whose answers to a question can be set against the crowd's."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from annotation.models import Worker
from annotation.questions.base import Question
from annotation.studies.scopes import stored
from annotation.studies.unmatched import unmatched_in
from modeling.models import VERSION, Run
from reports.figures.evidence import Evidence
from reports.figures.predicted import is_applied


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
    return [
        _crowd(evidence, crowd),
        *(
            rater.with_labels(evidence.answers.as_counted(question, rater.labels))
            for rater in other_raters(evidence)
            if rater.labels.isin(list(question.labels())).any()
        ),
    ]


def raters_of(evidence: Evidence, crowd: pd.Series, fits: Callable[[Any], bool]) -> list[Rater]:
    """The same for answers that are not compared as labels. Only an answer that `fits` the question is kept."""
    others = [
        rater.with_labels(rater.labels[rater.labels.map(fits).astype(bool)])
        for rater in other_raters(evidence)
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


def other_raters(evidence: Evidence) -> Iterator[Rater]:
    """Every rater but the crowd, with answers as they are stored. One that has an unmatched label is left out."""
    study, question, whole = evidence.study, evidence.question, evidence.whole
    is_matched = not unmatched_in(evidence.known.values())
    if question.has_known_answers and is_matched:
        is_label = question.reference == study.dataset.columns.label
        name = (
            (study.dataset.truth_name or "Dataset label") if is_label else f"Reference ({question.reference})"
        )
        answers = {id_: each.answer for id_, each in evidence.known.items() if each.answer is not None}
        yield Rater(name, "truth", pd.Series(answers, dtype=object))
    given = whole.experts.stored(question)
    for expert in study.workers.filter(crowd=Worker.EXPERTS).order_by("id") if len(given) else []:
        name = f"Expert ({'simulated' if expert.simulated else expert.pseudonym})"
        if len(own := given[given["worker"] == expert.id]):
            yield Rater(name, "expert", own.set_index("item")["label"])
    for model in evidence.predictions:
        if (is_matched or not model.learnt_reference) and not unmatched_in(model.read.values()):
            labels = model.answers()
            note = _provenance(model.run)
            if stored(study).instructions_version > 1 and (version := model.run.settings.get(VERSION)):
                note += f", version {version}"
            if model.joined:
                note += f"; the items that it lacks are from {', '.join(f'run {n}' for n in model.joined)}"
            if model.earlier:
                runs = ", ".join(f"run {number}" for number in model.earlier)
                note += f"; it stands in place of {runs}"
            yield Rater(model.name, "model", labels, model.confidence[labels.index], note)


def _provenance(run: Run) -> str:
    """Where a run's labels came from, and what is known of whether it had seen their items."""
    if not run.metrics:
        unknown = "" if is_applied(run) else "; Turnout cannot tell whether it had seen these items"
        return f"Run {run.id}, {run.taught_by}{unknown}"
    # Runs of release 0.1.0 were kept from their own items, but not from copies of them.
    echoes = run.metrics.get("repeats_in_other_context")
    unseen = "texts" if echoes == 0 else "items"
    but = f"; {echoes:,} have a text that it trained on in another context" if echoes else ""
    return (
        f"Run {run.id}, trained on {run.taught_by}, and scored only on {unseen} that it did not train on{but}"
    )
