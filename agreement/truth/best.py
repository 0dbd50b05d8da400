"""The recommended method: the mean of the hierarchical model's probabilities and the votes' shares.

The model takes an item's votes for independent, and so is too sure where workers err together. The shares
ignore who voted. In their mean, a majority falls only to a model whose margin is the wider of the two.
"""

import numpy as np

from agreement.truth.ballots import Ballots
from agreement.truth.hierarchical import hierarchical


def best(ballots: Ballots) -> np.ndarray:
    return (hierarchical(ballots) + ballots.shares) / 2
