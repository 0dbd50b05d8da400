"""Figures for a question whose answer is any number of its options."""

from collections import defaultdict
from dataclasses import asdict
from typing import Self

import numpy as np
import pandas as pd

import agreement
from annotation.questions.base import Question
from reports.figures import distributions
from reports.figures.comparisons import compare_closeness
from reports.figures.disputes import disputed_answers, unlike_share
from reports.figures.evidence import Evidence
from reports.figures.raters import lists_of, raters_of
from reports.questions.base import Figure, Measure, Row, Section, beyond_chance
from reports.render.numbers import percent


class Figures(Section, kw_only=True):
    CLOSENESS = {"masi": ("MASI similarity", "coefficient"), "exact_match": ("exact agreement", "percent")}
    CROWD_IS = "the options that more than half ticked; items on which just half ticked one are left out"

    krippendorff_alpha: Figure
    krippendorff_alpha_jaccard: Figure
    observed_agreement: Figure
    label_kappa: dict[str, Figure]
    label_share: dict[str, Figure]
    # The share of answers that are "none of these".
    none_share: Figure

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        question, threads = evidence.question, evidence.threads
        # Only alpha is of the options as they are counted. Shares and majorities name the file's own columns.
        frame, sample = (
            rows.assign(label=rows["stored_label"]) for rows in (evidence.frame, evidence.sample)
        )
        counted = evidence.sample if question.recodes() else None
        figures = agreement.summarise_sets(sample, threads, list(question.labels()), counted)
        if question.reads_fields():
            _count_only_where_offered(evidence, sample, figures)
        crowd = agreement.majority_sets(frame)
        raters = raters_of(evidence, crowd["label"][crowd["outcome"] != "tie"], lists_of(question))
        is_none = np.array([not ticked for ticked in sample["label"]], float)
        figures["none_share"] = asdict(agreement.share(is_none, evidence.groups(sample)))
        return cls(
            **evidence.basics(),
            **figures,
            **compare_closeness(raters, agreement.compare_sets, threads),
            disputed=disputed_answers(evidence, unlike_share(evidence.frame)),
        )

    @classmethod
    def spread(cls, question: Question, answers: pd.Series) -> list[distributions.Bin]:
        bins = [
            distributions.bin_of(label, name, np.array([label in ticked for ticked in answers]))
            for label, name in question.labels().items()
        ]
        none = distributions.bin_of("", "None of these", np.array([not ticked for ticked in answers]))
        return [*bins, none] if none.count else bins

    def agreement(self) -> Measure:
        return Measure("α with MASI", self.krippendorff_alpha)

    def level(self) -> Measure:
        return Measure("Exact agreement", self.observed_agreement, "percent")

    def coefficients(self) -> list[Measure]:
        return [
            Measure("Krippendorff's α, MASI", self.krippendorff_alpha),
            Measure("Krippendorff's α, Jaccard", self.krippendorff_alpha_jaccard),
        ]

    def options(self) -> list[tuple[str, Figure, Figure]]:
        """Each option's name, share and kappa, the most often ticked first."""
        rows = [(self.labels.get(o, o), share, self.label_kappa[o]) for o, share in self.label_share.items()]
        return sorted(rows, key=lambda row: -(row[1]["value"] or 0))

    def by_option(self) -> list[Measure]:
        return [
            measure
            for name, share, kappa in self.options()
            for measure in (Measure(f"Ticked {name}", share, "percent"), Measure(f"κ for {name}", kappa))
        ]

    def gist(self) -> str:
        return next((f"{name}, in {percent(s['value'])}" for name, s, _ in self.options() if s["value"]), "")

    def verdict(self, who: str) -> str:
        return beyond_chance(who, self.agreement())

    def for_methods(self) -> str:
        if self.observed_agreement["value"] is None:
            return ""
        return self.in_methods(
            Measure("agreement on the whole set", self.observed_agreement, "percent"),
            Measure("Krippendorff's α with the MASI distance", self.krippendorff_alpha),
        )


def _count_only_where_offered(evidence: Evidence, sample: pd.DataFrame, figures: Row) -> None:
    """Replace the figures of each option that some items lack. Nobody could tick it there."""
    question = evidence.question
    items = evidence.whole.with_fields(sample["item"].unique().tolist())
    offering: dict[str, list[int]] = {option: [] for option in question.labels()}
    for item_id, item in items.items():
        for option in question.offered(item):
            offering[option].append(item_id)
    together = defaultdict(list)
    for option, ids in offering.items():
        if len(ids) < len(items):
            together[tuple(ids)].append(option)
    for among, options in together.items():
        rows = sample[sample["item"].isin(among)]
        ticks = rows["label"].map(set(options).intersection)
        for option, found in agreement.option_figures(
            rows.assign(label=ticks), evidence.threads, options
        ).items():
            figures["label_share"][option] = asdict(found.share)
            figures["label_kappa"][option] = asdict(found.kappa)
