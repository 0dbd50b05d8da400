"""Rankings straight from a table. Each table may also have the columns `prompt` and `worker`."""

from collections.abc import Mapping

import pandas as pd

from agreement.systems.building import comparisons, orders, ratings
from agreement.systems.penalties import errors
from agreement.systems.ranking import rank
from agreement.systems.results import Ranking


def rank_ratings(frame: pd.DataFrame, lower_is_better: bool = False) -> Ranking:
    """Rank systems by their mean rating, from the columns `system` and `score`."""
    return rank(ratings(frame, lower_is_better))


def rank_comparisons(frame: pd.DataFrame) -> Ranking:
    """Rank systems by Bradley-Terry, from the columns `a`, `b` and `winner`."""
    return rank(comparisons(frame))


def rank_orders(frame: pd.DataFrame) -> Ranking:
    """Rank systems by Bradley-Terry, from the columns `system` and `rank`, or from lists in `order`."""
    return rank(orders(frame))


def rank_errors(frame: pd.DataFrame, weights: Mapping[str, float] | None = None) -> Ranking:
    """Rank systems by their MQM penalty, from the columns `prompt`, `system`, `severity` and `category`."""
    return rank(errors(frame, weights))
