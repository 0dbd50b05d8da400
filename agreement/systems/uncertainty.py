"""The variance and degrees of freedom of scores or differences, from their clustered sums of squares."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from agreement.systems.clusters import Clustering

TINY = 1e-300
T = dict(het=0.02, g=1.5, gl=1.3, floor=1.0, k=1.5, ex=1.0)


@dataclass(frozen=True)
class Family:
    """Estimates of one kind, whose variances may be pooled: `first` alone, or `first` less `second`."""

    first: np.ndarray
    second: np.ndarray | None = None

    def variances(self, covariance: np.ndarray) -> np.ndarray:
        if self.second is None:
            return np.maximum(np.diag(covariance)[self.first], 0)
        return np.maximum(self.total(np.diag(covariance)) - 2 * covariance[self.first, self.second], 0)

    def total(self, values: np.ndarray) -> np.ndarray:
        return values[..., self.first] + (0 if self.second is None else values[..., self.second])

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.total(values) / (1 if self.second is None else 2)

    def independent_members(self, covariance: np.ndarray) -> float:
        """How many independent estimates the family is worth. Scores that rise and fall together are few."""
        if self.second is not None:
            return float(len(np.union1d(self.first, self.second)) - 1)
        size, block = len(self.first), covariance[np.ix_(self.first, self.first)]
        if size < 2 or np.trace(block) <= 0:
            return 1.0
        alike = (block.sum() / np.trace(block) - 1) / (size - 1)
        return size / (1 + (size - 1) * (alike ** T["gl"] if alike > 0 else alike**2))


@dataclass(frozen=True)
class Uncertainty:
    """A variance in two parts, each with its degrees of freedom. The second is what the workers add."""

    parts: np.ndarray
    part_degrees: np.ndarray

    @property
    def variance(self) -> np.ndarray:
        return self.parts.sum(axis=0)

    @property
    def degrees(self) -> np.ndarray:
        shares = np.abs(self.parts) / self.variance
        return np.maximum(
            1 / (shares ** T["g"] / self.part_degrees).sum(axis=0), self.part_degrees.min(axis=0)
        )

    def margin(self) -> np.ndarray:
        """Half the width of a 95% interval."""
        return stdtrit(self.degrees, 0.975) * np.sqrt(self.variance)

    def p(self, values: np.ndarray) -> np.ndarray:
        return 2 * stdtr(self.degrees, -np.abs(values) / np.sqrt(self.variance))


def uncertainty(
    family: Family, clusterings: list[Clustering], independent: np.ndarray, sizes: np.ndarray, step: float
) -> Uncertainty:
    own = [family.variances(one.covariance) for one in clusterings]
    shares = [family.mean(one.shares) for one in clusterings]
    if len(own) == 3:
        hp, hw, hc = (s[0] for s in shares)
        left = np.maximum(1 - hp - hw + hc, 0.05)
        two_way = own[0] + own[1] - own[2]
        own[0] = own[0] * np.minimum(left / np.maximum(1 - hp, 0.05), 1)
        own[1] = own[1] * np.minimum(left / np.maximum(1 - hw, 0.05), 1)
        own[2] = own[0] + own[1] - two_way
    alone = np.maximum(family.variances(independent * np.sqrt(np.outer(sizes, sizes))), TINY)
    base = alone * max(min(o.sum() for o in own), 0) / alone.sum()
    pooled, degrees = [], []
    for one, variance, (h2, h3, h4) in zip(clusterings, own, shares, strict=True):
        shape = family.total(one.shares[0] * sizes)
        excess = shape * max(variance.sum() - base.sum(), 0) / shape.sum()
        target = np.maximum(base + excess, TINY)
        part = excess / target
        freedom = (1 - h2) / ((1 - part) ** 2 * h2 + 2 * part * (1 - part) * h3 / h2 + part**2 * h4 / h2**2)
        freedom = np.maximum(freedom, 1e-6)
        prior = _prior_degrees(variance / target, freedom, family.independent_members(one.covariance))
        pooled.append((freedom * variance + prior * target) / (freedom + prior))
        degrees.append(np.maximum(freedom + prior, 1))
    least = (step * 1.5 * np.where(own[0] > 1e-18 * step**2, 0, shares[0][0])) ** 2
    if len(own) == 1:
        return Uncertainty(np.array([np.maximum(pooled[0], least), 0 * least]), np.array([degrees[0]] * 2))
    p, w, c = pooled
    c = np.minimum(c, np.maximum(p, w))
    total = np.maximum(np.maximum(p + w - c, T["floor"] * p), least)
    return Uncertainty(
        np.array([np.minimum(np.maximum(p, least), total), np.maximum(total - np.maximum(p, least), 0)]),
        np.array(degrees[:2]),
    )


def _prior_degrees(ratios: np.ndarray, freedom: np.ndarray, members: float) -> np.ndarray:
    if members <= 1 + 1e-9:
        return np.zeros_like(ratios)
    noise = 2 / np.maximum(freedom, 1)
    unlike = max((np.mean((ratios - 1) ** 2) / (1 - 1 / members) - noise.mean()) / (1 + noise.mean()), 0)
    outlying = np.maximum(ratios - 1 - 3 * np.sqrt(noise), 0) ** 2 / (1 + noise)
    return 1 / ((T["het"] + unlike + outlying) / 2 + 1 / (freedom.mean() * (members - 1)))
