"""Dawid and Skene (1979): a confusion matrix for each worker, by expectation-maximisation."""

import numpy as np

from agreement.truth.ballots import Ballots, converge, normalised, softmax

# Votes added to each cell, so that a label that a worker never gave does not count as impossible.
SMOOTHING = 0.1


def dawid_skene(ballots: Ballots) -> np.ndarray:
    # Nothing can contradict a lone vote, and left free such items would drift to the commonest label.
    lone = ballots.counts.sum(axis=1) == 1

    def step(beliefs: np.ndarray) -> np.ndarray:
        confusion = normalised(ballots.tally(beliefs) + SMOOTHING)
        beliefs = softmax(ballots.total(np.log(confusion)) + np.log(beliefs.sum(axis=0) + SMOOTHING))
        beliefs[lone] = ballots.shares[lone]
        return beliefs

    return converge(step, ballots.shares)
