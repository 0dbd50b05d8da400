"""Pairs the spans of two answers one to one, so that one long span cannot stand for many."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from agreement.spans.ranges import batches, expanded, firsts
from agreement.spans.table import Spans

SPANS_AT_ONCE = 2**16


class Lists:
    """Lists of spans, each in order of start. List n has the rows from `bounds[n]` to `bounds[n + 1]`."""

    def __init__(self, start: np.ndarray, end: np.ndarray, label: np.ndarray, bounds: np.ndarray) -> None:
        self.start, self.end, self.label, self.bounds = start, end, label, bounds
        self.sizes, self.width = np.diff(bounds), end.max(initial=0) + 1

    @classmethod
    def of(cls, spans: Spans) -> "Lists":
        return cls(spans.start, spans.end, spans.label, spans.bounds)

    def near(self, lists: np.ndarray, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The range of rows in each of these lists that holds all which overlap from `start` to `end`."""
        (starts, reach), shift = self._on_one_line, lists * self.width
        first = np.searchsorted(reach, shift + start, side="right")
        return first, np.searchsorted(starts, shift + np.minimum(end, self.width))

    @cached_property
    def _on_one_line(self) -> tuple[np.ndarray, np.ndarray]:
        shift = np.repeat(np.arange(len(self.sizes)) * self.width, self.sizes)
        return shift + self.start, np.maximum.accumulate(shift + self.end)


def paired(ours: Lists, a: np.ndarray, theirs: Lists, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the spans that are partners, where each list `a` of ours meets the list `b` of theirs.

    Partners overlap. Equal spans go first, then those in one place, then those with one label, then the rest;
    and within each kind, those that share the most of their union.
    """
    meeting, mine = expanded(ours.bounds[a], ours.bounds[a + 1])
    left, other = expanded(*theirs.near(b[meeting], ours.start[mine], ours.end[mine]))
    mine = mine[left]
    overlap = theirs.end[other] > ours.start[mine]
    left, mine, other = left[overlap], mine[overlap], other[overlap]
    # A span is a different candidate in each meeting.
    right = other + (np.cumsum(theirs.sizes[b]) - theirs.bounds[b + 1])[meeting[left]]
    alone = (np.bincount(left)[left] == 1) & (np.bincount(right)[right] == 1)
    rivals = np.flatnonzero(~alone)
    rivals = rivals[_most_alike_first(ours, mine[rivals], theirs, other[rivals])]
    chosen = np.concatenate([np.flatnonzero(alone), rivals[_greedily(left[rivals], right[rivals])]])
    return mine[chosen], other[chosen]


def _most_alike_first(ours: Lists, a: np.ndarray, theirs: Lists, b: np.ndarray) -> np.ndarray:
    """Ties go by sums, which are the same whichever of the two workers comes first."""
    starts, ends = (ours.start[a], theirs.start[b]), (ours.end[a], theirs.end[b])
    shared = (np.minimum(*ends) - np.maximum(*starts)) / (np.maximum(*ends) - np.minimum(*starts))
    likeness = shared + 4 * (shared == 1) + 2 * (ours.label[a] == theirs.label[b])
    return np.lexsort((ours.label[a] + theirs.label[b], np.add(*ends), np.add(*starts), -likeness))


def _greedily(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The edges that a walk through them in order would take, using each end once.

    Each round takes at once every edge that comes first at both of its ends.
    """
    ends = np.array([left, right + left.max(initial=0) + 1])
    first, is_used = np.zeros(ends.max(initial=0) + 1, int), np.zeros(ends.max(initial=0) + 1, bool)
    free, taken = np.arange(len(left)), np.zeros(len(left), bool)
    while len(free):
        at = ends[:, free]
        first[at] = len(left)
        for side in at:
            np.minimum.at(first, side, free)
        wins = (first[at] == free).all(axis=0)
        taken[free[wins]] = is_used[at[:, wins]] = True
        free = free[~is_used[at].any(axis=0)]
    return np.flatnonzero(taken)


class Partners(NamedTuple):
    """For each span, in how many other votes it has a partner, and what those have in common with it."""

    any: np.ndarray
    same_label: np.ndarray
    equal: np.ndarray
    # Where both have a follow-up, and where that is the same.
    followed_up: np.ndarray
    same_follow_up: np.ndarray


def partners(spans: Spans) -> Partners:
    """Set each two votes on an item against each other. Votes that are alike are worked out once."""
    lists, follow_up = Lists.of(spans), spans.follow_up
    kind = _alike(spans)
    example, copies = firsts(kind), np.bincount(kind)[kind][spans.vote]
    always = np.ones(len(follow_up), bool)
    counts = (copies - 1) * np.array([always, always, always, follow_up > 0, follow_up > 0], int)
    for meeting in _meetings(spans, example[lists.sizes[example] > 0], lists.sizes):
        a, b = paired(lists, meeting[0], lists, meeting[1])
        both = (follow_up[a] > 0) & (follow_up[b] > 0)
        tests = [
            slice(None),
            spans.label[a] == spans.label[b],
            spans.same[a] == spans.same[b],
            both,
            both & (follow_up[a] == follow_up[b]),
        ]
        for count, holds in zip(counts, tests, strict=True):
            np.add.at(count, a[holds], copies[b[holds]])
            np.add.at(count, b[holds], copies[a[holds]])
    shift = spans.bounds[example[kind]] - spans.bounds[:-1]
    return Partners(*counts[:, np.arange(len(follow_up)) + shift[spans.vote]])


def _alike(spans: Spans) -> np.ndarray:
    """A number that the votes with the same spans and follow-ups share."""
    codes = spans.same * len(spans.follow_ups) + spans.follow_up
    packed, bounds = codes.tobytes(), (spans.bounds * codes.itemsize).tolist()
    answers = map(packed.__getitem__, map(slice, bounds[:-1], bounds[1:]))
    return pd.factorize(np.fromiter(answers, object, len(bounds) - 1))[0]


def _meetings(spans: Spans, votes: np.ndarray, sizes: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each two of these votes that are on one item, a batch at a time."""
    votes = votes[np.argsort(spans.answers.item[votes], kind="stable")]
    item, later = spans.answers.item[votes], np.arange(len(votes)) + 1
    past, before = np.searchsorted(item, item, side="right"), np.cumsum(sizes[votes])
    for some in batches((past - later) * sizes[votes] + before[past - 1] - before, SPANS_AT_ONCE):
        first, second = expanded(later[some], past[some])
        yield votes[some][first], votes[second]
