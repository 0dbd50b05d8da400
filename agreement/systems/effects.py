"""Whether the longer output, or the one shown first, does better than the systems' strengths explain."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from agreement.systems.explanations import Effect, Standing
from agreement.systems.fitting import Fit, fit
from agreement.systems.judgments import Judgments
from agreement.systems.power import ALPHA
from agreement.systems.results import Ranking

NO_LENGTHS = "the outputs' lengths are not on record"
NO_ORDER = "the order of showing is not on record"
ALONE = "each output was judged alone"
ALL_EMPTY = "every vote has an empty output or one of unknown length"
SAME_LENGTHS = "no prompt has outputs of different lengths"
TOO_FEW = "there are too few votes"


def length_and_position(judgments: Judgments) -> tuple[Effect, Effect]:
    """What twice the length does for an output, and what standing first does, each with all else held equal."""
    recorded = pd.DataFrame({"length": _doublings(judgments), "position": _sides(judgments)})
    covariates = recorded.fillna(0)
    covariates = covariates.loc[:, (covariates.abs() > 1e-9).any()]
    # Both effects mostly rest on the same rows, and then share one fit.
    models: dict[bytes, Fit] = {}

    def effect(name: str) -> Effect:
        if name not in covariates:
            return Effect(reason=_why_absent(judgments, recorded[name]))
        known = recorded[name].notna().to_numpy()
        usable = judgments if known.all() else replace(judgments, votes=judgments.votes[known])
        if (rows := known.tobytes()) not in models:
            models[rows] = fit(usable, covariates[known])
        return _effect(usable, models[rows], covariates[name][known], _votes(judgments) - _votes(usable))

    return effect("length"), effect("position")


def at_equal_length(judgments: Judgments, ranking: Ranking, length: Effect) -> list[Standing]:
    """The scores that the systems would have if all outputs to a prompt were as long, the best first.

    They rest on all the votes and on the ranking's own method, so nothing but length can move a system.
    """
    if length.value is None:
        return []
    doublings = _doublings(judgments).fillna(0)
    if judgments.is_paired:
        scores = fit(judgments, doublings.to_frame()).scores
    else:
        net = judgments.votes["score"] - length.value * doublings.to_numpy()
        scores = fit(replace(judgments, votes=judgments.votes.assign(score=net))).scores
    places = {system.name: place for place, system in enumerate(ranking.systems, 1)}
    scores = scores.reindex(list(places)).dropna()
    # Rounded, so that the noise of arithmetic moves no system past its equal.
    order = scores.sort_values(
        ascending=judgments.lower_is_better, kind="stable", key=lambda each: each.round(10)
    )
    # A system without a score, such as one that always won, keeps its place.
    return [
        Standing(name=str(name), score=float(score), rank=places[slot], plain_rank=places[str(name)])
        for slot, (name, score) in zip(scores.index, order.items(), strict=True)
    ]


def _length_columns(judgments: Judgments) -> list[str]:
    return ["a_length", "b_length"] if judgments.is_paired else ["length"]


def _doublings(judgments: Judgments) -> pd.Series:
    """For each row, how many times its output's length doubles the other's, or that of its prompt's outputs.

    An empty output has none: it loses for being no answer, which says nothing of length.
    """
    votes = judgments.votes.reset_index(drop=True)
    lengths = (
        votes.reindex(columns=_length_columns(judgments)).apply(pd.to_numeric, errors="coerce").astype(float)
    )
    logs = np.log2(lengths.where(np.isfinite(lengths) & (lengths > 0)))
    if judgments.is_paired:
        return logs["a_length"] - logs["b_length"]
    own = logs["length"]
    return own - (
        own.groupby(votes["prompt"], observed=True).transform("mean") if "prompt" in votes else own.mean()
    )


def _sides(judgments: Judgments) -> pd.Series:
    """For each row, 1 where `a` stood first and -1 where `b` did."""
    first = judgments.votes.reindex(columns=["a_first"])["a_first"]
    return 2 * first.astype(float).reset_index(drop=True) - 1


def _why_absent(judgments: Judgments, recorded: pd.Series) -> str:
    if recorded.name == "position":
        return NO_ORDER if judgments.is_paired else ALONE
    if judgments.votes.reindex(columns=_length_columns(judgments)).isna().all().any():
        return NO_LENGTHS
    return ALL_EMPTY if recorded.isna().all() else SAME_LENGTHS


def _effect(judgments: Judgments, model: Fit, covariate: pd.Series, left_out: int) -> Effect:
    name = str(covariate.name)
    found = model.effect(name)
    if found is None or not np.isfinite([found.low, found.high, found.p]).all():
        return Effect(reason=_why_unknown(judgments, model, name, covariate.to_numpy()))
    figures = [found.value, found.low, found.high]
    value, low, high = expit(figures).tolist() if judgments.is_paired else figures
    return Effect(value=value, low=low, high=high, p=found.p, found=found.p < ALPHA, left_out=left_out)


def _why_unknown(judgments: Judgments, model: Fit, name: str, covariate: np.ndarray) -> str:
    if not model.has_intervals or _votes(judgments) <= len(model.scores):
        return TOO_FEW
    if judgments.is_paired:
        favoured = (np.sign(covariate) * (2 * judgments.votes["won"].to_numpy(float) - 1))[covariate != 0]
        winners = {"length": ("longer", "shorter"), "position": ("first", "later")}[name]
        for winner, sign in zip(winners, (1, -1), strict=True):
            if len(favoured) and (favoured == sign).all():
                return f"the {winner} output won every vote, which leaves its size without a limit"
    return f"these votes cannot tell an output's {name} from its system"


def _votes(judgments: Judgments) -> int:
    return int(judgments.votes["vote"].nunique()) if "vote" in judgments.votes else len(judgments.votes)
