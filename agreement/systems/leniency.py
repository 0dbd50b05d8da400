"""Ratings as the sum of a system's score, a worker's leniency and a prompt's ease: a crossed mixed model.

Workers and prompts are shrunk towards the average, the more so the fewer votes they have.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from agreement.systems.coding import Coded, Linear, by_row, crossed, invert, with_covariates, without_unknown

# The rounds in which the shrinkage is estimated, and its bounds, in votes' worth of an average worker.
ROUNDS = 4
LEAST_SHRINKAGE, MOST_SHRINKAGE = 0.01, 50.0


def adjusted_means(coded: Coded, covariates: np.ndarray, step: float) -> Linear:
    """Each system's mean rating from an average worker on an average prompt."""
    size, rows = len(coded.names), len(coded.outcome)
    covariates = _centred(covariates, coded.units.get("prompts", np.zeros(rows, int)))
    width = size + covariates.shape[1]
    columns = with_covariates(coded.systems, size, covariates)
    entries = np.column_stack([np.ones(rows), covariates])
    design = by_row(columns, entries, width)
    middle = coded.outcome.mean()
    model = _Crossed(design, {name: units for name, units in coded.units.items() if units.max() > 0})
    values, residuals = model.fit(coded.outcome - middle)
    # The scores' common level is a weighted mean of the votes. It gets a column of its own, since it alone
    # carries the luck of having drawn harsh workers or hard prompts.
    weights = model.level_weights()
    relative = np.eye(width)
    relative[:size] -= design.T @ weights
    relative[np.abs(relative) < 1e-9] = 0
    inverse, unknown = invert(model.information(relative))
    bread = relative @ inverse @ relative.T
    level = (np.arange(width) < size).astype(float)
    about_level = weights * (coded.outcome - middle - design @ values)
    values[:size] = np.clip(values[:size] + middle, coded.outcome.min(), coded.outcome.max())
    seen = _seen(coded, model.shrinkage_by_unit())
    return Linear(
        method="adjusted_mean",
        values=without_unknown(values, unknown, covariates),
        bread=np.column_stack([bread, level]),
        columns=np.column_stack([columns, np.full(rows, width)]),
        terms=np.column_stack([entries * residuals[:, None], about_level]),
        information=np.column_stack([entries**2, np.maximum(weights, 0)]),
        independent=bread + np.outer(level, level) * (weights @ weights),
        step=step,
        groups=np.zeros(size, int),
        seen={name: np.where(np.arange(width + 1) < size, share, 1) for name, share in seen.items()},
    )


def _seen(coded: Coded, shrinkage: dict[str, float]) -> dict[str, float]:
    """How much of a worker's liking for a system stays in their own residuals, and so for a prompt's.

    A prompt's ease takes up part of each vote on it, and passes that on to the prompt's other workers.
    """
    system, others = coded.systems[:, 0], len(coded.names) - 1
    if len(shrinkage) < 2 or not others:
        return {}

    def lean(units: np.ndarray) -> np.ndarray:
        """For each vote, its unit's votes on its system, less those on an average other one."""
        both = crossed(units, system)
        same = np.bincount(both)[both]
        return same - (np.bincount(units)[units] - same) / others

    in_cell, seen = lean(crossed(*coded.units.values())), {}
    for name, other in (("workers", "prompts"), ("prompts", "workers")):
        units = coded.units[other]
        taken = 1 / (np.bincount(units)[units] + shrinkage[other])
        seen[name] = min(np.mean(1 - taken * in_cell) / np.mean(1 - taken * lean(units)), 1) ** 2
    return seen


def _centred(covariates: np.ndarray, prompts: np.ndarray) -> np.ndarray:
    """Covariates less their prompt's mean, so that a prompt that asks for long answers says nothing."""
    means = np.array([np.bincount(prompts, column) / np.bincount(prompts) for column in covariates.T])
    return covariates - means.T[prompts] if covariates.size else covariates


class _Crossed:
    """The model's equations. The factor with more levels is eliminated, and the rest are solved by iteration."""

    def __init__(self, design: sparse.csr_array, factors: dict[str, np.ndarray]) -> None:
        rows, self.width = design.shape
        self.names = sorted(factors, key=lambda name: factors[name].max())
        indicators = [by_row(factors[n][:, None], np.ones(rows), factors[n].max() + 1) for n in self.names]
        absent = [sparse.csr_array((rows, 0))] * (2 - len(factors))
        small, self.large = absent + indicators
        self.kept = sparse.hstack([design, small], format="csr")
        self.gram, self.links = (self.kept.T @ self.kept).tocsr(), (self.large.T @ self.kept).tocsr()
        self.counts = [small.sum(axis=0), self.large.sum(axis=0)]
        self.shrinkage = [2.0, 2.0]

    def fit(self, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The estimates and residuals, with the shrinkage found by Schall's (1991) iteration."""
        values = None
        for _ in range(ROUNDS):
            values, large, residuals = self._solve(outcome, 0, 1e-6, values)
            freedom = [
                max((n / (n + k)).sum() - 1, 0.5) for n, k in zip(self.counts, self.shrinkage, strict=True)
            ]
            noise = residuals @ residuals / max(len(outcome) - self.width - sum(freedom), 1)
            spreads = [e @ e / n for e, n in zip((values[self.width :], large), freedom, strict=True)]
            ratios = [noise / spread if spread > 0 else MOST_SHRINKAGE for spread in spreads]
            self.shrinkage = np.clip(ratios, LEAST_SHRINKAGE, MOST_SHRINKAGE).tolist()
        values, _, residuals = self._solve(outcome, 0, 1e-11, values)
        return values[: self.width], residuals

    def shrinkage_by_unit(self) -> dict[str, float]:
        return dict(zip(reversed(self.names), reversed(self.shrinkage), strict=False))

    def level_weights(self) -> np.ndarray:
        """Each vote's share in the mean of all: smaller where its worker or prompt has many."""
        weights = self._solve(np.ones(self.kept.shape[0]), self.width, 1e-11)[2]
        return weights / weights.sum()

    def information(self, contrasts: np.ndarray) -> np.ndarray:
        """The information on some contrasts of the estimates that is left beside the workers and prompts."""
        width, pivots = self.width, self._pivots()
        scaled = (sparse.diags_array(1 / pivots) @ self.links[:, :width]).toarray()
        left = (self.gram[:, :width].toarray() - self.links.T @ scaled) @ contrasts
        del scaled
        information, rest = contrasts.T @ left[:width], left[width:]
        times, diagonal = self._equations(width)
        # Conjugate gradients for all the columns at once. They stop early, as only the variances need them.
        solved, residual, direction, before = np.zeros_like(rest), rest.copy(), np.zeros_like(rest), np.inf
        for _ in range(len(rest) * 2):
            guess = residual / diagonal[:, None]
            size = float(np.vdot(guess, residual))
            if size <= 1e-5 * (np.trace(information) - np.vdot(solved, rest)) or size <= 0:
                break
            direction, before = guess + direction * (size / before), size
            moved = times(direction)
            length = size / np.vdot(direction, moved)
            solved += length * direction
            residual -= length * moved
        explained = rest.T @ solved + solved.T @ residual
        return information - (explained + explained.T) / 2

    def _pivots(self) -> np.ndarray:
        return self.counts[1] + self.shrinkage[1]

    def _equations(self, start: int) -> tuple[LinearOperator, np.ndarray]:
        """The equations of the unknowns from `start` on, and their diagonal."""
        gram, links = (self.gram[start:, start:], self.links[:, start:]) if start else (self.gram, self.links)
        ridge = np.concatenate([np.zeros(self.width), np.full(len(self.counts[0]), self.shrinkage[0])])[
            start:
        ]
        inverse = 1 / self._pivots()

        def times(x: np.ndarray) -> np.ndarray:
            return gram @ x + (x.T * ridge).T - links.T @ ((links @ x).T * inverse).T

        diagonal = gram.diagonal() + ridge - links.power(2).T @ inverse
        operator = LinearOperator(gram.shape, matvec=times, matmat=times, dtype=float)
        return operator, np.where(diagonal > 0, diagonal, 1)

    def _solve(
        self, outcome: np.ndarray, start: int, tolerance: float, guess: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The kept unknowns, of which those before `start` stay 0, the eliminated ones, and the residuals."""
        totals, pivots = self.large.T @ outcome, self._pivots()
        target = self.kept.T @ outcome - self.links.T @ (totals / pivots)
        times, diagonal = self._equations(start)
        values = np.zeros(len(target))
        if len(diagonal):
            values[start:] = cg(
                times, target[start:], guess, rtol=tolerance, M=sparse.diags_array(1 / diagonal)
            )[0]
        large = (totals - self.links @ values) / pivots
        return values, large, outcome - self.kept @ values - self.large @ large
