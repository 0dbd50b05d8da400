"""The axis of an interval plot, whose places are in percent so that it fits any width."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

MOST_TICKS = 6


class Whisker(NamedTuple):
    """Where a dot and the ends of its interval stand."""

    low: str
    dot: str
    high: str


class Axis(NamedTuple):
    start: float
    end: float
    # The value that means no difference, if there is one.
    origin: float | None = None

    @classmethod
    def around(cls, values: Iterable[float | None], origin: float | None = None) -> Self:
        """One that holds these values and the origin, with a little room on each side."""
        known = [value for value in [*values, origin] if value is not None] or [0]
        room = (max(known) - min(known)) / 25
        if room <= 1e-12 * max(map(abs, known)):
            room = abs(known[0]) / 10 or 1
        return cls(min(known) - room, max(known) + room, origin)

    def place(self, value: float) -> str:
        return f"{100 * min(max((value - self.start) / (self.end - self.start), 0), 1):.2f}%"

    def whisker(self, value: float | None, low: float | None, high: float | None) -> Whisker | None:
        if value is None:
            return None
        return Whisker(*(self.place(value if each is None else each) for each in (low, value, high)))

    @property
    def origin_place(self) -> str:
        return "" if self.origin is None else self.place(self.origin)

    def ticks(self, form: str = "") -> list[tuple[str, str]]:
        """Round values along it, each as its place and its label. `form` is "%" for shares."""
        least = (self.end - self.start) / MOST_TICKS
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times > least)
        decimals = max(-math.floor(math.log10(step) + 1e-9) - (2 if form else 0), 0)
        values = (n * step for n in range(math.ceil(self.start / step), math.floor(self.end / step) + 1))
        return [
            (self.place(value), f"{value:z,.{decimals}{form or 'f'}}".replace("-", "−")) for value in values
        ]
