"""How likely each stretch of text is to deserve its label, and what each worker's mark is worth.

It is Dawid and Skene's model, with each label on each character as a question of yes or no. A worker has
a chance of marking what is there, and one of marking what is not. Lengths count in spans of the usual
length, since a span is one decision however many characters it has.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, logit

from agreement.spans.cover import Cover
from agreement.spans.ranges import expanded, firsts, numbered, summed
from agreement.spans.table import Spans
from agreement.spans.words import Words
from agreement.truth.dawid_skene import SMOOTHING
from agreement.truth.hierarchical import ROW_PRIOR

ROUNDS, SETTLED = 50, 1e-3
# Even a worker who tells nothing has a say where nobody else does.
LEAST_WEIGHT = 0.01
# A fit to few spans is too sure of itself. With no more than so many, it adds nothing to a majority.
FEW_SPANS = 100
# From the chance of each cell, the log odds that something adds to it.
Hint = Callable[[np.ndarray], np.ndarray]


def dawid_skene(spans: Spans, cover: Cover) -> tuple[np.ndarray, np.ndarray]:
    """The chance of each cell, and the weight of each vote."""
    return _fit(spans, cover, SMOOTHING, 0, lambda chance: np.zeros(len(chance)))


def best(spans: Spans, cover: Cover) -> tuple[np.ndarray, np.ndarray]:
    """The same, with three more things known.

    A worker with few spans is taken for an average one. A long span says less about each of its words than
    a short one. And a word that is marked elsewhere, above all in the same text, is likelier to be here.
    """
    label, length = cover.label[cover.cell], cover.edges[cover.run_end] - cover.edges[cover.run_start]
    of_run = label[firsts(cover.run)]
    usual = summed(of_run, length, len(spans.labels))[of_run] / np.bincount(of_run)[of_run]
    chance, weight = _fit(
        spans, cover, ROW_PRIOR, np.log(length / usual)[cover.run], _word_hint(spans, cover)
    )
    return chance * len(length) / (len(length) + FEW_SPANS), weight


def origins(spans: Spans) -> np.ndarray:
    """Where each text begins on the line of a cover. Character n is at 2n + 1, and the gap before it at 2n."""
    sizes = 2 * spans.lengths + 2
    return np.cumsum(sizes) - sizes


def _fit(
    spans: Spans, cover: Cover, prior: float, discount: np.ndarray | float, hint: Hint
) -> tuple[np.ndarray, np.ndarray]:
    answers, usual = spans.answers, (spans.end - spans.start).mean()
    size, room = cover.size / 2 / usual, len(spans.labels) * (spans.lengths + 1) / usual
    marker = answers.worker[cover.vote]

    def rate(amounts: np.ndarray, met: np.ndarray, prior: float) -> np.ndarray:
        """For each vote, the share that its worker marked of what they met, drawn towards the crowd's."""
        marked = summed(marker, amounts[cover.cell], len(spans.workers))
        met = np.bincount(answers.worker, met[answers.item])
        crowd = (marked.sum() + 0.5) / (met.sum() + 1)
        return ((marked + prior * crowd) / (met + prior))[answers.worker]

    chance = cover.votes / spans.cast[cover.item]
    for _ in range(ROUNDS):
        there = summed(cover.item, chance * size, len(room))
        odds = there.sum() / (room - there).sum()
        finds = rate(chance * size, there, prior)
        invents = np.minimum(rate((1 - chance) * size, room - there, prior / odds), finds)
        weight = np.maximum(logit(finds) - logit(invents), LEAST_WEIGHT)
        unmarked = np.bincount(answers.item, np.log((1 - finds) / (1 - invents)))
        marks = np.bincount(cover.cell, np.maximum(weight[cover.vote] - discount, 0))
        before = chance
        chance = expit(np.log(odds) + unmarked[cover.item] + marks + hint(chance)).clip(1e-6, 1 - 1e-6)
        if np.abs(chance - before).max() < SETTLED:
            break
    return chance, weight


def _word_hint(spans: Spans, cover: Cover) -> Hint:
    """What the words of a cell's spans add to its log odds, by how often they have its label in other places."""
    words = Words.of(spans.texts)
    form, item_of_word = words.forms(), np.repeat(np.arange(len(spans.texts)), words.counts())
    origin = origins(spans)

    def words_in(item: np.ndarray, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return words.touched(item, *((cover.edges[at] - origin[item]) // 2 for at in (start, end)))

    # A use is a word with a label that someone gave it. It belongs to the first cell that has part of it.
    cell, word = expanded(*words_in(cover.item, cover.piece, cover.piece + 1))
    keys, once = np.unique(cover.label[cell] * len(form) + word, return_index=True)
    cell, word = cell[once], word[once]
    label, in_text = cover.label[cell], numbered(item_of_word, form)
    anywhere, here = numbered(label, form[word]), numbered(label, in_text[word])
    seen_here = np.bincount(in_text)[in_text[word]]
    seen_elsewhere = np.bincount(form)[form[word]] - seen_here
    of_run = cover.cell[firsts(cover.run)]
    first, past = (
        np.searchsorted(keys, cover.label[of_run] * len(form) + edge)
        for edge in words_in(cover.item[of_run], cover.run_start, cover.run_end)
    )

    def hint(chance: np.ndarray) -> np.ndarray:
        own = chance[cell]
        usual = (summed(label, own, len(spans.labels))[label] + 0.5) / (len(form) + 1)
        marked_here = np.bincount(here, own)[here]
        elsewhere = np.bincount(anywhere, own)[anywhere] - marked_here
        expected = (elsewhere + ROW_PRIOR * usual) / (seen_elsewhere + ROW_PRIOR)
        expected = (marked_here - own + ROW_PRIOR * expected) / (seen_here - 1 + ROW_PRIOR)
        sums = np.concatenate([[0], np.cumsum(logit(expected) - logit(usual))])
        by_run = (sums[past] - sums[first]) / np.maximum(past - first, 1)
        return np.bincount(cover.cell, by_run[cover.run]) / cover.votes

    return hint
