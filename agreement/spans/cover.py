"""Which votes cover which stretch of text, with which label."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from agreement.spans.ranges import expanded, firsts, numbered, united
from agreement.spans.table import Spans


@dataclass(frozen=True)
class Cover:
    """The texts are cut into pieces wherever a span starts or ends, so that the cost follows the spans.

    A cell is a piece with a label that someone gave it, and a mark is one vote's part in a cell.
    """

    # Piece n runs from edge n to edge n + 1.
    edges: np.ndarray
    # For each cell, in order of label and then piece.
    piece: np.ndarray
    label: np.ndarray
    item: np.ndarray
    # For each mark. `run` is its place in `run_start` and `run_end`.
    cell: np.ndarray
    vote: np.ndarray
    run: np.ndarray
    # The pieces of each span, where a vote's spans of one label that overlap are one.
    run_start: np.ndarray
    run_end: np.ndarray

    @classmethod
    def of(cls, spans: Spans, start: np.ndarray, end: np.ndarray) -> Self:
        """`start` and `end` place each span on one line, on which no two items meet."""
        member, start, end = united(spans.vote * len(spans.labels) + spans.label, start, end)
        edges, places = np.unique(np.array([start, end]), return_inverse=True)
        run, piece = expanded(*places)
        vote, label = spans.vote[member][run], spans.label[member][run]
        cell = numbered(label, piece)
        one = firsts(cell)
        return cls(edges, piece[one], label[one], spans.answers.item[vote[one]], cell, vote, run, *places)

    @property
    def size(self) -> np.ndarray:
        """The length of each cell."""
        return np.diff(self.edges)[self.piece]

    @property
    def votes(self) -> np.ndarray:
        """How many votes each cell has."""
        return np.bincount(self.cell)
