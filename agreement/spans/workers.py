"""How each vote, and each worker, compares with the others on spans."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from agreement.spans.ranges import summed
from agreement.spans.scores import Backing, Scores
from agreement.workers import RARELY

FEWEST_ITEMS = 10
# Backing that only a vote with a partner can give. It is a share of the tries, and no F1.
AMONG_PARTNERS = ("labels", "follow_ups")


def vote_figures(scores: Scores, kinds: list[str]) -> pd.DataFrame:
    """For each vote: its `item` and `worker`, its `agreement` with the others, and whether it `is_empty`.

    `kinds` name backings of `Scores`. The agreement is the mean of those that have anything to compare.
    """
    spans, size = scores.spans, len(scores.others)
    shares, has = pd.DataFrame(index=range(size)), np.zeros(size, bool)
    for kind in kinds:
        backing: Backing = getattr(scores, kind)
        hits, tries = (summed(backing.vote, column, size) for column in (backing.hits, backing.tries))
        if kind not in AMONG_PARTNERS:
            has[backing.vote] = True
            theirs = np.bincount(spans.answers.item, tries)[spans.answers.item] - tries
            tries = (tries + theirs / np.maximum(scores.others, 1)) / 2
        shares[kind] = hits / np.where(tries > 0, tries, np.nan)
    return pd.DataFrame(
        {
            "item": spans.answers.items[spans.answers.item],
            "worker": spans.workers[spans.answers.worker],
            "agreement": shares.mean(axis=1),
            "is_empty": ~has,
        }
    )


def discord(scores: Scores, kinds: list[str]) -> pd.Series:
    """By item, the share of an average vote that another does not back.

    Each vote is taken to have one more thing that all agree on, so that one stray span is no great dispute.
    """
    spans = scores.spans
    misses, tries = np.zeros(len(spans.cast)), np.maximum(spans.cast * (spans.cast - 1.0), 1)
    for kind in kinds:
        backing: Backing = getattr(scores, kind)
        item = spans.answers.item[backing.vote]
        misses += summed(item, backing.tries - backing.hits, len(tries))
        tries += summed(item, backing.tries, len(tries))
    return pd.Series(misses / tries, spans.answers.items)


def span_profiles(votes: pd.DataFrame) -> pd.DataFrame:
    """By worker, from `vote_figures`: their mean `agreement` on `n` items, and whether that is `far_below` most.

    Of their `shared` votes, on items that others did too, `empty` is the share with nothing in them, and
    `others_empty` is that of the others there.
    """
    by_item = votes.groupby("item")["is_empty"]
    others = by_item.transform("size") - 1
    votes = votes.assign(others_empty=(by_item.transform("sum") - votes["is_empty"]) / others)[others > 0]
    table = votes.groupby("worker").agg(
        n=("agreement", "count"),
        agreement=("agreement", "mean"),
        spread=("agreement", "std"),
        shared=("is_empty", "size"),
        empty=("is_empty", "mean"),
        others_empty=("others_empty", "mean"),
    )
    typical = table["agreement"].median()
    error = np.maximum(table["spread"], table["spread"].median()) / np.sqrt(table["n"])
    is_clear = (ndtr((table["agreement"] - typical) / error) < RARELY) & (table["n"] >= FEWEST_ITEMS)
    return table.assign(far_below=is_clear & (table["agreement"] < typical / 2))
