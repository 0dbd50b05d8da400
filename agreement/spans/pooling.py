"""From the backing of each span to a figure for a whole study, with its interval.

An item counts as one average pair of its workers, however many it has.
"""

import numpy as np
import pandas as pd

from agreement.answers import runs, tally
from agreement.estimate import NO_OVERLAP, ONE_LABEL, Estimate, Statistic, coefficient, proportion, ratio
from agreement.spans.ranges import firsts, numbered, summed
from agreement.spans.scores import Backing, Scores
from agreement.spans.table import Spans

NO_TEXT = "the texts are not given"


def pooled(spans: Spans, backing: Backing, lacking: str) -> Estimate:
    """The share of tries that are hits. Where any other vote could back a thing, that is the F1."""
    return of_sums(spans, backing.vote, [backing.hits, backing.tries], ratio, lacking)


def by_label(spans: Spans, backing: Backing, names: np.ndarray, lacking: str) -> dict[str, Estimate]:
    order = np.argsort(backing.label, kind="stable")
    return {
        name: pooled(spans, backing.only(order[run]), lacking)
        for name, run in zip(names, runs(backing.label[order], len(names)), strict=True)
    }


def of_sums(
    spans: Spans, vote: np.ndarray, columns: list[np.ndarray], statistic: Statistic, lacking: str
) -> Estimate:
    """A statistic from 0 to 1 of the columns' sums, on the items where any is above 0."""
    item, weight = spans.answers.item[vote], _pair_weights(spans)
    parts = np.column_stack([summed(item, column, len(weight)) * weight for column in columns])
    used = parts.any(axis=1)
    if not used.any():
        return undefined(spans, lacking)
    return proportion(parts[used], spans.answers.thread[used], statistic)


def kappa(spans: Spans, backing: Backing, lacking: str) -> Estimate:
    """Fleiss' kappa of the labels of spans that are partners."""
    backing = backing.only(backing.tries > 0)
    if not len(backing.vote):
        return undefined(spans, lacking)
    item = spans.answers.item[backing.vote]
    weight = _pair_weights(spans)[item]
    misses = np.bincount(item, (backing.tries - backing.hits) * weight, len(spans.cast))
    return _beyond_chance(spans, item, backing.label, backing.tries * weight, misses, is_alpha=False)


def word_alpha(scores: Scores) -> Estimate:
    """Krippendorff's nominal alpha, with each word as a unit and the set of its labels as its value."""
    spans, cover, words = scores.spans, scores.word_cover, scores.text.counts()
    used = np.flatnonzero((spans.cast > 1) & (words > 0))
    if not len(used):
        return undefined(spans, NO_TEXT)
    piece, value, votes = _values(scores)
    item, size = np.zeros(len(cover.edges), int), np.diff(cover.edges, append=0)
    item[cover.piece] = cover.item
    marked = summed(piece, votes, len(item))
    # The ordered pairs of votes that differ, of which the first marks the word and the second may not.
    differing = votes * (2 * spans.cast[item[piece]] - marked[piece] - votes) * size[piece]
    item, amount = item[piece], votes * size[piece]
    misses = summed(item, differing, len(words)) / np.maximum(spans.cast - 1, 1)
    blank = words * spans.cast - summed(item, amount, len(words))
    kept = spans.cast[item] > 1
    # Value 0 is that of a word without a label.
    item, value = np.append(item[kept], used), np.append(value[kept] + 1, np.zeros_like(used))
    return _beyond_chance(spans, item, value, np.append(amount[kept], blank[used]), misses, is_alpha=True)


def undefined(spans: Spans, reason: str) -> Estimate:
    return Estimate(None, 0, reason if (spans.cast > 1).any() else NO_OVERLAP)


def _pair_weights(spans: Spans) -> np.ndarray:
    return 1 / np.maximum(spans.cast * (spans.cast - 1), 1)


def _values(scores: Scores) -> tuple[np.ndarray, ...]:
    """Each piece of text with each set of labels that it was given, and the votes for that."""
    cover = scores.word_cover
    piece = cover.piece[cover.cell]
    answer = numbered(piece, cover.vote)
    # A set goes by the sum of a random 64-bit number for each of its labels.
    keys = np.random.default_rng(0).integers(2**64, size=len(scores.spans.labels), dtype=np.uint64)
    one = firsts(answer)
    sets = np.zeros(len(one), np.uint64)
    np.add.at(sets, answer, keys[cover.label[cover.cell]])
    return tally(piece[one], pd.factorize(sets)[0])


def _beyond_chance(
    spans: Spans, item: np.ndarray, value: np.ndarray, amount: np.ndarray, misses: np.ndarray, is_alpha: bool
) -> Estimate:
    """1 less the ratio of the `misses` on each item to those that the amounts of each value lead one to expect."""
    items, item = np.unique(item, return_inverse=True)
    thread = spans.answers.thread[items]
    unit = pd.factorize(thread)[0] if thread.min() < thread.max() else np.arange(len(items))
    of_unit, value, amount = tally(unit[item], value, amount)
    totals = np.bincount(value, amount)
    # What the sum of the totals' squares loses with each unit, so that no table of units by values is held.
    lost = np.bincount(of_unit, amount * (2 * totals[value] - amount))

    def statistic(sums: np.ndarray) -> np.ndarray:
        missed, total, kept = sums.T
        expected = total**2 - (totals @ totals - (lost.sum() - kept))
        pairs = total - 1 if is_alpha else total
        return np.where(expected > 1e-12 * totals.sum() ** 2, 1 - pairs * missed / expected, np.nan)

    parts = np.column_stack([np.bincount(unit, misses[items]), np.bincount(of_unit, amount), lost])
    # The chance that two votes agree on the whole of an item.
    per_vote = totals.sum() / (spans.cast[items].sum() if is_alpha else len(items))
    chance = float((totals @ totals / totals.sum() ** 2) ** per_vote)
    return coefficient(parts, None, statistic, len(items), ONE_LABEL, chance)
