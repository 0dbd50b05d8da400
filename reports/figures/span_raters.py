"""The crowd's spans against those of the reference, the experts and the models."""

from dataclasses import asdict, replace
from typing import Any

import pandas as pd

import agreement
from annotation.plurals import counted
from reports.figures.comparisons import compare_closeness
from reports.figures.evidence import Evidence
from reports.figures.raters import Rater, raters_of
from reports.figures.span_votes import only_at, scheme_of, texts_of
from reports.render.span_findings import FIGURES

# Of each two raters, the one that comes first here is the reference.
TRUST = ("truth", "expert", "crowd", "model")
GIVEN = asdict(agreement.Estimate(None, 0, "the spans were given"))
LABELS_GIVEN = asdict(agreement.Estimate(None, 0, "the labels were given"))
OF_LABELS = [each.key for each in FIGURES["labels"]]


def compare_span_raters(
    evidence: Evidence, crowd: pd.Series, unlabelled: set[tuple[int, int, int]]
) -> dict[str, Any]:
    """The `raters`, and in `closeness` each two of them."""
    scheme = scheme_of(evidence.question)
    first, *others = raters_of(evidence, crowd, lambda label: isinstance(label, list))
    raters = [first, *(_fitting(evidence, rater) for rater in others)]
    texts = texts_of(scheme, evidence.whole.with_fields(evidence.whole.items.index if others else []))

    def compare(first: pd.Series, second: pd.Series, threads: pd.Series) -> dict[str, Any]:
        found = asdict(agreement.compare_spans(first, second, threads, texts))
        # Known spans often come without the links or chains that workers are asked for.
        for kind in ("relation", "chain"):
            if found["recall"][kind]["value"] is None:
                found[f"{kind}_f1"] = found["precision"][kind] = found["recall"][kind]
        if not scheme.fixed:
            return found
        for figures in (found["precision"], found["recall"]):
            figures.update(dict.fromkeys(["span", "overlap", "word"], GIVEN))
        open_ = (only_at(unlabelled, rater.index, rater) for rater in (first, second))
        labelled = asdict(agreement.compare_spans(next(open_), next(open_), threads)) if unlabelled else None
        return without_given(found, labelled)

    by_trust = sorted(raters, key=lambda rater: TRUST.index(rater.kind))
    figures = compare_closeness(by_trust, compare, evidence.threads)
    figures["raters"].sort(key=lambda rater: rater["kind"] != "crowd")
    return figures


def of_fixed(
    figures: dict[str, Any],
    votes: pd.DataFrame,
    unlabelled: set[tuple[Any, int, int]],
    threads: pd.Series | None,
) -> dict[str, Any]:
    """What stays of the workers' figures where the spans were given. `unlabelled` has item, start and end."""
    open_ = votes.assign(label=only_at(unlabelled, votes["item"], votes["label"]))
    labelled = agreement.summarise_spans(open_, None, threads) if unlabelled else None
    return without_given(figures, labelled) | {"label_spans": (labelled or figures)["label_spans"]}


def without_given(figures: dict[str, Any], labelled: dict[str, Any] | None) -> dict[str, Any]:
    """Leave out what is true of fixed spans by construction. `labelled` is of those that came without a label."""
    return (
        figures
        | {each.key: GIVEN for each in FIGURES["spans"]}
        | {"differences": dict.fromkeys(figures["differences"], GIVEN), "label_overlap_f1": {}}
        | {key: labelled[key] if labelled else LABELS_GIVEN for key in OF_LABELS}
        | {"label_f1": labelled["label_f1"] if labelled else {}}
    )


def spans_that_fit(evidence: Evidence, labels: pd.Series) -> pd.Series:
    """By item id, those of a rater's answers that lie in their texts and have the question's labels."""
    answers = {}
    for item_id, item in evidence.whole.with_fields(labels.index).items():
        try:
            answers[item_id] = evidence.question.parse(labels[item_id], item)
        except ValueError:
            continue
    return pd.Series(answers, dtype=object)


def _fitting(evidence: Evidence, rater: Rater) -> Rater:
    """The rater with the answers that fit. Its note counts the rest."""
    answers, notes = spans_that_fit(evidence, rater.labels), [rater.note]
    if unfit := len(rater.labels) - len(answers):
        notes.append(f"left out for not fitting the text or the labels: {counted(unfit, 'answer')}")
    return replace(rater, labels=answers, note="; ".join(filter(None, notes)))
