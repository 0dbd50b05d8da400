"""When an item has votes enough."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from agreement.truth.ballots import Ballots, converge, normalised, softmax
from agreement.truth.hierarchical import ROW_PRIOR, at_own_skill
from agreement.votes import Votes

# Every item gets these, whatever they say.
FIRST_VOTES = 2
SETTLED_AT = 0.65
STEPS = 10


def doubtful(votes: Votes, by_majority: bool = False, discard: str | None = None) -> pd.Series:
    """By item, whether another vote is worth its price.

    With `by_majority`, an item also stays in doubt until its likeliest label leads the count.
    """
    counts = votes.counts
    settled = np.ones(len(votes.items), bool)
    if len(votes.labels) > 1:
        beliefs = _cross_validated(votes)
        settled = beliefs.max(axis=1) >= SETTLED_AT
        if by_majority:
            agreeing = np.take_along_axis(counts, beliefs.argmax(axis=1)[:, None], axis=1)
            settled &= (counts >= agreeing).sum(axis=1) == 1
    if discard in votes.labels:
        settled |= counts[:, votes.labels.get_loc(discard)] > 0
    return pd.Series(~settled | (counts.sum(axis=1) < FIRST_VOTES), votes.items)


def unconditional(frame: pd.DataFrame) -> np.ndarray:
    """Which votes, given in the order cast, were asked for whatever the others said.

    Later votes go to disputed items, and disputes end on agreement, so counting them distorts agreement.
    """
    return frame.groupby("item", sort=False).cumcount().to_numpy() < FIRST_VOTES


def replay(frame: pd.DataFrame, most: int) -> np.ndarray:
    """Which votes a study that stops early would have asked for, were they to come in this order."""
    turn = frame.groupby("item", sort=False).cumcount().to_numpy()
    votes = Votes.of(frame)
    if len(votes) != len(frame):
        raise ValueError("A replay needs a label in every row, and one row for each worker and item.")
    available = np.minimum(votes.counts.sum(axis=1), most)
    granted = np.minimum(available, FIRST_VOTES)
    while True:
        asked = turn < granted[votes.item]
        more = doubtful(Votes.of(frame[asked])).to_numpy() & (granted < available)
        if not more.any():
            return asked
        granted += more


def _cross_validated(votes: Votes) -> np.ndarray:
    """The hierarchical model, with a worker's record taken from their other items.

    With two votes an item, a vote would otherwise vouch for itself, and end the asking too soon.
    """
    ballots = Ballots(votes)
    by_item = csr_array((np.ones(len(votes)), (votes.item, np.arange(len(votes)))))
    crowd = normalised(ballots.tally(ballots.shares).sum(axis=0) + 1 + np.eye(ballots.labels))
    label_shares = normalised(ballots.shares.sum(axis=0) + 1)

    def step(beliefs: np.ndarray) -> np.ndarray:
        tally, own = ballots.tally(beliefs), beliefs[votes.item]
        tally = tally + ROW_PRIOR * at_own_skill(crowd, label_shares, tally)
        likelihood = (tally[votes.worker, :, votes.label] - own) / (tally.sum(axis=2)[votes.worker] - own)
        return softmax(by_item @ np.log(likelihood) + np.log(label_shares))

    return converge(step, ballots.shares, STEPS)
