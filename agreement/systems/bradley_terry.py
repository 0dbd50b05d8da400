"""Bradley-Terry scores by maximum likelihood, with a tie as half a win each."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from agreement.systems.coding import (
    Coded,
    Linear,
    by_row,
    crossed,
    invert,
    numbered,
    with_covariates,
    without_unknown,
)

MAX_STEPS = 60


def wins(coded: Coded) -> np.ndarray:
    """How often each row's system beat each column's."""
    size, (a, b) = len(coded.names), coded.systems.T
    won = np.bincount(a * size + b, coded.outcome, size**2) + np.bincount(
        b * size + a, 1 - coded.outcome, size**2
    )
    return won.reshape(size, size) * (1 - np.eye(size))


def bradley_terry(coded: Coded, covariates: np.ndarray) -> Linear:
    """Fit natural-log scores, centred within each group of systems whose wins lead both ways.

    Between such groups the likelihood has no maximum, so those votes are left to `separation`.
    """
    size, (a, b), table = len(coded.names), coded.systems.T, wins(coded)
    groups = connected_components(table > 0, connection="strong")[1]
    used = ((groups[a] == groups[b]) & (a != b)).astype(float)
    width = size + covariates.shape[1]
    columns = with_covariates(coded.systems, size, covariates)
    signs = np.column_stack([used, -used, covariates * used[:, None]])
    # Votes on one pair with the same covariates are alike, so a million may cost no more than a table of wins.
    kind = numbered(a * size + b)[0]
    for column in covariates.T:
        kind = crossed(kind, pd.factorize(column)[0])
    example, count = np.empty(kind.max() + 1, int), np.bincount(kind)
    example[kind] = np.arange(len(kind))
    won = np.bincount(kind, coded.outcome) / count
    values, inverse, unknown = _maximise(columns[example], signs[example], won, count, width)
    centre = np.eye(width)
    together = groups[:, None] == groups
    centre[:size, :size] -= together / together.sum(axis=1)
    values, bread = centre @ values, centre @ inverse @ centre.T
    chance = expit((values[columns] * signs).sum(axis=1))
    return Linear(
        method="bradley_terry",
        values=without_unknown(values, unknown, signs[:, 2:]),
        bread=bread,
        columns=columns,
        terms=signs * (coded.outcome - chance)[:, None],
        information=signs**2 * (chance * (1 - chance))[:, None],
        independent=bread,
        step=2.0,
        groups=groups,
    )


def _maximise(
    columns: np.ndarray, signs: np.ndarray, won: np.ndarray, count: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A logistic regression by Newton's method: its estimates, their inverse information, and the unknown."""
    design = by_row(columns, signs, width)

    def loss(values: np.ndarray) -> float:
        odds = design @ values
        return float(count @ (np.logaddexp(0, odds) - won * odds))

    values = np.zeros(width)
    least = loss(values)
    for _ in range(MAX_STEPS):
        chance = expit(design @ values)
        weighted = by_row(columns, signs * (count * chance * (1 - chance))[:, None], width)
        inverse, unknown = invert((design.T @ weighted).toarray())
        step = inverse @ (design.T @ (count * (won - chance)))
        if np.abs(design @ step).max(initial=0) < 1e-6:
            return values + step, inverse, unknown
        while (tried := loss(values + step)) > least * (1 + 1e-12):
            step /= 2
        values, least = values + step, tried
    # Only a covariate that foretells the votes keeps the estimates growing.
    return values, inverse, np.ones(width, bool)
