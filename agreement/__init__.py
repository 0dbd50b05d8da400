"""Statistics of votes, on NumPy, SciPy and pandas alone.

>>> votes = Votes.of(frame)  # columns item, worker and label
>>> fleiss_kappa(votes).value
"""

from agreement.estimate import Estimate
from agreement.kappa import cohen_kappa, cohen_pairs, fleiss_kappa, observed_agreement
from agreement.majority import majority, vote_splits
from agreement.votes import Votes

__all__ = [
    "Estimate",
    "Votes",
    "cohen_kappa",
    "cohen_pairs",
    "fleiss_kappa",
    "majority",
    "observed_agreement",
    "vote_splits",
]
