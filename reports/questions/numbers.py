"""Figures for a question whose answer is any number."""

from typing import Self

import pandas as pd

import agreement
from annotation.questions.base import Question
from reports.figures import distributions
from reports.figures.comparisons import compare_closeness
from reports.figures.disputes import disputed_answers
from reports.figures.evidence import Evidence
from reports.figures.raters import raters_of
from reports.questions.base import Figure, Measure, Row, Section, beyond_chance
from reports.render.numbers import COEFFICIENTS

CLOSENESS = {
    "spearman": ("Spearman's ρ", "coefficient"),
    "mean_absolute_difference": ("mean absolute difference", "amount"),
}
ALPHAS_AND_ICCS = ["krippendorff_alpha_interval", "krippendorff_alpha_ordinal", "icc", "icc_mean"]
TWO_WAY = ["icc_two_way", "icc_two_way_mean"]


class Figures(Section, kw_only=True):
    CLOSENESS = CLOSENESS
    CROWD_IS = "the mean of its answers"

    mean: Figure
    median: float | None
    krippendorff_alpha_interval: Figure
    krippendorff_alpha_ordinal: Figure
    icc: Figure
    icc_mean: Figure
    icc_two_way: Figure
    icc_two_way_mean: Figure
    distribution: list[distributions.Bin]

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        frame, sample = as_numbers(evidence.frame), as_numbers(evidence.sample)
        return cls(
            **evidence.basics(),
            **agreement.summarise_numbers(sample, evidence.threads),
            **closeness_of_numbers(evidence, frame),
            median=None if sample.empty else float(sample["label"].median()),
            distribution=distributions.histogram(sample["label"].to_numpy(), evidence.groups(sample)),
            disputed=disputed_answers(evidence, frame.groupby("item")["label"].std()),
        )

    @classmethod
    def spread(cls, question: Question, answers: pd.Series) -> list[distributions.Bin]:
        return distributions.histogram(answers.to_numpy(float))

    def agreement(self) -> Measure:
        return Measure("interval α", self.krippendorff_alpha_interval)

    def level(self) -> Measure:
        return Measure("Mean", self.mean, "amount")

    def coefficients(self) -> list[Measure]:
        return number_coefficients(self)

    def gist(self) -> str:
        return "" if self.mean["value"] is None else f"Mean {self.level().written}"

    def verdict(self, who: str) -> str:
        mean = "" if self.mean["value"] is None else f" The mean is {self.level().written}."
        return beyond_chance(who, self.agreement()) + mean

    def for_methods(self) -> str:
        if self.mean["value"] is None:
            return ""
        return self.in_methods(
            Measure("the mean", self.mean, "amount"),
            Measure("Krippendorff's interval α", self.krippendorff_alpha_interval),
            Measure("ICC(1,1)", self.icc),
        )

    def lines(self) -> list[tuple[str, str]]:
        return [*super().lines(), distribution_line(self.distribution)]


def as_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(label=frame["label"].astype(float))


def closeness_of_numbers(evidence: Evidence, frame: pd.DataFrame) -> Row:
    """Each two raters, with the mean of the votes in `frame` for the crowd."""
    raters = raters_of(evidence, agreement.item_means(frame)["label"], _number)
    raters = [rater.with_labels(rater.labels.astype(float)) for rater in raters]
    return compare_closeness(raters, agreement.compare_numbers, evidence.threads)


def number_coefficients(figures: Section) -> list[Measure]:
    """The two-way ICCs need every worker to rate every item, so they are listed only where they are defined."""
    keys = [*ALPHAS_AND_ICCS, *(key for key in TWO_WAY if getattr(figures, key)["value"] is not None)]
    return [Measure(COEFFICIENTS[key], getattr(figures, key)) for key in keys]


def distribution_line(bins: list[distributions.Bin]) -> tuple[str, str]:
    return "Answers", "; ".join(f"{each.name}: {each.count:,}" for each in bins) or "none"


def _number(label: object) -> bool:
    try:
        return isinstance(label, str | int | float) and abs(float(label)) < 1e100
    except (ValueError, OverflowError):
        return False
