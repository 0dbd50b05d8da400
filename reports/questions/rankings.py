"""Figures for a question whose answer puts things in order."""

from typing import Self

import pandas as pd

import agreement
from annotation.questions.base import Question
from reports.figures import distributions
from reports.figures.comparisons import compare_closeness
from reports.figures.disputes import disputed_answers
from reports.figures.evidence import Evidence
from reports.figures.raters import lists_of, raters_of
from reports.questions.base import Figure, Measure, Section, beyond_chance
from reports.render.numbers import amount


class Figures(Section, kw_only=True):
    CLOSENESS = {"spearman": ("mean Spearman's ρ", "coefficient")}
    CROWD_IS = "its order by mean rank; items on which two things share a mean rank are left out"

    mean_ranks: dict[str, Figure]
    kendall_w: Figure
    spearman: Figure

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        crowd = agreement.consensus_orders(evidence.frame)["label"]
        raters = raters_of(evidence, crowd, lists_of(evidence.question))
        return cls(
            **evidence.basics(),
            **agreement.summarise_rankings(evidence.sample, evidence.threads),
            **compare_closeness(raters, agreement.compare_rankings, evidence.threads),
            disputed=disputed_answers(evidence, _rank_variance(evidence.frame)),
        )

    @classmethod
    def spread(cls, question: Question, answers: pd.Series) -> list[distributions.Bin]:
        names = {label: f"{name} first" for label, name in question.labels().items()}
        return distributions.by_label(names, answers.map(lambda order: order[0]))

    def agreement(self) -> Measure:
        """Chance does not give W a value of 0, so W cannot stand beside an alpha."""
        return Measure("mean Spearman's ρ", self.spearman)

    def level(self) -> Measure:
        return Measure("Kendall's W", self.kendall_w)

    def coefficients(self) -> list[Measure]:
        return [Measure("Mean Spearman's ρ", self.spearman)]

    def ranks(self) -> list[Measure]:
        if self.mixes_systems:
            return []
        return [
            Measure(self.labels.get(thing, thing), rank, "amount") for thing, rank in self.mean_ranks.items()
        ]

    def by_option(self) -> list[Measure]:
        return [rank._replace(name=f"Mean rank of {rank.name}") for rank in self.ranks()]

    def gist(self) -> str:
        return next((f"{name}, at mean rank {amount(rank['value'])}" for name, rank, _ in self.ranks()), "")

    def verdict(self, who: str) -> str:
        concordance = "" if self.kendall_w["value"] is None else f" Kendall's W is {self.level().written}."
        return beyond_chance(who, self.agreement()) + concordance

    def for_methods(self) -> str:
        if self.kendall_w["value"] is None:
            return ""
        return self.in_methods(
            Measure(f"Kendall's W, averaged over {self.unit}s,", self.kendall_w),
            Measure("the mean Spearman's ρ between two rankings", self.spearman),
        )


def _rank_variance(frame: pd.DataFrame) -> pd.Series:
    """By item, how much a thing's rank varies between votes, on average."""
    places = frame[["item", "label"]].explode("label")
    places["rank"] = places.groupby(level=0).cumcount()
    return places.groupby(["item", "label"])["rank"].var().groupby(level="item").mean()
