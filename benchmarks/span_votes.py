"""Seeded, simulated votes on spans, with the true spans."""

import random
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import pandas as pd

# In words: a span's first, the one after its last, and its label.
Mark = tuple[int, int, str]


@dataclass(frozen=True)
class Crowd:
    items: int = 200
    votes: int = 3
    workers: int = 12
    words: int = 20
    labels: str = "ABCD"
    # The chance that a span starts at a word, and the most words that it has.
    density: float = 0.12
    longest: int = 3
    # The chance that a word of a span is one that only its label has.
    telling: float = 0.5
    # For the average worker: the chances of missing a span, moving an edge and guessing its label,
    # and the spans that they invent on an item.
    misses: float = 0.15
    shifts: float = 0.15
    guesses: float = 0.1
    invents: float = 0.1
    # How much workers differ, and the share who mark at random.
    spread: float = 0.8
    spammers: float = 0


def simulated(crowd: Crowd, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """A frame of item, worker, label and text; and by item the true spans."""
    draw = random.Random(seed)
    faults = [_faults(crowd, draw, worker) for worker in range(crowd.workers)]
    vocabulary = ["".join(draw.choices("etaoinshrdlu", k=draw.randint(2, 9))) for _ in range(3000)]
    rows, truth = [], {}
    for item in range(crowd.items):
        marks = _true_marks(crowd, draw)
        words = [vocabulary[int(3000 ** draw.random()) - 1] for _ in range(crowd.words)]
        for first, past, label in marks:
            for at in (at for at in range(first, past) if draw.random() < crowd.telling):
                words[at] = label + vocabulary[int(100 ** draw.random())]
        text, starts = " ".join(words), [0, *accumulate(len(word) + 1 for word in words)]
        truth[item] = _placed(marks, starts)
        for worker in draw.sample(range(crowd.workers), crowd.votes):
            rows.append((item, worker, _placed(_seen(crowd, draw, marks, *faults[worker]), starts), text))
    return pd.DataFrame(rows, columns=["item", "worker", "label", "text"]), pd.Series(truth, dtype=object)


def _faults(crowd: Crowd, draw: random.Random, worker: int) -> list[float]:
    if worker < crowd.spammers * crowd.workers:
        return [1, 0, 0, crowd.density * crowd.words]
    careless = draw.lognormvariate(-(crowd.spread**2) / 2, crowd.spread)
    return [careless * rate for rate in (crowd.misses, crowd.shifts, crowd.guesses, crowd.invents)]


def _true_marks(crowd: Crowd, draw: random.Random) -> list[Mark]:
    marks: list[Mark] = []
    for first in range(crowd.words):
        if draw.random() < crowd.density and not (marks and first < marks[-1][1]):
            past = min(first + draw.randint(1, crowd.longest), crowd.words)
            marks.append((first, past, draw.choice(crowd.labels)))
    return marks


def _seen(
    crowd: Crowd,
    draw: random.Random,
    marks: list[Mark],
    misses: float,
    shifts: float,
    guesses: float,
    invents: float,
) -> list[Mark]:
    seen = []
    for first, past, label in (mark for mark in marks if draw.random() >= misses):
        step = draw.choice([-1, 1]) * draw.randint(1, max(crowd.longest // 3, 1)) * (draw.random() < shifts)
        if draw.random() < 0.5:
            first = min(max(first + step, 0), past - 1)
        else:
            past = max(min(past + step, crowd.words), first + 1)
        seen.append((first, past, draw.choice(crowd.labels) if draw.random() < guesses else label))
    for first in (draw.randrange(crowd.words) for _ in range(10) if draw.random() < invents / 10):
        past = min(first + draw.randint(1, crowd.longest), crowd.words)
        if all(past <= start or end <= first for start, end, _ in seen):
            seen.append((first, past, draw.choice(crowd.labels)))
    return sorted(set(seen))


def _placed(marks: list[Mark], starts: list[int]) -> list[dict[str, Any]]:
    return [{"start": starts[first], "end": starts[past] - 1, "label": label} for first, past, label in marks]
