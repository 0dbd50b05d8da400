"""Figures for a question whose answer is one of several labels."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, Self, cast

import pandas as pd
from msgspec import UNSET, UnsetType

import agreement
from agreement import Votes
from agreement.truth import Inference
from annotation.plurals import counted
from annotation.questions.base import Question
from annotation.studies.frames import crowd_labels
from reports.figures import distributions, splits
from reports.figures.comparisons import compare_raters
from reports.figures.disputes import disputed_labels
from reports.figures.evidence import Evidence
from reports.figures.quotas import usual_quota
from reports.figures.raters import label_raters
from reports.questions.base import Figure, Measure, Row, Section, Table
from reports.render import charts, conclusions
from reports.render.numbers import COEFFICIENTS, cell, coefficient, p_value, percent


class Counted:
    """A question's votes, those of them that agreement may use, and the crowd's labels."""

    def __init__(self, evidence: Evidence, labels: pd.Series | None = None) -> None:
        """`labels` stand in for the votes' own."""
        frame = evidence.frame if labels is None else evidence.frame.assign(label=labels)
        self.votes = Votes.of(frame, evidence.threads)
        is_whole = len(evidence.sample) == len(frame)
        self.sample = self.votes if is_whole else Votes.of(frame.loc[evidence.sample.index], evidence.threads)
        self.crowd: Inference = crowd_labels(evidence.study, evidence.question, self.votes)

    @property
    def support(self) -> pd.Series:
        """By item, the share of its votes that its top label has."""
        return self.crowd.labels["agreeing"] / self.crowd.labels["votes"]


class Figures(Section, kw_only=True):
    HAS_TIES = True

    observed_agreement: Figure
    fleiss_kappa: Figure
    cohen_kappa: Figure
    krippendorff_alpha: Figure
    gwet_ac1: Figure
    krippendorff_alpha_ordinal: Figure | UnsetType = UNSET
    krippendorff_alpha_interval: Figure | UnsetType = UNSET
    label_kappa: dict[str, Figure]
    consensus: list[Row]
    majority: Row
    position_bias: Figure | None
    mirrored_items: bool
    min_common_items: int
    worker_pairs: list[Row]
    worker_profiles: list[Row]
    rater_pairs: list[Row]
    scores: list[Row]
    model_pairs: list[Row]
    models: list[Row]

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        figures = cls(**label_figures(evidence, Counted(evidence)))
        if evidence.question.recodes():
            # An item's own options are counted in an order of its own, so their kappas are no column's.
            moved = {
                label for codes in evidence.answers.recoding(evidence.question).values() for label in codes
            }
            figures.label_kappa = {label: k for label, k in figures.label_kappa.items() if label not in moved}
        return figures

    @classmethod
    def lead_of(cls, evidence: Evidence) -> Measure | None:
        if cls.lead is not Figures.lead:  # A scale or a comparison has a lead of its own.
            return super().lead_of(evidence)
        kappa = agreement.fleiss_kappa(Votes.of(evidence.sample, evidence.threads))
        return Measure("Fleiss' κ", cast(Figure, asdict(kappa)))

    @classmethod
    def spread(cls, question: Question, answers: pd.Series) -> list[distributions.Bin]:
        return distributions.by_label(question.labels(), answers)

    def agreement(self) -> Measure:
        return Measure("nominal α", self.krippendorff_alpha)

    def lead(self) -> Measure:
        return Measure("Fleiss' κ", self.fleiss_kappa)

    def level(self) -> Measure:
        return Measure("Observed agreement", self.observed_agreement, "percent")

    def coefficients(self) -> list[Measure]:
        return [
            Measure(name, figure)
            for key, name in COEFFICIENTS.items()
            if (figure := getattr(self, key, None))
        ]

    def by_option(self) -> list[Measure]:
        return [Measure(f"κ for {self.labels.get(label, label)}", k) for label, k in self.label_kappa.items()]

    def gist(self) -> str:
        top = max(self.majority["labels"], key=lambda row: row["items"], default=None)
        if not top or not top["items"] or self.mixes_systems:
            return ""
        return f"{top['name']}, on {top['items']:,} of {counted(self.items_answered, self.unit)}"

    def verdict(self, who: str) -> str:
        return conclusions.matching(who, self.observed_agreement, self.lead())

    def findings(self) -> list[str]:
        return [*super().findings(), *self.label_findings()]

    def label_findings(self) -> list[str]:
        return conclusions.of_labels(self)

    def for_methods(self) -> str:
        if self.observed_agreement["value"] is None:
            return ""
        ordinal = self.krippendorff_alpha_ordinal
        said = self.in_methods(
            self.level(),
            Measure("Fleiss' κ", self.fleiss_kappa),
            Measure("Krippendorff's α", self.krippendorff_alpha),
            None if ordinal is UNSET else Measure("its ordinal form", ordinal),
        )
        discarded = f" and {self.majority['discarded']:,} discarded" if self.discard_label else ""
        return f"{said} The votes left {counted(self.majority['ties'], self.unit)} tied{discarded}."

    def lines(self) -> list[tuple[str, str]]:
        outcome = self.majority
        tally = [f"{row['items']:,} {row['name']}" for row in outcome["labels"]]
        tally += [f"{outcome['ties']:,} tied", f"{outcome['discarded']:,} discarded"]
        return [
            *((each.name, each.written) for each in self.measures()),
            *(
                ("At least {agreeing} of {of} agree".format(**row), percent(row["at_least"]))
                for row in self.consensus[:5]
            ),
            *([] if self.mixes_systems else [("Labels", ", ".join(tally))]),
        ]

    def tables(self) -> Iterator[Table]:
        yield from super().tables()
        yield Table(
            "Agreement between raters, with 95% intervals and a test against chance.",
            ["Raters", "Items", "Agreement", "Cohen's κ", "p"],
            [
                [
                    f"{pair['first']} and {pair['second']}",
                    f"{pair['kappa']['n']:,}",
                    cell(pair["agreement"], percent),
                    cell(pair["kappa"], coefficient),
                    p_value(pair["p"]).removeprefix("= "),
                ]
                for pair in self.rater_pairs
            ],
        )
        yield Table(
            "Macro-averaged scores.",
            ["Rater", "Precision", "Recall", "F1"],
            [
                [
                    f"{row['rater']} against {row['against']}",
                    percent(row["precision"]["value"]),
                    percent(row["recall"]["value"]),
                    cell(row["f1"], percent),
                ]
                for row in self.scores
            ],
        )

    def matrix_names(self) -> dict[str, str]:
        """What a confusion matrix calls each label."""
        return self.labels

    def charts(self) -> dict[str, Any]:
        return charts.label_charts(self)


def label_figures(evidence: Evidence, counts: Counted, rated: Row | None = None) -> Row:
    """The fields of `Figures`. `rated` stands in for the comparison of raters on these labels."""
    votes, sample, crowd = counts.votes, counts.sample, counts.crowd
    if rated is None:
        rated = compare_raters(label_raters(evidence, crowd.labels["label"]), votes, sample, evidence.threads)
    return {
        **evidence.basics(),
        **agreement.summarise(sample),
        "consensus": splits.consensus(sample, usual_quota(evidence.study)),
        "majority": splits.outcomes(evidence, crowd.labels),
        "position_bias": splits.position_bias(evidence.frame),
        "mirrored_items": bool(evidence.answers.recoding(evidence.question)),
        **splits.between_workers(evidence, votes, sample, crowd),
        **rated,
        "disputed": disputed_labels(evidence, counts.support, crowd.labels["outcome"]),
    }
