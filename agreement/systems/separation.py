"""Systems that Bradley-Terry cannot put on one scale: those that always win, always lose, or never meet."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, shortest_path

from agreement.systems.bradley_terry import wins
from agreement.systems.fitting import ENTANGLED, Fit
from agreement.systems.uncertainty import Family

MOST_NAMED = 5


@dataclass(frozen=True)
class Separation:
    """How the groups of a fit stand to each other."""

    fit: Fit
    wins: np.ndarray
    # Whether a chain of wins leads from each row's system to each column's, and none leads back.
    above: np.ndarray
    # Systems that are linked by votes, whoever won, share a number.
    islands: np.ndarray

    @classmethod
    def of(cls, fit: Fit) -> "Separation":
        table = wins(fit.coded)
        graph = sparse.csr_array(table > 0)
        reaches = np.isfinite(shortest_path(graph, unweighted=True))
        return cls(fit, table, reaches & ~reaches.T, connected_components(graph, directed=False)[1])

    def order(self) -> np.ndarray:
        """The systems from the best: by the groups that they stand above and below, then by score."""
        size = len(self.wins)
        standing = self.above.sum(axis=1) - self.above.sum(axis=0)
        # Whatever beat a system that was never beaten back stands before it, and the unbeaten before all.
        unbeaten = (self.wins.sum(axis=0) == 0) & (self.wins.sum(axis=1) > 0)
        groups = self.fit.linear.groups
        leaders = np.unique(groups, return_index=True)[1][groups]
        scores = np.nan_to_num(self.fit.linear.values[:size]).round(9)
        return np.lexsort((-scores, leaders, ~self.fit.scored, -standing, ~unbeaten))

    def p_values(self) -> np.ndarray:
        """Sign tests of each row's system against the columns' that it stands above. NaN where there is none.

        If the two were equal, the row's would at most break even with the column's and the better ones of its
        group, and so would the worse ones of its own group. Each prompt on which they met counts once,
        or more where the systems that have scores show that a prompt's votes are not all alike.
        """
        coded, groups = self.fit.coded, self.fit.linear.groups
        scores = np.nan_to_num(self.fit.linear.values[: len(groups)]).round(9)
        crossing = np.flatnonzero(groups[coded.systems[:, 0]] != groups[coded.systems[:, 1]])
        sides = coded.systems[crossing]
        winner, loser = np.where(coded.outcome[crossing, None] > 0.5, sides, sides[:, ::-1]).T
        units = next(iter(self.fit.sampled.values()))[crossing]
        p, worth = np.where(self.above, 1.0, np.nan), self._vote_worth()
        for system in np.unique(np.nonzero(self.above)[0]):
            rows = np.flatnonzero((groups[winner] == groups[system]) & (scores[winner] <= scores[system]))
            rows = rows[np.argsort(-scores[loser[rows]])]
            for group in np.unique(groups[loser[rows]]):
                met = rows[groups[loser[rows]] == group]
                beaten, rivals = scores[loser[met]], scores[groups == group]
                best = beaten[np.unique(units[met], return_index=True)[1]]
                votes = _at_least(beaten, rivals) * min(worth[winner[met]].min(), worth[loser[met]].min())
                p[system, groups == group] = np.minimum(
                    2 * 0.5 ** np.maximum(_at_least(best, rivals), votes), 1
                )
        return p

    def reason(self, system: int) -> str:
        """Why a system has no score."""
        groups, name = self.fit.linear.groups, self.fit.coded.names[system]
        members = groups == groups[system]
        won, lost = self.wins[members][:, ~members].sum(), self.wins[~members][:, members].sum()
        if np.isnan(self.fit.linear.values[system]):
            return ENTANGLED
        if members.sum() > 1:
            who = self._listed(members)
            if not won and not lost:
                return f"{who} never met the other systems, so they can be compared only with each other."
            if won and lost:
                return f"{who} always beat some systems and always lost to others, so they have no finite scores."
            verb = "won" if won else "lost"
            return f"{who} {verb} every comparison with the other systems, so they have no finite scores."
        if won and lost:
            return (
                f"{name} always beat some systems and always lost to the others, so it has no finite score."
            )
        if not won and not lost:
            return f"{name} never met another system, so it has no score."
        count = f"all {won + lost:,.0f} of its comparisons" if won + lost > 1 else "its only comparison"
        return f"{name} {'won' if won else 'lost'} {count}, so it has no finite score."

    def notes(self) -> list[str]:
        notes = list(
            dict.fromkeys(self.reason(system) for system in self.order() if not self.fit.scored[system])
        )
        if islands := int(self.islands.max()):
            notes.insert(
                0, f"The systems fall into {islands + 1} groups that never met, and have no order in common."
            )
        return notes

    def pair_reason(self, first: int, second: int) -> str:
        if self.above[first, second]:
            return "Every win that links them went one way, so the difference has no finite size."
        if self.islands[first] != self.islands[second]:
            return "They never met, even through other systems."
        return "They never met, and no chain of wins leads from one to the other."

    def _vote_worth(self) -> np.ndarray:
        """By system, what a vote is worth in independent ones, or 0 where too few systems have scores to tell."""
        scored = np.flatnonzero(self.fit.scored)
        if len(scored) < 5:
            return np.zeros(len(self.wins))
        family, votes = Family(scored), self.wins.sum(axis=0) + self.wins.sum(axis=1)
        ratios = family.variances(self.fit.linear.independent) / self.fit.uncertainty(family).variance
        # More votes on the same prompts are worth no more.
        return min(np.median(ratios), 1) * np.minimum(np.median(votes[scored]) / np.maximum(votes, 1), 1)

    def _listed(self, members: np.ndarray) -> str:
        names = [self.fit.coded.names[system] for system in np.flatnonzero(members)]
        if len(names) > MOST_NAMED:
            return f"{', '.join(names[: MOST_NAMED - 1])} and {len(names) - MOST_NAMED + 1} others"
        return f"{', '.join(names[:-1])} and {names[-1]}"


def _at_least(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """How many of the values reach each bound."""
    return len(values) - np.searchsorted(np.sort(values), bounds)
