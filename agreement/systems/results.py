"""A ranking of systems. The fields are its JSON keys."""

import msgspec


class System(msgspec.Struct, kw_only=True):
    """A system's score with its 95% interval, and the ranks that it may have. `reason` says why one is missing."""

    name: str
    score: float | None
    low: float | None
    high: float | None
    # From 1, the best. They hold for all the systems at once.
    rank_low: int
    rank_high: int
    votes: int
    prompts: int
    reason: str | None = None


class Comparison(msgspec.Struct, kw_only=True):
    """Two systems, of which `first` stands higher. `difference` is its score less that of `second`."""

    first: str
    second: str
    difference: float | None
    low: float | None
    high: float | None
    p: float | None
    # Corrected for the number of pairs.
    p_corrected: float | None
    differ: bool
    # Where they are not yet apart: about how many more prompts would part them, if the difference held.
    more_prompts: int | None = None
    reason: str | None = None


class Ranking(msgspec.Struct, kw_only=True):
    """Systems, the best first, and each two of them."""

    kind: str
    # "mean", "adjusted_mean", "bradley_terry" or "penalty".
    method: str
    lower_is_better: bool
    systems: list[System]
    comparisons: list[Comparison]
    votes: int
    prompts: int
    workers: int
    # What the intervals count as sampled: "prompts", "workers", both, or else "votes".
    sampled: list[str]
    # Sentences that a reader of the scores must have, such as that a system always won.
    notes: list[str] = []
