"""The smallest difference that a planned study is likely to detect."""

import math

import msgspec
import numpy as np
from scipy.special import expit, stdtrit

from agreement.systems.judgments import Kind
from errors import UserError

ALPHA, POWER = 0.05, 0.8


class Spread(msgspec.Struct, frozen=True):
    """The standard deviations that a plan assumes."""

    # Of a system's quality from prompt to prompt.
    prompt: float
    # Of a system's quality from worker to worker.
    worker: float
    # Of one vote, beyond those.
    vote: float


# As shares of the scale's length, in penalty points, and in log odds. A coin's toss has 2 in log odds,
# of which ties and the other two take a little.
RATINGS = Spread(prompt=0.15, worker=0.03, vote=0.18)
ERRORS = Spread(prompt=1.8, worker=0.15, vote=2.0)
COMPARISONS = Spread(prompt=0.55, worker=0.15, vote=1.9)


class Detectable(msgspec.Struct, kw_only=True):
    """A difference between two systems' scores. It is None where the plan is too small to detect any."""

    difference: float | None
    # For comparisons and rankings: how often the better would beat the other, with a tie as half.
    win_rate: float | None = None
    # The difference as a phrase, and a sentence on what it rests on.
    text: str
    assumptions: str


def detectable(variance: np.ndarray, degrees: np.ndarray, level: float) -> np.ndarray:
    """The difference that a two-sided t-test at `level` finds 80% of the time."""
    return (stdtrit(degrees, 1 - level / 2) + stdtrit(degrees, POWER)) * np.sqrt(variance)


def detectable_difference(
    kind: Kind,
    *,
    systems: int,
    prompts: int,
    items: int,
    votes_per_item: float,
    workers: int,
    scale: tuple[float, float] = (1, 5),
    shown: int = 2,
) -> Detectable:
    """The difference between two systems that a balanced study finds 80% of the time, among all its pairs.

    `scale` has a rating's lowest and highest values, and `shown` is the number of outputs in one ranking.
    """
    if systems < 2 or min(prompts, items, votes_per_item, workers) < 1 or scale[1] <= scale[0]:
        raise UserError(
            "A plan needs two systems, a scale with two ends, and a prompt, item, vote and worker."
        )
    is_paired = kind in ("comparisons", "rankings")
    shown = min(max(shown, 2), systems) if kind == "rankings" else 2 if is_paired else 1
    spread = COMPARISONS if is_paired else ERRORS if kind == "errors" else RATINGS
    unit = scale[1] - scale[0] if kind == "ratings" else 1
    outputs = items * shown / systems
    votes = outputs * votes_per_item
    prompts_each, workers_each = min(prompts, outputs), min(workers, votes)
    # What a vote on several outputs is worth, in votes between a system and one whose score is known.
    worth = 1.5 * (shown - 1) / (shown + 1) * systems / (systems - 1) * 2 if is_paired else 1
    variance = 2 * (
        spread.prompt**2 / prompts_each + spread.worker**2 / workers_each + spread.vote**2 / (votes * worth)
    )
    level = ALPHA / math.comb(systems, 2)
    degrees = max(min((prompts_each - 1) * (systems - 1), prompts_each + 50), 1)
    difference = float(detectable(np.array(variance), np.array(degrees), level)) * unit
    assumptions = (
        "This is for 80% power at the 5% level, corrected for the number of pairs. It assumes standard "
        f"deviations of {spread.prompt * unit:.2g} in a system's score from prompt to prompt, "
        f"{spread.worker * unit:.2g} from worker to worker, and {spread.vote * unit:.2g} from vote to vote."
    )
    if prompts_each < 2 or (kind == "ratings" and difference > unit) or (is_paired and difference > 4):
        return Detectable(difference=None, text="no difference, however large", assumptions=assumptions)
    if is_paired:
        rate = float(expit(difference))
        return Detectable(
            difference=difference, win_rate=rate, text=f"a win rate of {rate:.0%}", assumptions=assumptions
        )
    where = (
        f"points on the scale from {scale[0]:g} to {scale[1]:g}"
        if kind == "ratings"
        else "penalty points an output"
    )
    return Detectable(
        difference=difference, text=f"{float(f'{difference:.2g}'):g} {where}", assumptions=assumptions
    )
