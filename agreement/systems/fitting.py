"""Fit the model that suits some judgments, with covariates if wanted, and give its intervals."""

from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
import pandas as pd

from agreement.systems.bradley_terry import bradley_terry
from agreement.systems.clusters import Clustering, clusterings, influence, sampled_units
from agreement.systems.coding import Coded, Linear
from agreement.systems.judgments import Judgments
from agreement.systems.means import mean_penalties, mean_ratings
from agreement.systems.uncertainty import Family, Uncertainty, uncertainty

MODELS = {
    "ratings": mean_ratings,
    "errors": mean_penalties,
    "comparisons": bradley_terry,
    "rankings": bradley_terry,
}
# The lowest or highest rating is taken for an end of the scale once so many votes have it.
AT_AN_END = 5
ENTANGLED = "The votes cannot tell the systems from the other things that were allowed for."


class Effect(msgspec.Struct):
    """What one unit of a covariate adds to a score, with its 95% interval."""

    value: float
    low: float
    high: float
    p: float


@dataclass(frozen=True)
class Fit:
    """A fitted model. Its variances are worked out only when they are asked for."""

    coded: Coded
    linear: Linear
    covariates: list[str]

    @cached_property
    def scored(self) -> np.ndarray:
        """Which systems have a score. Groups have no scale in common, so only the largest has one."""
        groups = self.linear.groups
        known = np.isfinite(self.linear.values[: len(groups)])
        if self.linear.method != "bradley_terry":
            return known
        a, b = groups[self.coded.systems].T
        sizes = np.bincount(groups)
        standing = sizes * (len(a) + 1) + np.bincount(a[a == b], minlength=len(sizes))
        largest = np.flatnonzero(standing == standing.max())
        return known & (groups == largest[0]) & (len(largest) == 1) & (sizes.max() > 1)

    @cached_property
    def scores(self) -> pd.Series:
        """By system, with NaN where there is none."""
        names = self.coded.names
        return pd.Series(np.where(self.scored, self.linear.values[: len(names)], np.nan), names)

    @cached_property
    def sampled(self) -> dict[str, np.ndarray]:
        return sampled_units(self.coded)

    @cached_property
    def clusterings(self) -> list[Clustering]:
        return clusterings(self.linear, self.sampled)

    @cached_property
    def has_intervals(self) -> bool:
        """Whether any system has two of what is sampled, without which nothing shows how votes vary."""
        return "votes" not in self.sampled or self.coded.varies(self.coded.vote)

    def uncertainty(self, family: Family) -> Uncertainty:
        linear, size = self.linear, len(self.coded.names)
        sizes = np.ones(len(linear.values))
        if linear.method == "penalty" and (average := linear.values[:size].mean()) > 0:
            # Penalties vary more where they are higher.
            sizes[:size] = np.maximum(linear.values[:size], 0) / average + 0.05
        return uncertainty(family, self.clusterings, linear.independent, sizes, linear.step)

    def score_intervals(self) -> np.ndarray:
        """The low and high ends of each system's 95% interval, or NaN."""
        ends = np.full((2, len(self.scored)), np.nan)
        if self.scored.any() and self.has_intervals:
            scores = self.scores.to_numpy()[self.scored]
            margin = self.uncertainty(Family(np.flatnonzero(self.scored))).margin()
            if self.linear.method == "penalty":
                ends[:, self.scored] = _skewed(scores, margin)
            elif self.linear.method == "bradley_terry":
                ends[:, self.scored] = scores - margin, scores + margin
            else:
                ends[:, self.scored] = _on_scale(scores, margin, self.coded.outcome)
        return ends

    def effect(self, covariate: str) -> Effect | None:
        """A covariate's effect, or None where the votes cannot tell it from the rest."""
        place = len(self.coded.names) + self.covariates.index(covariate)
        value = self.linear.values[[place]]
        if not np.isfinite(value[0]) or not self.has_intervals:
            return None
        alone = self.linear.only_effect(place)
        parts = clusterings(alone, self.sampled)
        spread = uncertainty(Family(np.array([0])), parts, alone.independent, np.ones(1), alone.step)
        margin = spread.margin()
        return Effect(*(float(x[0]) for x in (value, value - margin, value + margin, spread.p(value))))

    def prompt_influence(self) -> pd.DataFrame:
        """By prompt and system, about how far the score would fall without the prompt. No prompts, no rows."""
        names = self.coded.names
        if "prompts" not in self.coded.units:
            return pd.DataFrame(columns=names, dtype=float)
        table = influence(self.linear, self.coded.units["prompts"])[:, : len(names)]
        table[:, ~self.scored] = np.nan
        return pd.DataFrame(table, self.coded.prompt_names, names, copy=False)


def fit(judgments: Judgments, covariates: pd.DataFrame | None = None) -> Fit:
    """Fit systems' scores, net of any `covariates`, which have a row for each row of the votes.

    In a comparison, a covariate is what favours `a`. Those of ratings are compared within a prompt.
    """
    coded = Coded.of(judgments)
    if covariates is None:
        covariates = pd.DataFrame(index=judgments.votes.index)
    return Fit(coded, MODELS[judgments.kind](coded, covariates.to_numpy(float)), list(covariates))


def _skewed(scores: np.ndarray, margin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An interval on the log scale, as a few prompts often miss the rare grave errors.

    Near zero that would reach absurdly high, so it stops at two margins.
    """
    relative = margin / np.where(scores > 0, scores, np.inf)
    stretched = scores * np.expm1(np.minimum(relative, 10))
    return scores * np.exp(-relative), scores + np.clip(stretched, margin, 2 * margin)


def _on_scale(scores: np.ndarray, margin: np.ndarray, ratings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An interval that stops at the scale's ends. A system that only ever got one of them shows no end there."""

    def stop(end: float, endless: float) -> np.ndarray:
        is_end = np.count_nonzero(ratings == end) >= AT_AN_END
        return np.where(is_end & ~np.isclose(scores, end), end, endless)

    return (
        np.maximum(scores - margin, stop(ratings.min(), -np.inf)),
        np.minimum(scores + margin, stop(ratings.max(), np.inf)),
    )
