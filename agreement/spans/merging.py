"""One answer from many: the crowd's spans, with their follow-ups, links and chains."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from agreement.answers import runs, tally
from agreement.spans.choosing import by_places, by_stretches
from agreement.spans.pairing import Lists, paired
from agreement.spans.ranges import firsts, numbered, summed
from agreement.spans.scores import incidence, shared_weight
from agreement.spans.table import Spans
from agreement.truth import METHODS
from agreement.truth.inference import TIE


def merge_spans(
    frame: Spans | pd.DataFrame, texts: pd.Series | None = None, method: str = "majority", fixed: bool = False
) -> pd.DataFrame:
    """By item: `label`, the crowd's spans; `outcome`; and `votes`. With `fixed`, workers were given the spans.

    The outcome is "tie" where a span or a follow-up is left out for one, and else "majority" or "inferred".
    """
    if method not in METHODS:
        raise ValueError(f"There is no method named {method!r}: choose from {', '.join(METHODS)}.")
    spans = Spans.of(frame, texts)
    items = spans.answers.items
    table, weight, tied = (by_places if fixed else by_stretches)(spans, method)
    item, start, end, label = table
    merged: list[dict[str, Any]] = [
        {"start": first, "end": past, "label": name}
        for first, past, name in zip(start.tolist(), end.tolist(), spans.labels[label], strict=True)
    ]
    bounds = np.searchsorted(item, np.arange(len(items) + 1))
    ballot = _Ballot(spans, Lists(start, end, label, bounds), weight)
    at, follow_up, undecided = ballot.follow_ups()
    for row, name in zip(at.tolist(), spans.follow_ups[follow_up], strict=True):
        merged[row]["follow_up"] = name
    at, chain = ballot.chains()
    # Each item's chains are numbered from 1, by their first spans.
    chain = pd.factorize(chain)[0]
    for row, number in zip(at, chain - chain[np.searchsorted(item[at], item[at])] + 1, strict=True):
        merged[row]["chain"] = int(number)
    for row, target, relation in ballot.links().T.tolist():
        link = {"to": target - int(bounds[item[row]]), "label": spans.links.labels[relation]}
        merged[row].setdefault("links", []).append(link)

    outcome = np.full(len(items), "majority" if method == "majority" else "inferred", object)
    outcome[tied] = outcome[item[undecided]] = "tie"
    answers = pd.Series([merged[run] for run in runs(item, len(items))], items, object)
    return pd.DataFrame({"label": answers, "outcome": outcome, "votes": spans.cast})


class _Ballot:
    """The votes on what the merged spans carry. A vote has a say through its span that is the merged one's partner."""

    def __init__(self, spans: Spans, merged: Lists, weight: np.ndarray) -> None:
        self.spans, self.weight, self.size = spans, weight, len(merged.start)
        self.rows, partner = paired(Lists.of(spans), np.arange(len(weight)), merged, spans.answers.item)
        # For each of the workers' spans, its partner or -1.
        self.partner = np.full(len(spans.vote), -1)
        self.partner[self.rows] = partner
        self.voters = incidence(partner, spans.vote[self.rows], len(weight), self.size)

    def follow_ups(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The spans on which one follow-up has the most weight, those follow-ups, and the spans with a tie."""
        rows = self.rows[self.spans.follow_up[self.rows] > 0]
        at, choice, weight = tally(self.partner[rows], self.spans.follow_up[rows], self._weight_of(rows))
        most = np.zeros(self.size)
        np.maximum.at(most, at, weight)
        leads = weight > most[at] - TIE
        alone = np.bincount(at, leads)[at] == 1
        return at[leads & alone], choice[leads & alone], at[~alone]

    def links(self) -> np.ndarray:
        """A column of source, target and label for each link that is carried."""
        links = self.spans.links
        table = np.array([self.partner[links.source], self.partner[links.target], links.label])
        stands = (table >= 0).all(axis=0)
        table, same = table[:, stands], numbered(*table[:, stands])
        table = table[:, firsts(same)]
        weight = summed(same, self._weight_of(links.source[stands]), table.shape[1])
        return table[:, self._is_carried(table[0], table[1], weight)]

    def chains(self) -> tuple[np.ndarray, np.ndarray]:
        """The spans that are in a chain, and a number for that. Two are joined where that is carried."""
        rows = self.rows[self.spans.chain[self.rows] > 0]
        chain = numbered(self.spans.vote[rows], self.spans.chain[rows])
        members = incidence(chain, self.partner[rows], self.size)
        together = sparse.triu(members.T @ (members * self._weight_of(rows[firsts(chain)])[:, None]), 1)
        joined = self._is_carried(together.row, together.col, together.data)
        graph = incidence(together.row[joined], together.col[joined], self.size, self.size)
        group = connected_components(graph, directed=False)[1]
        at = np.flatnonzero(np.bincount(group)[group] > 1)
        return at, group[at]

    def _is_carried(self, a: np.ndarray, b: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """Whether this weight is most of that of the votes which have both spans."""
        return 2 * weight > shared_weight(self.voters, a, b, self.weight) + TIE

    def _weight_of(self, rows: np.ndarray) -> np.ndarray:
        return self.weight[self.spans.vote[rows]]
