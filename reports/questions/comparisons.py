"""Figures for a choice between two texts. A graded one also has them for the side alone, and in order."""

from dataclasses import asdict, replace
from typing import Self

from msgspec import UNSET, UnsetType, structs

import agreement
from annotation.plurals import counted
from annotation.questions.compare import MIRROR
from reports.figures.comparisons import compare_raters
from reports.figures.disputes import disputed_labels
from reports.figures.evidence import Evidence
from reports.figures.raters import label_raters
from reports.questions import categories
from reports.questions.base import Figure, Measure
from reports.questions.categories import Counted, label_figures
from reports.render import conclusions


class Figures(categories.Figures, kw_only=True):
    side_agreement: Figure | UnsetType = UNSET
    side_kappa: Figure | UnsetType = UNSET
    # The crowd's side on each item, as in `majority`.
    side_majority: dict[str, int] | UnsetType = UNSET

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        graded, question = Counted(evidence), evidence.question
        if not any(question.coarse(label) != label for label in question.labels()):
            return cls(**label_figures(evidence, graded))
        sides = Counted(evidence, evidence.frame["label"].map(question.coarse))
        # A reference seldom has a grade, so raters are compared on the side, as gold is marked.
        raters = [
            replace(rater, labels=rater.labels.map(question.coarse))
            for rater in label_raters(evidence, sides.crowd.labels["label"])
        ]
        rated = compare_raters(raters, sides.votes, sides.sample, evidence.threads)
        figures = cls(**label_figures(evidence, graded, rated))
        strengths = evidence.sample.assign(label=evidence.sample["label"].map(_strength))
        won = evidence.answers.as_stored(question, sides.crowd.labels["label"].dropna()).value_counts()
        return structs.replace(
            figures,
            krippendorff_alpha_ordinal=asdict(agreement.ordinal_alpha(strengths, evidence.threads)),
            side_agreement=asdict(agreement.observed_agreement(sides.sample)),
            side_kappa=asdict(agreement.fleiss_kappa(sides.sample)),
            side_majority={str(side): int(items) for side, items in won.items()},
            disputed=disputed_labels(evidence, sides.support, graded.crowd.labels["outcome"]),
        )

    def agreement(self) -> Measure:
        ordinal = self.krippendorff_alpha_ordinal
        return super().agreement() if ordinal is UNSET else Measure("ordinal α", ordinal)

    def lead(self) -> Measure:
        return super().lead() if self.side_kappa is UNSET else self.agreement()

    def level(self) -> Measure:
        if self.side_agreement is UNSET:
            return super().level()
        return Measure("Agreement on the side", self.side_agreement, "percent")

    def coefficients(self) -> list[Measure]:
        side = [] if self.side_kappa is UNSET else [Measure("Fleiss' κ, side alone", self.side_kappa)]
        return [*side, *super().coefficients()]

    def gist(self) -> str:
        if not self.side_majority or self.mixes_systems:
            return super().gist()
        side = max(self.side_majority, key=self.side_majority.__getitem__)
        name = self.labels[side].rpartition(": ")[0] or self.labels[side]
        return f"{name}, on {self.side_majority[side]:,} of {counted(self.items_answered, self.unit)}"

    def matrix_names(self) -> dict[str, str]:
        """Where some pairs are counted the other way round, A and B stand for no one column."""
        if not self.mirrored_items and self.side_kappa is UNSET:
            return self.labels
        return {label: name for label, name in self.labels.items() if label not in MIRROR}

    def by_option(self) -> list[Measure]:
        names = self.matrix_names() if self.mirrored_items else self.labels
        return [
            Measure(f"κ for {names.get(label, label)}", kappa) for label, kappa in self.label_kappa.items()
        ]

    def verdict(self, who: str) -> str:
        if self.side_agreement is UNSET or self.side_kappa is UNSET or self.side_agreement["value"] is None:
            return super().verdict(who)
        side = Measure("Fleiss' κ", self.side_kappa)
        said = conclusions.matching(who, self.side_agreement, side, "agree on the side")
        return f"{said} With the grades, ordinal α is {self.agreement().written}."

    def for_methods(self) -> str:
        if self.side_kappa is UNSET or self.observed_agreement["value"] is None:
            return super().for_methods()
        return self.in_methods(
            Measure("observed agreement on the side alone", self.level().figure, "percent"),
            Measure("its Fleiss' κ", self.side_kappa),
            Measure("Krippendorff's ordinal α over the grades", self.agreement().figure),
        )


def _strength(label: str) -> int:
    """A+ is -2, A is -1, a tie 0, and B 1."""
    return {"A": -1, "B": 1}.get(label[0], 0) * len(label)
