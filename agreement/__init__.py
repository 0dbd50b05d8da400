"""Statistics of votes, on NumPy, SciPy and pandas alone.

>>> fleiss_kappa(frame)  # columns item, worker, label, and thread where items share one
Estimate(value=0.41, n=300, reason=None, low=0.35, high=0.47)
"""

from agreement.alternative import alt_test
from agreement.closeness import compare_numbers, compare_rankings, compare_sets
from agreement.coefficients import (
    cohen_kappa,
    fleiss_kappa,
    gwet_ac1,
    krippendorff_alpha,
    label_agreement,
    observed_agreement,
)
from agreement.estimate import Estimate, share
from agreement.intraclass import icc, icc_two_way
from agreement.majority import majority, vote_splits
from agreement.numbers import interval_alpha, item_means, mean, ordinal_alpha
from agreement.pairwise import worker_pairs
from agreement.rankings import concordance, consensus_orders, mean_ranks
from agreement.raters import compare, holm, paired_test, rank_correlation, score
from agreement.sets import exact_agreement, majority_sets, option_figures, set_alpha
from agreement.spans import compare_spans, merge_spans, span_agreement, span_f1
from agreement.summary import (
    summarise,
    summarise_numbers,
    summarise_rankings,
    summarise_sets,
    summarise_spans,
)
from agreement.systems import rank_comparisons, rank_errors, rank_orders, rank_ratings
from agreement.truth import infer
from agreement.votes import Votes

__all__ = [
    "Estimate",
    "Votes",
    "alt_test",
    "cohen_kappa",
    "compare",
    "compare_numbers",
    "compare_rankings",
    "compare_sets",
    "compare_spans",
    "concordance",
    "consensus_orders",
    "exact_agreement",
    "fleiss_kappa",
    "gwet_ac1",
    "holm",
    "icc",
    "icc_two_way",
    "infer",
    "interval_alpha",
    "item_means",
    "krippendorff_alpha",
    "label_agreement",
    "majority",
    "majority_sets",
    "mean",
    "mean_ranks",
    "merge_spans",
    "observed_agreement",
    "option_figures",
    "ordinal_alpha",
    "paired_test",
    "rank_comparisons",
    "rank_correlation",
    "rank_errors",
    "rank_orders",
    "rank_ratings",
    "score",
    "set_alpha",
    "share",
    "span_agreement",
    "span_f1",
    "summarise",
    "summarise_numbers",
    "summarise_rankings",
    "summarise_sets",
    "summarise_spans",
    "vote_splits",
    "worker_pairs",
]
