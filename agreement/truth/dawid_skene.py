"""Dawid and Skene (1979): a confusion matrix for each worker, by expectation-maximisation."""

import numpy as np

from agreement.truth.ballots import Ballots, converge, normalised, softmax

# Keeps a label that a worker never gave from counting as impossible.
FLOOR = 1e-10


def dawid_skene(ballots: Ballots) -> np.ndarray:
    def step(beliefs: np.ndarray) -> np.ndarray:
        confusion = normalised(ballots.tally(beliefs) + FLOOR)
        return softmax(ballots.total(np.log(confusion)) + np.log(beliefs.mean(axis=0) + FLOOR))

    return converge(step, ballots.shares)
