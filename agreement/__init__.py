"""Statistics of votes, on NumPy, SciPy and pandas alone.

>>> fleiss_kappa(frame)  # columns item, worker, label, and thread where items share one
Estimate(value=0.41, n=300, reason=None, low=0.35, high=0.47)
"""

from agreement.alternative import alt_test
from agreement.coefficients import (
    cohen_kappa,
    fleiss_kappa,
    gwet_ac1,
    krippendorff_alpha,
    label_agreement,
    observed_agreement,
)
from agreement.estimate import Estimate, share
from agreement.majority import majority, vote_splits
from agreement.pairwise import worker_pairs
from agreement.raters import compare, holm, paired_test, rank_correlation, score
from agreement.summary import summarise
from agreement.truth import infer
from agreement.votes import Votes

__all__ = [
    "Estimate",
    "Votes",
    "alt_test",
    "cohen_kappa",
    "compare",
    "fleiss_kappa",
    "gwet_ac1",
    "holm",
    "infer",
    "krippendorff_alpha",
    "label_agreement",
    "majority",
    "observed_agreement",
    "paired_test",
    "rank_correlation",
    "score",
    "share",
    "summarise",
    "vote_splits",
    "worker_pairs",
]
