"""How a ranking's names and figures are written, on pages and in text alike."""

import math
import re
from statistics import median

from agreement.systems.analysis import Analysis
from agreement.systems.results import System
from annotation.plurals import counted
from reports.render.numbers import UNDEFINED, listed

SCORE_NAMES = {
    "mean": "mean rating",
    "adjusted_mean": "adjusted mean rating",
    "bradley_terry": "Bradley–Terry score",
    "penalty": "mean penalty",
}
# Control characters, and those that would turn the rest of a line around.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
MOST_NAMED, MOST_DECIMALS = 3, 10


def printable(text: str) -> str:
    """A user's text on one line, without what a terminal or a page would obey."""
    return UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\N{REPLACEMENT CHARACTER}", text)


def some_of(names: list[str]) -> str:
    """Join as "a, b and c", or as "a, b and 7 others"."""
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1:,} others"]
    return listed(names)


def rank_range(system: System) -> str:
    """The ranks that a system may have, as "1" or "2–4"."""
    return f"{system.rank_low}" + (f"–{system.rank_high}" if system.rank_high != system.rank_low else "")


def basis(analysis: Analysis) -> str:
    """What a ranking rests on, as "900 votes by 12 workers on 50 prompts"."""
    workers = f" by {counted(analysis.workers, 'worker')}" if analysis.workers else ""
    prompts = f" on {counted(analysis.prompts, 'prompt')}" if analysis.prompts else ""
    return counted(analysis.votes, "vote") + workers + prompts


def score_name(analysis: Analysis) -> str:
    return SCORE_NAMES[analysis.method]


def direction(analysis: Analysis) -> str:
    return "lower is better" if analysis.lower_is_better else "higher is better"


class Scores:
    """Writes one ranking's scores, all with as many decimals as its intervals need."""

    def __init__(self, analysis: Analysis) -> None:
        widths = [
            each.high - each.low
            for each in analysis.systems
            if each.low is not None and each.high is not None
        ]
        sizes = [abs(each.score) for each in analysis.systems if each.score]
        step = median([width for width in widths if width > 1e-12] or sizes or [1])
        needed = 1 - math.floor(math.log10(step))
        self.decimals = min(max(needed, 2), MOST_DECIMALS) if step < 5 else max(needed, 0)

    def figure(self, value: float | None) -> str:
        return UNDEFINED if value is None else f"{value:z,.{self.decimals}f}".replace("-", "−")

    def interval(self, low: float | None, high: float | None) -> str:
        """ "low to high", or nothing where there is no interval."""
        return "" if low is None or high is None else f"{self.figure(low)} to {self.figure(high)}"

    def cell(self, value: float | None, low: float | None, high: float | None, lead: str = "") -> str:
        """A figure with its interval in brackets, which `lead` begins."""
        span = self.interval(low, high)
        return self.figure(value) + (f" ({lead}{span})" if span else "")
