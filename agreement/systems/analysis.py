"""A ranking of systems, with what may explain it and how well judges give it."""

from collections.abc import Mapping

import msgspec

from agreement.systems.breakdown import breakdowns
from agreement.systems.effects import at_equal_length, length_and_position
from agreement.systems.explanations import Breakdown, Effect, Judge, Standing
from agreement.systems.judges import compare_judges
from agreement.systems.judgments import Judgments
from agreement.systems.ranking import rank
from agreement.systems.results import Ranking


class Analysis(Ranking, kw_only=True):
    """All that is reported on one question. `msgspec.convert(stored, Analysis)` reads it back from JSON."""

    length: Effect = msgspec.field(default_factory=Effect)
    position: Effect = msgspec.field(default_factory=Effect)
    at_equal_length: list[Standing] = []
    breakdowns: list[Breakdown] = []
    judges: list[Judge] = []
    # What the votes do not show, and a reader must be told.
    question: str = ""
    simulated_votes: int = 0
    weights: dict[str, float] = {}


def analyse(
    judgments: Judgments,
    judges: Mapping[str, Judgments] | None = None,
    *,
    question: str = "",
    simulated_votes: int = 0,
    weights: Mapping[str, float] | None = None,
) -> Analysis:
    """Rank the systems, test length and position, break the ranking down by each field, and weigh each judge.

    `weights` are the penalties that were set for errors in place of MQM's.
    """
    ranking = rank(judgments)
    length, position = length_and_position(judgments)
    return Analysis(
        **msgspec.structs.asdict(ranking),
        length=length,
        position=position,
        at_equal_length=at_equal_length(judgments, ranking, length),
        breakdowns=breakdowns(judgments),
        judges=compare_judges(judgments, ranking, judges or {}),
        question=question,
        simulated_votes=simulated_votes,
        weights=dict(weights or {}),
    )
