from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A statistic and the number of items behind it. Where it is undefined, `reason` says why."""

    value: float | None
    n: int
    reason: str | None = None
