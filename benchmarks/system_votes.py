"""Simulated votes on systems, with the scores that endless prompts and workers would give."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from agreement.systems import Judgments, orders

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(40)
WEIGHTS = WEIGHTS / WEIGHTS.sum()


@dataclass(frozen=True)
class Design:
    """A study. If there are no more `workers` than `votes` an item, they all judge everything."""

    kind: str
    systems: int
    prompts: int
    workers: int
    votes: int = 3
    # The standard deviations of a system's quality from prompt to prompt, and from worker to worker.
    by_prompt: float = 0.5
    by_worker: float = 0.0
    # That of the systems' true qualities.
    apart: float = 0.4
    # That of the logarithm of workers' loads.
    uneven: float = 1.2
    # That of the logarithm of each system's own noisiness.
    unlike: float = 0.0
    leniency: float = 0.5
    # Items a prompt, in comparisons and rankings. The default is twice the systems, or all pairs if fewer.
    items: int = 0
    shown: int = 4
    # Whether a worker who takes a prompt judges all of its items.
    whole_prompts: bool = False


def simulate(
    design: Design, random: np.random.Generator, quality: np.ndarray | None = None
) -> tuple[Judgments, np.ndarray]:
    """Votes on the systems "0", "1" and so on, and their true scores."""
    size = design.systems
    if quality is None:
        quality = random.normal(0, design.apart, size)
    noisiness = np.exp(random.normal(0, design.unlike, size))
    shown = {"comparisons": 2, "rankings": min(design.shown, size)}.get(design.kind, 1)
    each = size if shown == 1 else design.items or min(size * (size - 1) // shown, 4 * size // shown) or 1
    prompt = np.repeat(np.arange(design.prompts), each)
    if shown == 1:
        systems = np.tile(np.arange(size), design.prompts)[:, None]
    else:
        systems = random.random((len(prompt), size)).argsort(axis=1)[:, :shown]
    workers = _workers(design, design.prompts if design.whole_prompts else len(prompt), random)
    worker = (workers[prompt] if design.whole_prompts else workers).ravel()
    prompt, systems = (np.repeat(x, workers.shape[1], axis=0) for x in (prompt, systems))
    effects = random.normal(0, design.by_prompt, (design.prompts, size))[prompt[:, None], systems]
    effects += random.normal(0, design.by_worker, (design.workers, size))[worker[:, None], systems]
    seen = quality[systems] + effects * noisiness[systems]
    variance = (design.by_prompt**2 + design.by_worker**2) * noisiness**2
    frame = pd.DataFrame({"prompt": prompt, "worker": worker})
    names = np.arange(size).astype(str).astype(object)[systems]
    if shown > 1:
        return _preferences(design, frame, names, seen + random.gumbel(size=seen.shape)), _strengths(
            quality, variance, design.kind
        )
    shared = (
        random.normal(0, 0.5, design.prompts)[prompt]
        + random.normal(0, design.leniency, design.workers)[worker]
    )
    seen, variance = seen[:, 0] + shared, variance + 0.25 + design.leniency**2
    if design.kind == "ratings":
        score = np.clip(np.round(3.3 + seen + random.normal(0, 0.7, len(seen))), 1, 5)
        truth = 1 + ndtr(
            (3.3 + quality[:, None] - np.arange(1.5, 5)) / np.sqrt(variance + 0.49)[:, None]
        ).sum(axis=1)
    else:
        # Most outputs have no error or one, and a few are not translations at all.
        rates, costs = np.array([0.1, 0.45, 0.2, 0.002]), np.array([0.1, 1, 5, 25])
        score = random.poisson(np.exp(-0.7 * seen)[:, None] * rates) @ costs
        truth = np.exp(-0.7 * quality + 0.49 * variance / 2) * (rates @ costs)
    return Judgments(
        design.kind, frame.assign(system=names[:, 0], score=score), design.kind == "errors"
    ), truth


def _workers(design: Design, items: int, random: np.random.Generator) -> np.ndarray:
    """Each item's workers, who are all different."""
    if design.workers <= design.votes:
        return np.tile(np.arange(design.workers), (items, 1))
    loads = np.exp(random.normal(0, design.uneven, design.workers))
    chosen = random.choice(design.workers, (items, design.votes), p=loads / loads.sum())
    for place in range(1, design.votes):
        while (again := (chosen[:, :place] == chosen[:, [place]]).any(axis=1)).any():
            chosen[again, place] = random.integers(design.workers, size=again.sum())
    return chosen


# In a comparison, outputs that seem closer than this are tied.
TIE = 0.5


def _preferences(design: Design, frame: pd.DataFrame, names: np.ndarray, seen: np.ndarray) -> Judgments:
    if design.kind == "comparisons":
        lead = seen[:, 0] - seen[:, 1]
        won = np.where(np.abs(lead) < TIE, 0.5, lead > 0)
        return Judgments("comparisons", frame.assign(a=names[:, 0], b=names[:, 1], won=won))
    rows = frame.assign(vote=frame.index).loc[frame.index.repeat(names.shape[1])]
    return orders(rows.assign(system=names.ravel(), rank=-seen.ravel()))


def _strengths(quality: np.ndarray, variance: np.ndarray, kind: str) -> np.ndarray:
    """The Bradley-Terry scores of each pair's true share of wins."""
    lead = (quality[:, None] - quality)[..., None] + np.sqrt(variance[:, None] + variance)[..., None] * NODES
    tie = TIE if kind == "comparisons" else 0
    wins = ((expit(lead - tie) + expit(lead + tie)) / 2 @ WEIGHTS).sum(axis=1)
    scores = np.zeros(len(quality))
    for _ in range(60):
        scores += np.log(wins / expit(scores[:, None] - scores).sum(axis=1))
    return scores - scores.mean()
