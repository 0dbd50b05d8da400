"""The variance and degrees of freedom of scores or differences, from their clustered sums of squares.

The two-way variance is that by prompts, plus that by workers, less that by their cells. With 13 prompts or
3 workers each of those is itself uncertain, so it is pooled with those of the other systems as far as they
look alike. The constants were chosen in simulations: see benchmarks/ranking_coverage.py.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from agreement.systems.clusters import LEAST_LEFT, Balance, Clustering

TINY = 1e-300
# Workers seem to take variance away only by chance. At least this share of that by prompts stands.
FLOOR = 0.95
# The workers' share of the variance, to this power, is their weight in the degrees of freedom.
# Satterthwaite's 2 trusts the share too much: a few workers who happen to agree make it look small.
CAUTION = 0.6
# The relative variance of systems' variances that is assumed even where none shows.
LEAST_UNLIKE = 0.03
# Where n clusters all agree, a share 3 / n of others might not. This many standard errors reach that far.
UNANIMOUS = 1.5


@dataclass(frozen=True)
class Family:
    """Estimates of one kind, whose variances may be pooled: each of `first`, or each less one of `second`."""

    first: np.ndarray
    second: np.ndarray | None = None

    def variances(self, covariance: np.ndarray) -> np.ndarray:
        shared = 0 if self.second is None else covariance[self.first, self.second]
        return np.maximum(self.total(np.diag(covariance)) - 2 * shared, 0)

    def total(self, values: np.ndarray) -> np.ndarray:
        return values[..., self.first] + (0 if self.second is None else values[..., self.second])

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.total(values) / (1 if self.second is None else 2)

    def balance(self, clustering: Clustering) -> Balance:
        return clustering.balance if self.second is None else clustering.relative_balance

    def independent_members(self, covariance: np.ndarray) -> float:
        """How many independent estimates the family is worth. Scores that rise and fall together are few."""
        if self.second is not None:
            return float(len(np.union1d(self.first, self.second)) - 1)
        size, block = len(self.first), covariance[np.ix_(self.first, self.first)]
        if size < 2:
            return 1.0
        scale = np.sqrt(np.maximum(np.diag(block), 1e-12 * np.trace(block) + TINY))
        alike = min(((block / np.outer(scale, scale)).sum() / size - 1) / (size - 1), 1)
        return size / (1 + (size - 1) * (alike**CAUTION if alike > 1e-9 else alike**2))


@dataclass(frozen=True)
class Uncertainty:
    """Variances in two parts, each with its degrees of freedom: that by prompts, and what the workers add."""

    parts: np.ndarray
    part_degrees: np.ndarray

    @property
    def variance(self) -> np.ndarray:
        return self.parts.sum(axis=0)

    @property
    def degrees(self) -> np.ndarray:
        weight = (self.parts[1] / self.variance) ** CAUTION
        return 1 / ((1 - weight) / self.part_degrees[0] + weight / self.part_degrees[1])

    def margin(self) -> np.ndarray:
        """Half the width of a 95% interval."""
        return stdtrit(self.degrees, 0.975) * np.sqrt(self.variance)

    def p(self, values: np.ndarray) -> np.ndarray:
        return 2 * stdtr(self.degrees, -np.abs(values) / np.sqrt(self.variance))


def uncertainty(
    family: Family, clusterings: list[Clustering], independent: np.ndarray, sizes: np.ndarray, step: float
) -> Uncertainty:
    """That of each of a family. `sizes` are the estimates' expected variances, all else being equal."""
    # Votes that all agree are no proof that others would.
    unanimous = (UNANIMOUS * step * family.mean(family.balance(clusterings[0]).shares[0])) ** 2
    own = [
        np.where(variance > 1e-9 * unanimous, variance, 0) for variance in _own_variances(family, clusterings)
    ]
    alone = np.maximum(family.variances(independent * np.sqrt(np.outer(sizes, sizes))), TINY)
    alone = alone / alone.sum() * min(variance.sum() for variance in own)
    variances, degrees = zip(
        *(
            _pooled(family, one, variance, alone, sizes)
            for one, variance in zip(clusterings, own, strict=True)
        ),
        strict=True,
    )
    first = np.where(own[0] > 0, variances[0], np.maximum(variances[0], unanimous))
    if len(own) == 1:
        return Uncertainty(np.array([first, 0 * first]), np.array([degrees[0], degrees[0]]))
    added = variances[1] - np.minimum(variances[2], np.maximum(variances[0], variances[1]))
    added = np.where(np.abs(added) > 1e-9 * first, np.maximum(added, (FLOOR - 1) * first), 0)
    return Uncertainty(np.array([first + np.minimum(added, 0), np.maximum(added, 0)]), np.array(degrees[:2]))


def _own_variances(family: Family, clusterings: list[Clustering]) -> list[np.ndarray]:
    """By each clustering. Two-way residuals are scaled for both ways, which is undone for each way alone."""
    own = [family.variances(one.covariance) for one in clusterings]
    if len(own) == 1:
        return own
    prompts, workers, cells = (family.mean(family.balance(one).shares[0]) for one in clusterings)
    left = np.maximum(1 - prompts - workers + cells, LEAST_LEFT)
    by_prompt = own[0] * np.minimum(left / np.maximum(1 - prompts, LEAST_LEFT), 1)
    by_worker = own[1] * np.minimum(left / np.maximum(1 - workers, LEAST_LEFT), 1)
    return [by_prompt, by_worker, by_prompt + by_worker - (own[0] + own[1] - own[2])]


def _pooled(
    family: Family, clustering: Clustering, own: np.ndarray, alone: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Variances drawn towards what the family's would lead one to expect, and their degrees of freedom.

    What is expected is the variance of independent votes, `alone`, and an excess that grows with the clusters.
    """
    balance = family.balance(clustering)
    squares, cubes, fourths = family.mean(balance.shares)
    shape = family.total(balance.shares[0] * sizes)
    excess = shape / shape.sum() * max(own.sum() - alone.sum(), 0)
    expected = np.maximum(alone + excess, 1e-9 * own.max() + TINY)
    part = excess / expected
    # Satterthwaite's degrees. A cluster adds to the excess by its share squared, so large ones count for more.
    unevenness = (
        (1 - part) ** 2 * squares + 2 * part * (1 - part) * cubes / squares + part**2 * fourths / squares**2
    )
    degrees = np.maximum((1 - squares) / unevenness, 1e-6)
    members = family.independent_members(clustering.covariance) if own.any() else 1
    borrowed = _borrowed_degrees(own / expected, degrees, members)
    pooled = (degrees * own + borrowed * expected) / (degrees + borrowed)
    # Large clusters hide more of their own effects than scaling the residuals restores.
    largest = cubes / squares
    seen = np.clip((1 - 2 * largest + squares) / np.maximum(1 - largest, 1e-9), 0.3, 1) * family.mean(
        balance.seen
    )
    return pooled * (1 - part + part / seen), np.maximum(
        degrees + borrowed, np.clip(clustering.count - 1, 1, 2)
    )


def _borrowed_degrees(ratios: np.ndarray, degrees: np.ndarray, members: float) -> np.ndarray:
    """What the expected variance is worth: less where the `ratios` to it vary more than chance has them do."""
    if members <= 1 + 1e-6:
        return np.zeros_like(ratios)
    chance = 2 / np.maximum(degrees, 1)
    unlike = max((np.mean((ratios - 1) ** 2) / (1 - 1 / members) - chance.mean()) / (1 + chance.mean()), 0)
    # One noisy system among many that are alike keeps its own variance.
    outlying = np.maximum(ratios - 1 - 3 * np.sqrt(chance), 0) ** 2 / (1 + chance)
    return 1 / ((LEAST_UNLIKE + unlike + outlying) / 2 + 1 / (degrees.mean() * (members - 1)))
