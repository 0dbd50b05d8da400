"""Agreement on "tick all that apply". Each `label` is a list of options, and an empty one is an answer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from agreement.answers import Answers, flattened, runs, tally
from agreement.coefficients import kappa_of_counts
from agreement.estimate import (
    NO_ITEM,
    NO_OVERLAP,
    ONE_LABEL,
    Estimate,
    coefficient,
    proportion,
    ratio,
    share,
)
from agreement.overlap import summed_similarity
from agreement.variance import paired_only


class SetAlpha(NamedTuple):
    masi: Estimate
    jaccard: Estimate


class OptionFigures(NamedTuple):
    """The share of votes that tick an option, and Fleiss' kappa of ticked against not."""

    share: Estimate
    kappa: Estimate


def set_alpha(given: Answers | pd.DataFrame, threads: pd.Series | None = None) -> SetAlpha:
    """Krippendorff's alpha, with the MASI distance and with Jaccard's."""
    answers = Answers.of(given, threads)
    item, labels, thread = paired_only(answers.item, answers.label, answers.thread)
    if not len(item):
        return SetAlpha(Estimate(None, 0, NO_OVERLAP), Estimate(None, 0, NO_OVERLAP))
    label, sets = _distinct(labels)
    # What is left out in turn: each thread, or each item where all share one.
    unit = pd.factorize(thread)[0] if thread.min() < thread.max() else np.arange(len(thread))
    groupings = [item] if unit.max() + 1 == len(unit) else [item, unit[item]]
    with_all, within = summed_similarity(sets, label, groupings)
    cast, votes = np.bincount(item), np.bincount(unit[item])

    def alpha(with_all: np.ndarray, in_item: np.ndarray, in_unit: np.ndarray) -> Estimate:
        from_all = np.bincount(unit[item], len(item) - with_all[label])
        expected = from_all.sum()
        # Leaving a unit out takes away its votes' pairs in both orders, which counts those within it twice.
        lost = 2 * from_all - (votes**2 - in_unit)

        def statistic(sums: np.ndarray) -> np.ndarray:
            left = expected - (lost.sum() - sums[:, 2])
            return np.where(left > 1e-9 * max(expected, 1), 1 - (sums[:, 1] - 1) * sums[:, 0] / left, np.nan)

        parts = np.column_stack([np.bincount(unit, (cast**2 - in_item) / (cast - 1)), votes, lost])
        return coefficient(parts, None, statistic, len(cast), ONE_LABEL, float(1 - expected / len(item) ** 2))

    return SetAlpha(*map(alpha, with_all, within[0], within[-1]))


def exact_agreement(given: Answers | pd.DataFrame, threads: pd.Series | None = None) -> Estimate:
    """The chance that two votes on an item tick just the same options, averaged over items."""
    answers = Answers.of(given, threads)
    item, labels, thread = paired_only(answers.item, answers.label, answers.thread)
    if not len(item):
        return Estimate(None, 0, NO_OVERLAP)
    of_item, _, count = tally(item, _distinct(labels)[0])
    cast = np.bincount(item)
    return share(np.bincount(of_item, count * (count - 1)) / (cast * (cast - 1)), thread)


def option_figures(
    given: Answers | pd.DataFrame, threads: pd.Series | None = None, options: Sequence[str] | None = None
) -> dict[str, OptionFigures]:
    """The share and kappa of each of `options`, ticked or not, and then of any other that was ticked."""
    answers = Answers.of(given, threads)
    cast = answers.cast

    def figures(ticks: np.ndarray) -> OptionFigures:
        if not len(cast):
            return OptionFigures(Estimate(None, 0, NO_ITEM), Estimate(None, 0, NO_OVERLAP))
        # Stored column by column, which is far quicker to sum for two columns.
        return OptionFigures(
            proportion(np.array([ticks, cast], float).T, answers.thread, ratio),
            kappa_of_counts(np.array([ticks, cast - ticks]).T, answers.thread, gwet=False),
        )

    found = {name: figures(ticks) for name, ticks in _ticks_by_option(answers)}
    return {name: found.get(name) or figures(np.zeros_like(cast)) for name in options or ()} | found


def majority_sets(given: Answers | pd.DataFrame) -> pd.DataFrame:
    """By item: `label`, the options that more than half ticked; `tied`, those that just half did; and `votes`.

    `outcome` is "tie" where any option is tied, and otherwise "majority".
    """
    answers = Answers.of(given)
    item, option, names = _ticks(answers)
    item, option, ticks = tally(item, option)
    lead = 2 * ticks - answers.cast[item]

    def by_item(kept: np.ndarray) -> pd.Series:
        chosen = names[option[kept]].tolist()
        return pd.Series([chosen[run] for run in runs(item[kept], len(answers.items))], answers.items, object)

    tied = by_item(lead == 0)
    outcome = ["tie" if options else "majority" for options in tied]
    return pd.DataFrame({"label": by_item(lead > 0), "outcome": outcome, "votes": answers.cast, "tied": tied})


def as_set(label: Sequence[str]) -> frozenset[str]:
    """The options of a label. One text is refused, since it would pass for a set of letters."""
    if isinstance(label, str):
        raise TypeError("Each label must be a list of names, not one text.")
    return frozenset(label)


def _distinct(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each vote's position among the distinct sets, and those sets, the smallest first."""
    label, sets = pd.factorize(np.fromiter(map(as_set, labels), object, len(labels)))
    order = np.argsort([len(each) for each in sets], kind="stable")
    return np.argsort(order)[label], sets[order]


def _ticks(answers: Answers) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The item and option of each tick, and the options' names. An option listed twice is one tick."""
    vote, option, names = flattened(answers.label)
    vote, option, _ = tally(vote, option)
    return answers.item[vote], option, names


def _ticks_by_option(answers: Answers) -> Iterator[tuple[str, np.ndarray]]:
    """Each option with its ticks on each item, one at a time so that no table of both is held."""
    item, option, names = _ticks(answers)
    order = np.argsort(option)
    for name, run in zip(names, runs(option[order], len(names)), strict=True):
        yield name, np.bincount(item[order[run]], minlength=len(answers.items))
