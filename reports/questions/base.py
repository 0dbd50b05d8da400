"""What every question's section of a report has, and what each type must say for itself."""

from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple, Self, TypedDict

import msgspec
import pandas as pd
from msgspec import UNSET, UnsetType

from annotation.plurals import counted
from annotation.questions.base import Question
from reports.figures.distributions import Bin
from reports.figures.evidence import Evidence
from reports.render import conclusions
from reports.render.numbers import FORMS, capitalised, cell, listed, with_interval

Row = dict[str, Any]


class Figure(TypedDict):
    """An `agreement.Estimate`, as JSON has it."""

    value: float | None
    n: int
    reason: str | None
    low: float | None
    high: float | None


class Measure(NamedTuple):
    """A figure with its name, and the key in `FORMS` of how it is written."""

    name: str
    figure: Figure
    form: str = "coefficient"

    @property
    def title(self) -> str:
        return capitalised(self.name)

    @property
    def symbol(self) -> str:
        """The Greek letter in its name, if there is one."""
        return next((word for word in self.name.split() if not word.isascii()), self.name)

    @property
    def written(self) -> str:
        return with_interval(self.figure, FORMS[self.form])


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]


class Section(msgspec.Struct, kw_only=True):
    """One question's figures. The fields are its JSON keys. A type must write `of` and `verdict`."""

    # By key in each row of `closeness`, a name and a form.
    CLOSENESS: ClassVar[dict[str, tuple[str, str]]] = {}
    # What stands for the crowd in those rows.
    CROWD_IS: ClassVar[str] = ""
    # Whether an item whose votes have no single commonest answer is called tied.
    HAS_TIES: ClassVar[bool] = False

    key: str
    type: str
    # The module that made it.
    figures: str
    question: str
    labels: dict[str, str]
    discard_label: str
    unit: str
    # Counted votes. One whose worker was not shown the question is in none of the three.
    asked: int
    answered: int
    left_blank: int
    # Items: those with an answer, and those with votes but on which nobody was shown the question.
    items_answered: int
    items_not_asked: int
    resampled_by: str = "item"
    raters: list[Row] = []
    # Each two raters, where their answers can be near each other without being the same.
    closeness: list[Row] = []
    disputed: list[Row] = []
    # Where labels need matching: which figures are left out for that, and what to do.
    unmatched: str = ""
    how_to_match: str = ""
    # The items whose known label is unmatched, and by label how many have it.
    unmatched_items: int = 0
    unmatched_labels: dict[str, int] = {}
    headline: str = ""
    conclusions: list[str] = []
    methods: str = ""
    # Only in a study of systems: an `Analysis` or why there is none, and whether the question's labels
    # stand for columns in which the system changes from item to item, so that a tally of them means nothing.
    ranking: Row | UnsetType = UNSET
    not_ranked: str | UnsetType = UNSET
    mixes_systems: bool | UnsetType = UNSET

    # How it is worked out

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        raise NotImplementedError

    @classmethod
    def lead_of(cls, evidence: Evidence) -> Measure | None:
        """Just `lead`. A type may spare itself its other figures."""
        return cls.of(evidence).lead()

    @classmethod
    def spread(cls, question: Question, answers: pd.Series) -> list[Bin]:
        """How a survey's answers are distributed."""
        return []

    # Its figures, by name

    def agreement(self) -> Measure | None:
        """The coefficient by which questions are compared. Chance gives it 0, and full agreement 1."""
        return None

    def lead(self) -> Measure | None:
        """The coefficient that stands for a study of this question alone."""
        return self.agreement()

    def level(self) -> Measure | None:
        """The figure that stands beside `lead`."""
        return None

    def tiles(self) -> list[Measure]:
        """The figures at the top of a study of this question alone."""
        level, lead = self.level(), self.lead()
        return [*filter(None, [level, lead if lead != level else None])]

    def coefficients(self) -> list[Measure]:
        return []

    def by_option(self) -> list[Measure]:
        return []

    def measures(self) -> list[Measure]:
        return [*filter(None, [self.level()]), *self.coefficients()]

    def gist(self) -> str:
        """What the answers come to, in a few words."""
        return ""

    # What it says

    def verdict(self, who: str) -> str:
        """The headline. `who` is "Workers", or says that they are simulated."""
        raise NotImplementedError

    def waiting(self) -> list[str]:
        """What stands in place of the figures that wait for labels to be matched."""
        return [f"{self.unmatched} {self.how_to_match}"] if self.unmatched else []

    def findings(self) -> list[str]:
        """A sentence for each comparison between raters."""
        kinds = {rater["name"]: rater["kind"] for rater in self.raters}
        return [
            f"{pair['first']} and {pair['second']}, on {counted(n, self.unit)}: "
            f"{listed([f'{each.name} is {each.written}' for each in measures])}."
            for pair, n, measures in self.closeness_rows()
            if n and kinds[pair["first"]] in ("crowd", "truth")
        ]

    def for_methods(self) -> str:
        """Its part of the methods paragraph."""
        return ""

    def lines(self) -> list[tuple[str, str]]:
        """The terminal's rows, each a name and a figure."""
        return [(each.name, each.written) for each in [*self.measures(), *self.by_option()[:24]]]

    def tables(self) -> Iterator[Table]:
        """Its tables for LaTeX."""
        yield Table(
            "Agreement among workers, with 95% intervals.",
            ["Measure", "Items", "Value"],
            [
                [name, f"{figure['n']:,}", cell(figure, FORMS[form])]
                for name, figure, form in [*self.measures(), *self.by_option()]
            ],
        )
        yield Table(
            "How close the raters are, with 95% intervals.",
            ["Raters", "Items", *self.closeness_names()],
            [
                [
                    f"{pair['first']} and {pair['second']}",
                    f"{n:,}",
                    *(cell(figure, FORMS[form]) for _, figure, form in measures),
                ]
                for pair, n, measures in self.closeness_rows()
            ],
        )

    def closeness_names(self) -> list[str]:
        return [capitalised(name) for name, _ in self.CLOSENESS.values()]

    def closeness_rows(self) -> list[tuple[Row, int, list[Measure]]]:
        """Each two raters, the items that they share, and their figures."""
        return [
            (
                pair,
                max(pair[key]["n"] for key in self.CLOSENESS),
                [Measure(name, pair[key], form) for key, (name, form) in self.CLOSENESS.items()],
            )
            for pair in self.closeness
        ]

    def template(self) -> str:
        return f"report/questions/{self.figures}.html"

    def in_methods(self, *measures: Measure | None) -> str:
        """One sentence that gives these figures, and where their intervals come from."""
        said = listed([f"{each.name} was {each.written}" for each in measures if each])
        return f"{capitalised(said)}; {self.intervals()}."

    def intervals(self) -> str:
        return f"intervals come from a jackknife over {self.resampled_by}s"


def beyond_chance(who: str, measure: Measure) -> str:
    """A headline for a type that has no share of matching votes to give."""
    if measure.figure["value"] is None:
        return f"There is no agreement to report, as {measure.figure['reason']}."
    strength = conclusions.strength(measure.figure)
    said = f"show {strength} agreement" if strength else "do not clearly agree"
    return f"{who} {said} beyond chance: {measure.name} is {measure.written}."
