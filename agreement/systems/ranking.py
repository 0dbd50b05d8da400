"""From judgments to a ranking: scores, intervals, the pairs that differ, and ranges of ranks."""

from collections import Counter

import numpy as np
import pandas as pd

from agreement.systems.differences import differences, few_workers, optional, untestable
from agreement.systems.fitting import Fit, fit
from agreement.systems.judgments import Judgments
from agreement.systems.means import mean_ratings
from agreement.systems.results import Ranking, System
from agreement.systems.separation import Separation

# What luck with workers must do to a penalty to be mentioned, as a share of the range of all systems'.
NOTABLE = 0.1


def rank(judgments: Judgments, covariates: pd.DataFrame | None = None) -> Ranking:
    """Rank the systems, the best first. With `covariates`, their scores are net of those."""
    found = fit(judgments, covariates)
    coded, scores = found.coded, found.scores.to_numpy()
    separation = Separation.of(found) if judgments.is_paired and not found.scored.all() else None
    if separation:
        order = separation.order()
    else:
        badness = scores if judgments.lower_is_better else -scores
        order = np.argsort((badness / (np.abs(scores).max() or 1)).round(10), kind="stable")
    pairs = differences(found, order, separation) if len(order) > 1 else []
    better = Counter(pair.second for pair in pairs if pair.differ)
    worse = Counter(pair.first for pair in pairs if pair.differ)
    score, low, high = (optional(values) for values in (scores, *found.score_intervals()))
    votes = coded.by_system(coded.vote)
    prompts = coded.by_system(coded.units["prompts"]) if "prompts" in coded.units else 0 * votes

    def reason(system: int) -> str | None:
        if separation and score[system] is None:
            return separation.reason(system)
        return untestable(found) if low[system] is None else None

    systems = [
        System(
            name=coded.names[system],
            score=score[system],
            low=low[system],
            high=high[system],
            rank_low=1 + better[coded.names[system]],
            rank_high=len(order) - worse[coded.names[system]],
            votes=int(votes[system]),
            prompts=int(prompts[system]),
            reason=reason(system),
        )
        for system in order
    ]
    notes = [*judgments.notes, *(separation.notes() if separation else []), *found.linear.notes]
    return Ranking(
        kind=judgments.kind,
        method=found.linear.method,
        lower_is_better=judgments.lower_is_better,
        systems=systems,
        comparisons=pairs,
        votes=int(coded.vote.max()) + 1,
        prompts=coded.count("prompts"),
        workers=coded.count("workers"),
        sampled=list(found.sampled),
        notes=[*notes, *_harshness(found), *_unsampled(found), *few_workers(found, pairs)],
    )


def _harshness(found: Fit) -> list[str]:
    """A sentence, where a system owes its place among penalties to the workers that it happened to get."""
    coded, plain = found.coded, found.scores
    if found.linear.method != "penalty" or found.covariates or coded.count("workers") < 2:
        return []
    fair = pd.Series(mean_ratings(coded, np.empty((len(coded.outcome), 0))).values, plain.index)
    before, after = (each.round(10).rank(method="min") for each in (plain, fair))
    luck = (plain - plain.mean() - fair + fair.mean()).abs().where(before != after, 0)
    if not luck.max() > NOTABLE * (plain.max() - plain.min()):
        return []
    most = luck.idxmax()
    return [
        "The systems did not all get the same workers, and MQM's plain means do not allow for harsh ones. "
        f"With an average worker on every prompt, {most} would move from place {before[most]:.0f} to {after[most]:.0f}."
    ]


def _unsampled(found: Fit) -> list[str]:
    """Sentences on what the intervals could not count as sampled."""
    notes = []
    for unit in ("prompt", "worker"):
        if f"{unit}s" in found.sampled:
            continue
        if found.coded.count(f"{unit}s"):
            notes.append(f"Each system had only one {unit}, so the intervals say nothing of other {unit}s.")
        else:
            notes.append(f"The votes name no {unit}s, so the intervals cannot allow for how {unit}s differ.")
    return notes
