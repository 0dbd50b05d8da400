"""Which spans a crowd's answer has."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from agreement.spans import reliability
from agreement.spans.cover import Cover
from agreement.spans.pairing import Lists
from agreement.spans.ranges import expanded, firsts, numbered, summed, united
from agreement.spans.table import Spans
from agreement.truth import infer
from agreement.truth.inference import TIE
from agreement.votes import Votes

MODELS = {"dawid_skene": reliability.dawid_skene, "best": reliability.best}


class Chosen(NamedTuple):
    # A column of item, start, end and label for each span, in that order.
    spans: np.ndarray
    # For each vote.
    weight: np.ndarray
    # The items on which something was left out for a tie.
    tied: np.ndarray


def by_stretches(spans: Spans, method: str) -> Chosen:
    """Vote on each stretch of text. The gap between two characters is one too, so neighbours stay apart."""
    origin = reliability.origins(spans)
    start, end = origin[spans.item] + 2 * spans.start + 1, origin[spans.item] + 2 * spans.end
    cover = Cover.of(spans, start, end)
    lead = 2 * cover.votes - spans.cast[cover.item]
    kept, weight, tied = lead > 0, np.ones(len(spans.answers.item)), cover.item[lead == 0]
    if method != "majority" and len(start):
        chance, weight = MODELS[method](spans, cover)
        kept, tied = _backed_by_finders(cover, kept | (chance > 0.5), weight), tied[:0]

    # Each label has a line of its own.
    width = end.max(initial=0) + 1
    start, end, shift = start + spans.label * width, end + spans.label * width, cover.label[kept] * width
    pieces = (cover.edges[cover.piece[kept] + side] + shift for side in (0, 1))
    runs = _within_marked_edges(_joined(*pieces), start, end)
    # Stretches cannot tell spans of one label that overlap. Those stand if most votes have just them.
    nested = _nested_majority(spans)
    runs = runs[:, ~_is_inside(runs, _joined(start[nested], end[nested]))]
    label, runs = np.divmod(np.concatenate([runs, [start[nested], end[nested]]], axis=1), width)
    item = np.searchsorted(origin, runs[0], side="right") - 1
    found = np.array([item, *(runs - origin[item]) // 2, label[0]])
    is_blank = [spans.texts[at][first:past].isspace() for at, first, past in found[:3].T.tolist()]
    return Chosen(_in_order(found[:, ~np.array(is_blank, bool)]), weight, tied)


def by_places(spans: Spans, method: str) -> Chosen:
    """Where the spans were given, only choose the label of each, as for a question with one label."""
    table = np.array([spans.item, spans.start, spans.end, spans.label])
    is_open = np.bincount(spans.same)[spans.same] < spans.cast[spans.item]
    place = numbered(*table[:3])
    votes = pd.DataFrame({"item": place, "worker": spans.answers.worker[spans.vote], "label": spans.label})
    labels = infer(Votes.of(votes), method).labels["label"].to_numpy(float)[place]
    chosen = table[:, ~is_open | (labels == spans.label)]
    return Chosen(_in_order(chosen), np.ones(len(spans.answers.item)), spans.item[np.isnan(labels)])


def _backed_by_finders(cover: Cover, found: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Those of the cells that have most of the weight of the votes which marked any of their run, in any way.

    A model may find a span that few saw. Where it ends, and what it is, is for those few to say.
    """
    _, start, end = united(cover.label[found], cover.piece[found], cover.piece[found] + 1)
    marked = cover.piece[cover.cell]
    order = np.argsort(marked, kind="stable")
    run, mark = expanded(*np.searchsorted(marked[order], [start, end]))
    vote = cover.vote[order[mark]]
    once = firsts(numbered(run, vote))
    present = np.repeat(summed(run[once], weight[vote[once]], len(start)), end - start)
    backed = found.copy()
    backed[found] = 2 * np.bincount(cover.cell, weight[cover.vote])[found] > present + TIE
    return backed


def _joined(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return np.array(united(np.zeros_like(start), start, end)[1:])


def _within_marked_edges(runs: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Shorten each run until it starts where some span starts, and ends where one ends."""
    starts, ends = np.append(np.sort(start), end.max(initial=0)), np.append(0, np.sort(end))
    first = starts[np.searchsorted(starts, runs[0])]
    past = ends[np.searchsorted(ends, runs[1], side="right") - 1]
    return np.array([first, past])[:, first < past]


def _is_inside(runs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether each run lies in one of the others, which are in order and apart."""
    return np.append(0, others[1])[np.searchsorted(others[0], runs[0], side="right")] >= runs[1]


def _nested_majority(spans: Spans) -> np.ndarray:
    """A row for each span that most votes have, and that overlaps another of its label in any of them."""
    order = np.lexsort((spans.label, spans.vote))
    group = numbered(spans.vote, spans.label)[order]
    start, end = spans.start[order], spans.end[order]
    lists = Lists(start, end, spans.label[order], np.searchsorted(group, np.arange(len(group) + 1)))
    first, past = lists.near(group, start, end)
    rows = order[past - first > 1]
    rows = rows[2 * np.bincount(spans.same)[spans.same[rows]] > spans.cast[spans.item[rows]]]
    return rows[firsts(spans.same[rows])]


def _in_order(table: np.ndarray) -> np.ndarray:
    return table[:, firsts(numbered(*table))]
