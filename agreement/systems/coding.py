"""Votes as arrays of numbers, and the linear form in which each model hands its estimates on."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from agreement.systems.judgments import Judgments
from errors import UserError

MAX_SYSTEMS = 500


@dataclass(frozen=True)
class Coded:
    """Judgments with their systems, prompts and workers numbered from 0."""

    names: list[str]
    # A row for each vote, with its system or its two.
    systems: np.ndarray
    outcome: np.ndarray
    # The number of each row's "prompts" and "workers", where they are known.
    units: dict[str, np.ndarray]
    prompt_names: pd.Index
    # The vote that each row belongs to. A ranking has several rows.
    vote: np.ndarray

    @classmethod
    def of(cls, judgments: Judgments) -> "Coded":
        votes = judgments.votes
        sides = ["a", "b"] if judgments.is_paired else ["system"]
        codes, names = pd.factorize(pd.concat([votes[side] for side in sides]), sort=True)
        if not len(names):
            raise UserError("There are no votes to rank.")
        if len(names) > MAX_SYSTEMS:
            raise UserError(
                f"There are {len(names):,} systems, and the most that can be ranked is {MAX_SYSTEMS}."
            )
        units = {f"{name}s": pd.factorize(votes[name]) for name in ("prompt", "worker") if name in votes}
        return cls(
            names=[str(name) for name in names],
            systems=codes.reshape(len(sides), -1).T,
            outcome=votes["won" if judgments.is_paired else "score"].to_numpy(float),
            units={name: numbers for name, (numbers, _) in units.items()},
            prompt_names=units["prompts"][1] if "prompts" in units else pd.Index([]),
            vote=pd.factorize(votes["vote"])[0] if "vote" in votes else np.arange(len(votes)),
        )

    def count(self, unit: str) -> int:
        """The number of prompts or workers, or 0 where they are unknown."""
        return int(self.units[unit].max()) + 1 if unit in self.units else 0

    def by_system(self, numbers: np.ndarray) -> np.ndarray:
        """For each system, how many different `numbers` its rows have."""
        size = len(self.names)
        keys = np.sort((numbers[:, None] * size + self.systems).ravel())
        return np.bincount(keys[_starts(keys)] % size, minlength=size)

    def varies(self, numbers: np.ndarray) -> bool:
        """Whether the rows of any system have two different `numbers`."""
        last = np.empty(len(self.names), int)
        last[self.systems] = numbers[:, None]
        return bool((last[self.systems] != numbers[:, None]).any())


@dataclass(frozen=True)
class Linear:
    """Estimates whose errors are close to `bread` times a sum over the votes, as in a sandwich estimator.

    The estimates are the systems' scores, then the covariates' effects. Row i of the votes adds `terms[i]`
    to the places `columns[i]` of that sum, and `information[i]` is how much it tells about each.
    """

    method: str
    values: np.ndarray
    bread: np.ndarray
    columns: np.ndarray
    terms: np.ndarray
    information: np.ndarray
    # The estimates' covariance if the votes were independent, up to a factor.
    independent: np.ndarray
    # How far a score would move if each of its votes moved by the least that a vote can.
    step: float
    # Scores can be compared only within a group.
    groups: np.ndarray
    # By kind of unit and by column, where it is below 1: see `Balance.seen`.
    seen: dict[str, np.ndarray] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def only_effect(self, place: int) -> "Linear":
        """The same for one covariate's effect alone, whose variance is then quick to find."""
        return replace(
            self,
            values=self.values[[place]],
            bread=np.ones((1, 1)),
            columns=np.zeros((len(self.columns), 1), int),
            terms=(self.bread[place][self.columns] * self.terms).sum(axis=1, keepdims=True),
            information=self.information[:, self.columns[0] == place],
            independent=self.independent[np.ix_([place], [place])],
            seen={},
        )


def crossed(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the combinations of two numberings."""
    return numbered(first * (int(second.max()) + 1) + second)[0]


def numbered(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each key's place among the different keys, and those in order. Faster than hashing or `np.unique`."""
    top, bits = int(keys.max()), len(keys).bit_length()
    if top < 4 * len(keys):
        used = np.bincount(keys) > 0
        return (np.cumsum(used) - 1)[keys], np.flatnonzero(used)
    if top.bit_length() + bits > 63:
        return np.unique(keys, return_inverse=True)[::-1]
    # A plain sort is several times as fast as an argsort, so each key carries its row in its low bits.
    packed = np.sort(keys << bits | np.arange(len(keys)))
    ordered, places = packed >> bits, np.empty(len(keys), int)
    starts = _starts(ordered)
    places[packed & (1 << bits) - 1] = np.cumsum(starts) - 1
    return places, ordered[starts]


def _starts(ordered: np.ndarray) -> np.ndarray:
    return np.concatenate([[True], ordered[1:] != ordered[:-1]])


def by_row(columns: np.ndarray, values: np.ndarray, width: int) -> sparse.csr_array:
    """A sparse matrix whose row i has `values[i]` at `columns[i]`."""
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    return sparse.csr_array((values.ravel(), columns.ravel(), starts), shape=(len(columns), width), copy=True)


def with_covariates(systems: np.ndarray, size: int, covariates: np.ndarray) -> np.ndarray:
    """Each row's columns in a model: those of its systems, then one for each covariate."""
    return np.hstack([systems, np.broadcast_to(size + np.arange(covariates.shape[1]), covariates.shape)])


def invert(information: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A generalised inverse of an information matrix, and which of its estimates the votes cannot fix."""
    scale = np.sqrt(np.maximum(np.diag(information), 0))
    scale[scale <= 1e-7 * scale.max()] = np.inf
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    null = values < 1e-9
    inverse = (vectors[:, ~null] / values[~null]) @ vectors[:, ~null].T / np.outer(scale, scale)
    return inverse, (vectors[:, null] ** 2).sum(axis=1) > 1e-6


def without_unknown(values: np.ndarray, unknown: np.ndarray, covariates: np.ndarray) -> np.ndarray:
    """Estimates with NaN for the effects that are unknown, and for the scores too unless those covariates are 0."""
    size = len(values) - covariates.shape[1]
    entangled = (np.abs(covariates[:, unknown[size:]]) > 1e-9).any()
    return np.where(np.concatenate([np.full(size, entangled), unknown[size:]]), np.nan, values)
