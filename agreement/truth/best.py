"""The recommended method."""

import numpy as np

from agreement.truth.ballots import Ballots
from agreement.truth.dawid_skene import dawid_skene


def best(ballots: Ballots) -> np.ndarray:
    return (dawid_skene(ballots) + ballots.shares) / 2
