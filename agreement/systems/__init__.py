"""Rankings of systems, with intervals that count prompts and workers as sampled."""

from agreement.systems.building import comparisons, orders, ratings
from agreement.systems.judgments import Judgments
from agreement.systems.notebook import rank_comparisons, rank_errors, rank_orders, rank_ratings
from agreement.systems.penalties import MQM_WEIGHTS, errors
from agreement.systems.power import Detectable, detectable_difference
from agreement.systems.ranking import rank
from agreement.systems.results import Ranking

__all__ = [
    "MQM_WEIGHTS",
    "Detectable",
    "Judgments",
    "Ranking",
    "comparisons",
    "detectable_difference",
    "errors",
    "orders",
    "rank",
    "rank_comparisons",
    "rank_errors",
    "rank_orders",
    "rank_ratings",
    "ratings",
]
