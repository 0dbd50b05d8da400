"""Dawid-Skene in which a worker's confusion matrix is shrunk towards the crowd's, at the worker's skill.

A worker with few votes is taken for an average one, a worker with more gets a skill of their own, and
only a worker with many gets mistakes of their own.
"""

import numpy as np

from agreement.truth.ballots import Ballots, converge, normalised, softmax

# How many votes' weight the prior has in a worker's skill, and in each row of their confusion matrix.
SKILL_PRIOR = 5
ROW_PRIOR = 10


def hierarchical(ballots: Ballots, row_prior: float = ROW_PRIOR) -> np.ndarray:
    if ballots.labels == 1:
        return ballots.shares
    # Both come from the votes' shares and stay fixed, which keeps the labels from drifting in meaning.
    crowd = normalised(ballots.tally(ballots.shares).sum(axis=0) + 1)
    label_shares = ballots.shares.mean(axis=0)

    def step(beliefs: np.ndarray) -> np.ndarray:
        tally = ballots.tally(beliefs)
        confusion = normalised(tally + row_prior * at_own_skill(crowd, label_shares, tally))
        return softmax(ballots.total(np.log(confusion)) + np.log(label_shares + beliefs.mean(axis=0)))

    return converge(step, ballots.shares)


def at_own_skill(crowd: np.ndarray, label_shares: np.ndarray, tally: np.ndarray) -> np.ndarray:
    """The crowd's matrix for each worker, with its diagonal scaled by their odds ratio of being right."""
    met = tally.sum(axis=2)
    usual = SKILL_PRIOR * np.diag(crowd) @ label_shares
    right, expected = np.einsum("wkk->w", tally) + usual, met @ np.diag(crowd) + usual
    total = met.sum(axis=1) + SKILL_PRIOR
    skill = right / (total - right) * (total - expected) / expected
    return normalised(crowd * np.where(np.eye(len(crowd), dtype=bool), skill[:, None, None], 1))
