"""Pairs each answered question with an unanswered one that was asked close to it."""

import hashlib
import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from annotation.datasets.columns import Columns
from annotation.datasets.drafts import ItemDraft, QuestionDraft

COLUMNS = Columns(
    ["id_a", "text_a", "id_b", "text_b"],
    text="text_a",
    other="text_b",
    ids=["id_a", "id_b"],
    label="answered",
)


def nearest_pairs(places: Sequence[float], answered: Sequence[bool], max_gap: float) -> list[tuple[int, int]]:
    """Indices of pairs, given places in rising order: the closest two first, then the closest of the rest.

    The closest unlike two are always side by side among those left, so only neighbours are compared.
    Equal gaps are taken from the start, which makes two pairs of neighbours out of A U A U.

    >>> nearest_pairs([0, 50, 60, 200], [True, True, False, False], max_gap=math.inf)
    [(0, 3), (1, 2)]
    """
    count = len(places)
    before, after = list(range(-1, count - 1)), list(range(1, count + 1))
    candidates: list[tuple[float, int, int]] = []

    def consider(left: int, right: int) -> None:
        unlike = left >= 0 and right < count and answered[left] != answered[right]
        if unlike and places[right] - places[left] <= max_gap:
            heapq.heappush(candidates, (places[right] - places[left], left, right))

    for index in range(count - 1):
        consider(index, index + 1)
    pairs, used = [], [False] * count
    while candidates:
        _, left, right = heapq.heappop(candidates)
        if used[left] or used[right]:
            continue
        used[left] = used[right] = True
        pairs.append((left, right))
        outer_left, outer_right = before[left], after[right]
        if outer_left >= 0:
            after[outer_left] = outer_right
        if outer_right < count:
            before[outer_right] = outer_left
        consider(outer_left, outer_right)
    return sorted(pairs)


def draw(seed: int, *names: str) -> bytes:
    """A random value that depends on nothing but the seed and the names."""
    return hashlib.blake2b("\0".join([str(seed), *names]).encode(), digest_size=8).digest()


def pair_questions(questions: Iterable[QuestionDraft], max_gap_seconds: float, seed: int) -> list[ItemDraft]:
    """Pair within each thread. Where a thread has no times, the order given stands in, with no limit."""
    threads = defaultdict(list)
    for question in questions:
        threads[question.thread].append(question)
    return [item for key in sorted(threads) for item in pair_thread(threads[key], max_gap_seconds, seed)]


def pair_thread(questions: list[QuestionDraft], max_gap_seconds: float, seed: int) -> list[ItemDraft]:
    timed = all(question.asked_at is not None for question in questions)
    places = [(each.asked_at or 0.0) if timed else index for index, each in enumerate(questions)]
    # Half the threads are read backwards, so that ties favour neither the earlier nor the later neighbour.
    direction = 1 if draw(seed, questions[0].thread)[0] % 2 else -1
    line = sorted(
        (direction * place, draw(seed, question.key), question)
        for place, question in zip(places, questions, strict=True)
    )
    items = []
    for left, right in nearest_pairs(
        [place for place, _, _ in line],
        [question.answered for _, _, question in line],
        max_gap_seconds if timed else math.inf,
    ):
        gap = line[right][0] - line[left][0]
        items.append(pair_item(line[left][2], line[right][2], gap if timed else None, seed))
    return items


def pair_item(one: QuestionDraft, other: QuestionDraft, gap: float | None, seed: int) -> ItemDraft:
    """Which question is A is drawn from the ids alone, so neither order nor key betrays the answer."""
    first, second = sorted((one, other), key=lambda question: draw(seed, "option", question.key))
    return ItemDraft(
        key=f"{first.key}+{second.key}",
        thread=first.thread,
        fields={"id_a": first.key, "text_a": first.text, "id_b": second.key, "text_b": second.text},
        truth="A" if first.answered else "B",
        gap_seconds=gap,
    )
