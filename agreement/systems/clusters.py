"""Sums of squares by prompt, by worker, and by the two together: the parts of a two-way clustered variance."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from agreement.systems.coding import Coded, Linear, crossed, numbered

# A table of clusters and columns is multiplied in full if one cell in this many is used.
DENSE = 12
# A cluster that holds nearly all of a system's votes leaves residuals too small to scale back up.
LEAST_LEFT = 0.05


@dataclass(frozen=True)
class Balance:
    """How each estimate is spread over some clusters."""

    # The sums of the squares, cubes and fourth powers of the clusters' shares in it.
    # With n equal clusters the first is 1 / n.
    shares: np.ndarray
    # The share of the variance of the clusters' own effects that is left in their residuals.
    seen: np.ndarray


@dataclass(frozen=True)
class Clustering:
    """What one way of grouping the votes says about the estimates."""

    count: int
    # Their covariance, by the scatter of the clusters.
    covariance: np.ndarray
    balance: Balance
    # The same without what all the scores share, which drops out of their differences.
    relative_balance: Balance


def sampled_units(coded: Coded) -> dict[str, np.ndarray]:
    """The prompts and workers, if any system has two of them. Failing both, the votes."""
    varied = {name: units for name, units in coded.units.items() if coded.varies(units)}
    return varied or {"votes": coded.vote}


def clusterings(linear: Linear, units: dict[str, np.ndarray]) -> list[Clustering]:
    """One clustering for one kind of unit. For two there is a third, of their cells, which both others count.

    The estimates lean towards each cluster, so residuals are too small. Each is scaled up by the share of its
    system's votes that have neither its prompt nor its worker, which is unbiased in a balanced design.
    """
    if len(units) == 2:
        units = {**units, "cells": crossed(*units.values())}
    tables = [_Table(numbers, linear) for numbers in units.values()]
    left = 1 - tables[0].share_by_term()
    if len(tables) == 3:
        left += tables[2].share_by_term() - tables[1].share_by_term()
    terms = linear.terms / np.sqrt(np.maximum(left, LEAST_LEFT))
    relative = linear.bread - linear.bread[: len(linear.groups)].mean(axis=0)
    found = []
    for name, table in zip(units, tables, strict=True):
        squares = table.squares(terms)
        columns = Balance(table.share_powers(), linear.seen.get(name, np.ones(len(squares))))
        scatter = np.diag(squares) + 1e-12 * table.totals
        balances = (_balance(columns, bread**2 * scatter) for bread in (linear.bread, relative))
        found.append(Clustering(table.shape[0], linear.bread @ squares @ linear.bread.T, *balances))
    return found


def _balance(columns: Balance, rests: np.ndarray) -> Balance:
    """Each estimate's balance, from that of the columns and how far it `rests` on each."""
    weights = rests / np.maximum(rests.sum(axis=1, keepdims=True), 1e-300)
    return Balance(np.clip(columns.shares @ weights.T, 1e-50, 1), 1 - weights @ (1 - columns.seen))


def influence(linear: Linear, units: np.ndarray) -> np.ndarray:
    """By cluster and estimate, about how far the estimate would fall without the cluster."""
    table = _Table(units, linear)
    return table.sums(linear.terms / np.maximum(1 - table.share_by_term(), LEAST_LEFT)) @ linear.bread.T


class _Table:
    """The places of a model's terms in a table of clusters and columns."""

    def __init__(self, units: np.ndarray, linear: Linear) -> None:
        self.shape = (int(units.max()) + 1, linear.bread.shape[1])
        places, cells = numbered((units[:, None] * self.shape[1] + linear.columns).ravel())
        self.places = places.reshape(linear.columns.shape)
        rows, self.columns = np.divmod(cells, self.shape[1])
        self.starts = np.concatenate([[0], np.cumsum(np.bincount(rows))])
        information = self._cells(linear.information)
        self.totals = np.bincount(self.columns, information, self.shape[1])
        self.shares = information / np.maximum(self.totals, 1e-300)[self.columns]

    def share_by_term(self) -> np.ndarray:
        return self.shares[self.places]

    def share_powers(self) -> np.ndarray:
        square = self.shares**2
        return np.array(
            [np.bincount(self.columns, p, self.shape[1]) for p in (square, square * self.shares, square**2)]
        )

    def sums(self, terms: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((self._cells(terms), self.columns, self.starts), shape=self.shape)

    def squares(self, terms: np.ndarray) -> np.ndarray:
        sums = self.sums(terms)
        if sums.nnz * DENSE < self.shape[0] * self.shape[1]:
            return (sums.T.tocsr() @ sums).toarray()
        blocks = (sums[start : start + 10_000].toarray() for start in range(0, self.shape[0], 10_000))
        return np.sum([block.T @ block for block in blocks], axis=0)

    def _cells(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.places.ravel(), values.ravel(), len(self.columns))
