"""Majority labels. A tie stays a tie."""

import numpy as np
import pandas as pd

from agreement.votes import Votes


def majority(votes: Votes, discard: str | None = None) -> pd.DataFrame:
    """By item: `label`, `outcome`, `votes`, and `agreeing`, the votes for the commonest label.

    The outcome is "majority", "tie", or "discarded" where anyone chose `discard`. Only the first has a label.
    """
    counts = votes.counts
    agreeing = counts.max(axis=1, initial=0)
    outcome = np.where((counts == agreeing[:, None]).sum(axis=1) > 1, "tie", "majority").astype(object)
    if discard in votes.labels:
        outcome[counts[:, votes.labels.get_loc(discard)] > 0] = "discarded"
    winner = votes.labels.to_numpy(object)[counts.argmax(axis=1)] if len(votes) else []
    return pd.DataFrame(
        {
            "label": pd.Series(winner, votes.items, object).where(outcome == "majority"),
            "outcome": outcome,
            "votes": counts.sum(axis=1),
            "agreeing": agreeing,
        },
        index=votes.items,
    )


def vote_splits(votes: Votes, of: int) -> dict[int, int]:
    """Among items with exactly `of` votes, on how many the top label had `of`, `of` - 1, ... of them."""
    complete = votes.counts[votes.counts.sum(axis=1) == of]
    tally = np.bincount(complete.max(axis=1, initial=0), minlength=of + 1)
    return {agreeing: int(tally[agreeing]) for agreeing in range(of, 0, -1)}
