"""How well a language model or an automatic metric gives the people's ranking of systems."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from agreement.estimate import Estimate, Z
from agreement.systems.explanations import Judge
from agreement.systems.fitting import fit
from agreement.systems.judgments import Judgments
from agreement.systems.results import Ranking
from agreement.systems.separation import Separation

DRAWS = 2000
# Further apart than any two Bradley-Terry scores of one group.
TIER = 1000.0
# The draws have twice the scores' variance. A perfect judge's τ falls with its root, and so had already fallen
# so many times as far as the draws take it.
MOST_PULL = 1 / (2**0.5 - 1)


class Merits(NamedTuple):
    """Scores by system, the higher the better, and by prompt how far each would fall without that prompt."""

    scores: pd.Series
    influence: pd.DataFrame

    @classmethod
    def of(cls, judgments: Judgments) -> Self:
        model = fit(judgments)
        scores, influence = model.scores, model.prompt_influence()
        if judgments.is_paired and scores.isna().any():
            # A system that always wins has no score, but it has a place. One that never met the rest has neither.
            apart = Separation.of(model)
            tiers = apart.above.sum(axis=1) - apart.above.sum(axis=0)
            places = pd.Series(TIER * tiers + model.linear.values[: len(scores)], scores.index)
            scores = places[apart.islands == np.bincount(apart.islands).argmax()]
        sign = -1 if judgments.lower_is_better else 1
        return cls(sign * scores.dropna(), sign * influence.set_axis(influence.index.astype(str)))


def compare_judges(people: Judgments, ranking: Ranking, judges: Mapping[str, Judgments]) -> list[Judge]:
    """Each judge against the people, the closest first. `ranking` is the people's."""
    whole = Merits.of(people) if judges else None
    found = []
    for name, judge in judges.items():
        ours, theirs = _on_shared_prompts(people, judge)
        if theirs.votes.empty:
            reason = "it has no verdicts" if judge.votes.empty else "it judged none of their prompts"
            found.append(_undefined(name, judge, 0, 0, reason))
        else:
            merits = whole if whole and ours is people else Merits.of(ours)
            found.append(_judge(name, theirs, merits, ranking))
    return sorted(found, key=lambda judge: 2 if judge.kendall.value is None else -judge.kendall.value)


def _on_shared_prompts(people: Judgments, judge: Judgments) -> tuple[Judgments, Judgments]:
    """Both on the prompts that both judged, so that other prompts are not taken for another opinion."""
    if "prompt" not in people.votes or "prompt" not in judge.votes:
        return people, judge
    ours, theirs = (each.votes["prompt"].astype(str) for each in (people, judge))

    def within(judgments: Judgments, rows: pd.Series) -> Judgments:
        return judgments if rows.all() else replace(judgments, votes=judgments.votes[rows])

    return within(people, ours.isin(theirs.unique())), within(judge, theirs.isin(ours.unique()))


def _judge(name: str, judge: Judgments, ours: Merits, ranking: Ranking) -> Judge:
    theirs = Merits.of(judge)
    systems = ours.scores.index.intersection(theirs.scores.index)
    prompts = len(ours.influence) if len(theirs.influence) else 0
    if len(systems) < 2:
        return _undefined(name, judge, len(systems), prompts, "they have fewer than two systems in common")
    x, y = (_rounded(each.scores[systems].to_numpy()) for each in (ours, theirs))
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        reason = f"{'it gives' if np.ptp(y) == 0 else 'people give'} every system the same score"
        return _undefined(name, judge, len(systems), prompts, reason)
    draws = _redrawn(ours, theirs, systems)
    spreads = [None] * 3 if draws is None else _closeness(x + draws[0], y + draws[1])
    kendall, spearman, same_order = (
        _estimate(float(value[0]), spread, len(systems), least)
        for value, spread, least in zip(_closeness(x[None], y[None]), spreads, (-1, -1, 0), strict=True)
    )
    merit = dict(zip(systems, y, strict=True))
    leads = [
        merit[pair.first] - merit[pair.second]
        for pair in ranking.comparisons
        if pair.differ and pair.first in merit and pair.second in merit
    ]
    notes = _coverage(len(systems), prompts, ranking)
    if judge.lower_is_better:
        notes.append("Its lowest score is taken as its best.")
    elif not judge.is_paired and (tau := kendall.value or 0) < 0:
        notes.append(
            f"If its lower scores are the better ones, then τ is {-tau:.2f} "
            f"and it puts {systems[y.argmin()]} first."
        )
    return Judge(
        name=name,
        systems=len(systems),
        prompts=prompts,
        kendall=kendall,
        spearman=spearman,
        same_order=same_order,
        told_apart=len(leads),
        alike=sum(bool(lead > 0) for lead in leads),
        reversed=sum(bool(lead < 0) for lead in leads),
        top=list(systems[y == y.max()]),
        lower_is_better=judge.lower_is_better,
        note=" ".join(notes),
    )


def _undefined(name: str, judge: Judgments, systems: int, prompts: int, reason: str) -> Judge:
    nothing = Estimate(None, systems, reason)
    return Judge(
        name=name,
        systems=systems,
        prompts=prompts,
        kendall=nothing,
        spearman=nothing,
        same_order=nothing,
        lower_is_better=judge.lower_is_better,
    )


def _coverage(systems: int, prompts: int, ranking: Ranking) -> list[str]:
    parts = [
        f"{shared:,} of the {whole:,} {noun}"
        for shared, whole, noun in (
            (systems, len(ranking.systems), "systems"),
            (prompts, ranking.prompts, "prompts"),
        )
        if 0 < shared < whole
    ]
    return [f"Compared on {' and '.join(parts)}."] if parts else []


def _rounded(scores: np.ndarray) -> np.ndarray:
    """Without the noise of arithmetic, which would break ties."""
    size = np.abs(scores).max() or 1
    return (scores / size).round(10) * size


def _redrawn(ours: Merits, theirs: Merits, systems: pd.Index) -> list[np.ndarray] | None:
    """How both sets of scores would move together with other prompts: draws from their jackknife covariance."""
    both = pd.concat([each.influence[systems] for each in (ours, theirs)], axis=1, join="inner")
    # Systems without a score cannot be redrawn, so with many of them an interval would be far too short.
    if len(both) < 3 or both.isna().to_numpy().mean() > 0.2:
        return None
    random, degrees = np.random.default_rng(0), len(both) - 1
    root = np.linalg.qr((both - both.mean()).fillna(0).to_numpy(), mode="r")
    moves = random.standard_normal((DRAWS, len(root))) @ root * np.sqrt(degrees / len(both))
    # With few prompts their spread is itself uncertain.
    return np.hsplit(moves * stdtrit(degrees, 0.975) / Z, 2)


def _closeness(x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """For each row of two tables of scores: Kendall's tau-b, Spearman's rho, and the share of pairs alike."""
    size = x.shape[1]
    net, untied_x, untied_y, same = np.zeros((4, len(x)))
    for system in range(size - 1):
        ours, theirs = (np.sign(each[:, system + 1 :] - each[:, [system]]) for each in (x, y))
        net += (ours * theirs).sum(axis=1)
        untied_x += np.count_nonzero(ours, axis=1)
        untied_y += np.count_nonzero(theirs, axis=1)
        same += (ours == theirs).sum(axis=1)
    a, b = (pd.DataFrame(each).rank(axis=1).to_numpy() - (size + 1) / 2 for each in (x, y))
    spearman = (a * b).sum(axis=1) / np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
    return [net / np.sqrt(untied_x * untied_y), spearman, same / (size * (size - 1) / 2)]


def _estimate(value: float, draws: np.ndarray | None, systems: int, least: float) -> Estimate:
    """A figure with the draws' spread on each side, and more room on the side away from chance.

    Noise in the scores pulls a correlation towards chance, so the draws' own percentiles would lie too low.
    """
    if draws is None:
        return Estimate(value, systems)
    low, high = np.quantile(draws, [0.025, 0.975], method="nearest")
    middle = draws.mean()
    reach, pull = max(middle - low, high - middle), MOST_PULL * (value - middle)
    if low < high:
        # With few systems a figure moves in large steps, and an end must not stop short of the next.
        reach += np.diff(np.unique(draws.round(9))).min(initial=1 - least)
    low, high = value - reach + min(pull, 0), value + reach + max(pull, 0)
    return Estimate(value, systems, None, float(max(low, least)), float(min(high, 1)))
