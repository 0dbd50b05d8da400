"""How far the other votes on an item back each span, word, link and member of a chain."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from agreement.spans.cover import Cover
from agreement.spans.pairing import Partners, partners
from agreement.spans.ranges import batches, firsts, numbered
from agreement.spans.table import Spans
from agreement.spans.words import Words

CELLS_AT_ONCE = 2**21


class Backing(NamedTuple):
    """For each thing that a vote has: its label, how many other votes could back it, and how many do."""

    vote: np.ndarray
    label: np.ndarray
    tries: np.ndarray
    hits: np.ndarray

    def only(self, rows: np.ndarray) -> "Backing":
        return Backing(*(column[rows] for column in self))


class Scores:
    """Each kind of backing, worked out when it is first wanted."""

    def __init__(self, spans: Spans) -> None:
        self.spans = spans
        # For each vote, the number of others on its item.
        self.others = spans.cast[spans.answers.item] - 1

    @cached_property
    def partners(self) -> Partners:
        return partners(self.spans)

    @cached_property
    def text(self) -> Words:
        return Words.of(self.spans.texts)

    @cached_property
    def word_cover(self) -> Cover:
        spans = self.spans
        return Cover.of(spans, *self.text.touched(spans.item, spans.start, spans.end))

    @property
    def exact(self) -> Backing:
        return self._of_all(self.spans.vote, self.spans.label, _copies(self.spans.same))

    @property
    def overlap(self) -> Backing:
        return self._of_all(self.spans.vote, self.spans.label, self.partners.same_label)

    @property
    def words(self) -> Backing:
        return self._by_length(self.word_cover)

    @property
    def characters(self) -> Backing:
        """Like `words`, where the texts are not at hand."""
        spans = self.spans
        origin = (np.cumsum(spans.lengths) - spans.lengths)[spans.item]
        return self._by_length(Cover.of(spans, origin + spans.start, origin + spans.end))

    @property
    def labels(self) -> Backing:
        """Only a vote in which the span has a partner could back its label."""
        return Backing(self.spans.vote, self.spans.label, self.partners.any, self.partners.same_label)

    @property
    def follow_ups(self) -> Backing:
        found = self.partners
        return Backing(self.spans.vote, self.spans.follow_up, found.followed_up, found.same_follow_up)

    @cached_property
    def relations(self) -> Backing:
        spans, links = self.spans, self.spans.links
        same = numbered(spans.same[links.source], spans.same[links.target], links.label)
        return self._of_all(spans.vote[links.source], links.label, _copies(same))

    @property
    def relations_given_spans(self) -> Backing:
        """Only a vote that has both of its spans could back a link."""
        spans, links = self.spans, self.spans.links
        source, target = spans.same[links.source], spans.same[links.target]
        ends = numbered(source, target)
        one, voters = firsts(ends), incidence(spans.same, spans.vote, len(self.others))
        with_both = shared_weight(voters, source[one], target[one], np.ones(len(self.others)))
        return self.relations._replace(tries=with_both[ends] - 1)

    @property
    def chains(self) -> Backing:
        """By LEA: another vote backs a member by the share of its fellows that it also puts with it.

        A member is a place, whatever its label.
        """
        spans, rows = self.spans, np.flatnonzero(self.spans.chain)
        place = numbered(spans.item[rows], spans.start[rows], spans.end[rows])
        once = firsts(numbered(spans.vote[rows], place))
        rows, place = rows[once], place[once]
        chain = numbered(spans.vote[rows], spans.chain[rows])
        members, size = incidence(chain, place, len(place)), np.bincount(chain)
        chains_at, together = members.T.tocsr(), np.zeros(len(size))
        for some in batches(np.bincount(chain, np.bincount(place)[place]).astype(int), CELLS_AT_ONCE):
            shared = members[some] @ chains_at
            shared.data *= shared.data - 1
            together[some] = shared.sum(axis=1)
        # Each chain has met itself too.
        hits = together / np.maximum(size * (size - 1), 1) - 1
        return self._of_all(spans.vote[rows], spans.label[rows], hits[chain]).only(size[chain] > 1)

    def _by_length(self, cover: Cover) -> Backing:
        size, label = cover.size[cover.cell], cover.label[cover.cell]
        return Backing(cover.vote, label, size * self.others[cover.vote], size * _copies(cover.cell))

    def _of_all(self, vote: np.ndarray, label: np.ndarray, hits: np.ndarray) -> Backing:
        return Backing(vote, label, self.others[vote], hits)


def incidence(rows: np.ndarray, columns: np.ndarray, width: int, height: int = 0) -> sparse.csr_array:
    """A matrix with a 1 at each row and column."""
    shape = max(height, rows.max(initial=-1) + 1), width
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def shared_weight(voters: sparse.csr_array, a: np.ndarray, b: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each two rows, the weight of the votes that both have."""
    sizes, found = np.diff(voters.indptr), np.zeros(len(a))
    for some in batches(sizes[a] + sizes[b], CELLS_AT_ONCE):
        found[some] = voters[a[some]].multiply(voters[b[some]]) @ weights
    return found


def _copies(codes: np.ndarray) -> np.ndarray:
    """How many others have each one's code."""
    return np.bincount(codes)[codes] - 1
