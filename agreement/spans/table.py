"""The spans of many votes, as columns of numbers."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd

from agreement.answers import Answers
from agreement.spans.ranges import firsts, numbered
from agreement.votes import MAX_LABELS, standing_votes
from errors import UserError

MAX_OFFSET = 2**30


@dataclass(frozen=True)
class Links:
    """For each link, the rows of its two spans, and its place in `labels`."""

    source: np.ndarray
    target: np.ndarray
    label: np.ndarray
    labels: np.ndarray


@dataclass(frozen=True)
class Spans:
    """A row for each span, in order of vote, start, end and label. A vote has each such span once."""

    answers: Answers
    workers: pd.Index
    # For each item, "" where it is not known.
    texts: np.ndarray
    vote: np.ndarray
    start: np.ndarray
    end: np.ndarray
    # Places in `labels` and `follow_ups`. Follow-up 0 and chain 0 are none.
    label: np.ndarray
    follow_up: np.ndarray
    chain: np.ndarray
    labels: np.ndarray
    follow_ups: np.ndarray
    links: Links

    @classmethod
    def of(
        cls, frame: pd.DataFrame | Self, texts: pd.Series | None = None, threads: pd.Series | None = None
    ) -> Self:
        """Take a frame's votes apart. Without `texts`, they are its column `text`, if it has one."""
        if not isinstance(frame, pd.DataFrame):
            return frame
        if texts is None and "text" in frame:
            texts = texts_in(frame)
        frame, threads = standing_votes(frame, threads)
        answers = Answers.of(frame, threads)
        if any(isinstance(answer, str) for answer in answers.label):
            raise TypeError("Each label must be a list of spans, not one text.")
        sizes = np.fromiter(map(len, answers.label), int, len(answers.label))
        given = list(chain.from_iterable(answers.label))
        vote = np.repeat(np.arange(len(sizes)), sizes)
        known = pd.Series(texts, dtype=object).reindex(answers.items).fillna("").to_numpy(object)
        start, end = _offsets(given, answers, vote, known)
        label, labels = _coded([span.get("label") or "" for span in given])
        follow_up, follow_ups = _coded(["", *(span.get("follow_up") or "" for span in given)])
        chains = pd.factorize(np.array([0, *(span.get("chain") or 0 for span in given)], object))[0]
        row = numbered(vote, start, end, label)
        kept = firsts(row)
        return cls(
            answers,
            pd.Index(frame["worker"].unique()),
            known,
            vote[kept],
            start[kept],
            end[kept],
            label[kept],
            follow_up[1:][kept],
            chains[1:][kept],
            labels,
            follow_ups,
            _links(given, row, sizes, vote),
        )

    @cached_property
    def item(self) -> np.ndarray:
        return self.answers.item[self.vote]

    @cached_property
    def cast(self) -> np.ndarray:
        """The number of votes on each item."""
        return self.answers.cast

    @cached_property
    def same(self) -> np.ndarray:
        """A number that the spans with one item, start, end and label share."""
        return numbered(self.item, self.start, self.end, self.label)

    @cached_property
    def bounds(self) -> np.ndarray:
        """The first row of each vote, and then the number of rows."""
        return np.searchsorted(self.vote, np.arange(len(self.answers.item) + 1))

    @cached_property
    def lengths(self) -> np.ndarray:
        """The length of each item's text. One that is not known is taken to end with its last span."""
        lengths = np.fromiter(map(len, self.texts), int, len(self.texts))
        np.maximum.at(lengths, self.item, self.end)
        return lengths


def texts_in(frame: pd.DataFrame) -> pd.Series:
    """By item, the first `text` that its rows have."""
    texts = frame[["item", "text"]].dropna()
    return texts[texts["text"] != ""].drop_duplicates("item").set_index("item")["text"]


def _offsets(given: list[Any], answers: Answers, vote: np.ndarray, texts: np.ndarray) -> list[np.ndarray]:
    start, end = (np.array([span[key] for span in given], float) for key in ("start", "end"))
    room = np.array([len(text) or MAX_OFFSET for text in texts], int)[answers.item[vote]]
    if len(wrong := np.flatnonzero(~((start >= 0) & (start < end) & (end <= room)))):
        span, item = given[wrong[0]], answers.items[answers.item[vote[wrong[0]]]]
        raise UserError(f"The span from {span['start']} to {span['end']} is not in the text of item {item}.")
    return [start.astype(int), end.astype(int)]


def _coded(names: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    """Each name's place among the sorted names, and those."""
    codes, distinct = pd.factorize(np.array(list(map(str, names)), object), sort=True)
    if len(distinct) > MAX_LABELS:
        raise UserError(f"The spans have {len(distinct):,} different labels, and the most is {MAX_LABELS:,}.")
    return codes, distinct


def _links(given: list[Any], row: np.ndarray, sizes: np.ndarray, vote: np.ndarray) -> Links:
    """`row` has the row that each given span became."""
    found = [(at, link) for at, span in enumerate(given) if span.get("links") for link in span["links"]]
    at, to = np.array([at for at, _ in found], int), np.array([link["to"] for _, link in found], int)
    if ((to < 0) | (to >= sizes[vote[at]])).any():
        raise UserError("A link goes to a span that its answer does not have.")
    label, labels = _coded([link.get("label") or "" for _, link in found])
    source, target = row[at], row[(np.cumsum(sizes) - sizes)[vote[at]] + to]
    kept = firsts(numbered(source, target, label))
    return Links(source[kept], target[kept], label[kept], labels)
