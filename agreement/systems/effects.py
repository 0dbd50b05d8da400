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


def length_effect(judgments: Judgments) -> Effect:
    """What twice the length does for an output, with its system, its prompt and its position held equal."""
    if not _has_lengths(judgments):
        return Effect(reason=NO_LENGTHS)
    doublings = _doublings(judgments)
    known = doublings.notna()
    if not known.any():
        return Effect(reason=ALL_EMPTY)
    if not (doublings.abs() > 1e-9).any():
        return Effect(reason=SAME_LENGTHS)
    # An empty output loses for being no answer, which says nothing of length.
    usable = replace(judgments, votes=judgments.votes[known.to_numpy()])
    return _effect(usable, "length", _covariates(judgments)[known], _votes(judgments) - _votes(usable))


def position_effect(judgments: Judgments) -> Effect:
    """What standing first does for an output, with its system and its length held equal."""
    if not judgments.is_paired:
        return Effect(reason=ALONE)
    if "position" not in (covariates := _covariates(judgments)):
        return Effect(reason=NO_ORDER)
    known = covariates["position"] != 0
    usable = replace(judgments, votes=judgments.votes[known.to_numpy()])
    return _effect(usable, "position", covariates[known], _votes(judgments) - _votes(usable))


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


def _has_lengths(judgments: Judgments) -> bool:
    return bool(judgments.votes.reindex(columns=_length_columns(judgments)).notna().any().all())


def _doublings(judgments: Judgments) -> pd.Series:
    """For each row, how many times its output's length doubles the other's, or that of its prompt's outputs."""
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


def _covariates(judgments: Judgments) -> pd.DataFrame:
    """Those of length and position that are on record, with 0 in a row that lacks one."""
    columns = {"length": _doublings(judgments).fillna(0)}
    if judgments.is_paired and "a_first" in judgments.votes:
        columns["position"] = (
            (2 * judgments.votes["a_first"].astype(float) - 1).fillna(0).reset_index(drop=True)
        )
    frame = pd.DataFrame(columns)
    return frame.loc[:, (frame != 0).any()]


def _effect(judgments: Judgments, name: str, covariates: pd.DataFrame, left_out: int) -> Effect:
    model = fit(judgments, covariates)
    found = model.effect(name)
    if found is None or not np.isfinite([found.low, found.high, found.p]).all():
        return Effect(reason=_why_unknown(judgments, model, name, covariates[name].to_numpy()))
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
