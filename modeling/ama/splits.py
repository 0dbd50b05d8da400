"""The paper's splits: each has an even share of the whole timeline."""

from typing import NamedTuple

import numpy as np

from errors import UserError

# Of each 21 questions in a row, ten train, one validates and ten test: 100k, 10k and 100k in all.
TRAIN, VALID, TEST = range(3)
BLOCK = [TRAIN] * 10 + [VALID] + [TEST] * 10
MOST_QUESTIONS = 210_000


class Splits(NamedTuple):
    """Row numbers, in order of time."""

    train: np.ndarray
    valid: np.ndarray
    test: np.ndarray


def split_over_time(times: np.ndarray, seed: int) -> Splits:
    """Where the times are NaN, the order of the rows stands in."""
    if len(times) < len(BLOCK):
        raise UserError(
            f"The paper's splits need at least {len(BLOCK)} questions, and there are {len(times)}."
        )
    draw = np.random.default_rng(seed)
    rows = evenly(np.argsort(times, kind="stable"), min(len(times), MOST_QUESTIONS), draw)
    blocks = np.tile(BLOCK, (len(rows) // len(BLOCK) + 1, 1))
    roles = draw.permuted(blocks, axis=1).ravel()[: len(rows)]
    return Splits(*(rows[roles == role] for role in (TRAIN, VALID, TEST)))


def evenly(rows: np.ndarray, count: int, draw: np.random.Generator) -> np.ndarray:
    """One at random from each of `count` equal stretches."""
    edges = np.arange(count + 1) * len(rows) // count
    return rows[draw.integers(edges[:-1], edges[1:])]
