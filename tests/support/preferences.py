"""Simulated votes on systems, by workers who may favour long outputs or the one shown first."""

import numpy as np
import pandas as pd


def simulated(seed, systems=4, prompts=30, votes=900, workers=15, spread=1.0, length=0.0, position=0.0):
    """Rows that serve as comparisons and as ratings of `a`. The first system is the best and the wordiest.

    `length` is the log odds, or points, for twice the length. Workers differ in both tastes.
    """
    draw = np.random.default_rng(seed)
    names = np.array([f"S{n}" for n in range(systems)] if isinstance(systems, int) else systems, object)
    size = len(names)
    quality = np.linspace(spread, 0, size) + draw.normal(0, 0.4, (prompts, size))
    logs = np.linspace(10, 8.5, size) + draw.normal(0, 1, (prompts, 1)) + draw.normal(0, 0.7, (prompts, size))
    prompt, worker, a = (draw.integers(count, size=votes) for count in (prompts, workers, size))
    b, a_first = (a + draw.integers(1, size, size=votes)) % size, draw.random(votes) < 0.5
    for_length, for_first = (draw.normal(mean, 0.15, workers)[worker] for mean in (length, position))
    own, other = (quality[prompt, side] + for_length * (logs[prompt, side] - 9) for side in (a, b))
    return pd.DataFrame(
        {
            "prompt": prompt,
            "worker": worker,
            "a": names[a],
            "b": names[b],
            "won": (draw.logistic(size=votes) < own - other + for_first * (2 * a_first - 1)).astype(float),
            "a_length": (2 ** logs[prompt, a]).round(),
            "b_length": (2 ** logs[prompt, b]).round(),
            "a_first": a_first,
            "system": names[a],
            "length": (2 ** logs[prompt, a]).round(),
            "score": 3 + own + draw.normal(0, 0.4, workers)[worker] + draw.normal(0, 0.7, votes),
        }
    )
