"""What may explain a ranking, or stand in for it. The fields are its JSON keys."""

import msgspec

from agreement.estimate import Estimate
from agreement.systems.results import Comparison, System


class Effect(msgspec.Struct, kw_only=True):
    """What length or position does for an output, with a 95% interval. `reason` says why it cannot be known.

    In comparisons and rankings, `value` is the share of wins between equal systems, for an output that is twice
    as long or that stands first. In ratings and errors, it is what twice the length adds to a score.
    """

    value: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    # Whether the interval leaves out no effect at all.
    found: bool = False
    reason: str | None = None
    # Votes that it does not rest on, as an output is empty or its length or place is not on record.
    left_out: int = 0


class Standing(msgspec.Struct, kw_only=True):
    """A system's score and place with length held equal, and its place without that."""

    name: str
    score: float
    rank: int
    plain_rank: int


class Group(msgspec.Struct, kw_only=True):
    """The ranking within one value of a field. `reason` says why there is none."""

    value: str
    votes: int
    prompts: int
    systems: list[System] = []
    # The pairs that differ, corrected for the number of pairs and of groups.
    differing: list[Comparison] = []
    reason: str | None = None


class Breakdown(msgspec.Struct, kw_only=True):
    field: str
    groups: list[Group] = []
    # How its values were put together, or why there are no groups.
    note: str = ""


class Judge(msgspec.Struct, kw_only=True):
    """How well a model or a metric gives the people's ranking, on the systems and prompts that both judged."""

    name: str
    systems: int
    prompts: int
    kendall: Estimate
    spearman: Estimate
    # The share of pairs of systems that both put in the same order, or that both leave level.
    same_order: Estimate
    # The pairs that people tell apart, and how many of those it orders as they do, and the other way round.
    told_apart: int = 0
    alike: int = 0
    reversed: int = 0
    # Its best system, or all that share its best score.
    top: list[str] = []
    # Whether its lowest score was taken as its best.
    lower_is_better: bool = False
    note: str = ""
