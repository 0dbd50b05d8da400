"""Figures for a rating: those of a number, and also those of a label, since an answer is one of few points."""

from typing import Self

import pandas as pd

import agreement
from annotation.plurals import counted
from annotation.questions.base import Question
from reports.figures import distributions
from reports.figures.comparisons import compare_raters
from reports.figures.evidence import Evidence
from reports.figures.raters import label_raters
from reports.questions import categories, numbers
from reports.questions.base import Figure, Measure
from reports.questions.categories import Counted, label_figures


class Figures(categories.Figures, kw_only=True):
    CLOSENESS = numbers.CLOSENESS
    CROWD_IS = "the mean of its ratings"
    HAS_TIES = False

    mean: Figure
    krippendorff_alpha_ordinal: Figure
    krippendorff_alpha_interval: Figure
    icc: Figure
    icc_mean: Figure
    icc_two_way: Figure
    icc_two_way_mean: Figure
    distribution: list[distributions.Bin]

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        counts, threads = Counted(evidence), evidence.threads
        frame, sample = numbers.as_numbers(evidence.frame), numbers.as_numbers(evidence.sample)
        # The point that discards an item is no rating, and would sway every figure that takes it as a number.
        discarded = counts.crowd.labels.index[counts.crowd.labels["outcome"] == "discarded"]
        frame, sample = (rows[~rows["item"].isin(discarded)] for rows in (frame, sample))
        raters = label_raters(evidence, counts.crowd.labels["label"])
        on_points = [rater for rater in raters if not _has_scores_between(rater.labels, evidence.question)]
        rated = compare_raters(on_points, counts.votes, counts.sample, threads)
        figures = label_figures(evidence, counts, rated) | agreement.summarise_numbers(sample, threads)
        near = numbers.closeness_of_numbers(evidence, frame)
        named = {rater["name"] for rater in figures["raters"]}
        figures["raters"] += [rater for rater in near["raters"] if rater["name"] not in named]
        points = _points(evidence.question)
        spread = distributions.by_label(points, evidence.sample["label"], evidence.groups(evidence.sample))
        return cls(**figures, closeness=near["closeness"], distribution=spread)

    @classmethod
    def spread(cls, question: Question, answers: pd.Series) -> list[distributions.Bin]:
        return distributions.by_label(_points(question), answers)

    def agreement(self) -> Measure:
        return Measure("ordinal α", self.krippendorff_alpha_ordinal)

    def lead(self) -> Measure:
        return Measure("Ordinal α", self.krippendorff_alpha_ordinal)

    def level(self) -> Measure:
        return Measure("Mean", self.mean, "amount")

    def coefficients(self) -> list[Measure]:
        return [*numbers.number_coefficients(self), Measure("Fleiss' κ, exact matches", self.fleiss_kappa)]

    def by_option(self) -> list[Measure]:
        return []

    def measures(self) -> list[Measure]:
        return [*super().measures(), super().level()]

    def gist(self) -> str:
        return "" if self.mean["value"] is None else f"Mean {self.level().written}"

    def verdict(self, who: str) -> str:
        mean = "" if self.mean["value"] is None else f" The mean rating is {self.level().written}."
        return super().verdict(who) + mean

    def for_methods(self) -> str:
        if self.mean["value"] is None:
            return ""
        said = self.in_methods(
            Measure("the mean rating", self.mean, "amount"),
            Measure("Krippendorff's ordinal α", self.krippendorff_alpha_ordinal),
            Measure("its interval form", self.krippendorff_alpha_interval),
            Measure("ICC(1,1)", self.icc),
        )
        if not self.discard_label:
            return said
        return (
            f"{said} These figures leave out {counted(self.majority['discarded'], f'discarded {self.unit}')}."
        )

    def lines(self) -> list[tuple[str, str]]:
        measures = [(each.name, each.written) for each in self.measures()]
        return [*measures, numbers.distribution_line(self.distribution)]


def _has_scores_between(labels: pd.Series, question: Question) -> bool:
    """Whether a rater gives scores such as 3.4, which are near a rating but never the same label."""
    return not labels.isin(list(question.labels())).all()


def _points(question: Question) -> dict[str, str]:
    """By value, each point's number and any name."""
    return {
        value: name if name.startswith(value) else f"{value} – {name}"
        for value, name in question.labels().items()
    }
