"""Puts systems' outputs in an order whose every beginning is balanced. Pure functions, of numbered systems."""

import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, permutations
from math import comb
from typing import NamedTuple

# For each prompt, the systems that have an output for it, numbered from 0.
Present = Sequence[Collection[int]]
# Where a prompt has used up the sets that are due, up to so many others are tried in its place.
PROMPTS_TRIED = 12


class Drawn(NamedTuple):
    """A prompt's place in `Present`, and systems in the order in which they are stored."""

    prompt: int
    systems: tuple[int, ...]


def whole_prompts(present: Present, seed: int) -> Iterator[Drawn]:
    """Each prompt with all its systems, so that all are judged on the same prompts. The fullest come first.

    The orders are rows of random Latin squares, so each system takes each place equally often.
    """
    draw, count = random.Random(seed), _count_of(present)
    prompts = sorted(draw.sample(range(len(present)), len(present)), key=lambda prompt: -len(present[prompt]))
    for start in range(0, len(prompts), count):
        rows, columns, symbols = (draw.sample(range(count), count) for _ in range(3))
        for prompt, row in zip(prompts[start : start + count], rows, strict=False):
            order = (symbols[(row + column) % count] for column in columns)
            yield Drawn(prompt, tuple(system for system in order if system in present[prompt]))


def sets_on(systems: int, size: int) -> int:
    """How many sets a prompt with so many systems gives. More sets than it has pairs would add little."""
    return min(comb(systems, min(size, systems)), comb(systems, 2))


def balanced_sets(present: Present, size: int, seed: int) -> Iterator[Drawn]:
    """Sets of `size` systems on one prompt, each once, made one at a time as they are asked for.

    No prompt comes again before all have come. Each set takes the systems that were used least, and among
    those the ones that have met least. The first sets also link all systems, as a ranking needs.
    """
    draw = random.Random(seed)
    tally = _Tally(present, size, draw)
    left = [sets_on(len(systems), size) for systems in present]
    prompts = list(range(len(present)))
    while prompts := [prompt for prompt in prompts if left[prompt]]:
        waiting = prompts.copy()
        while waiting:
            place, systems = tally.best_among(waiting)
            prompt, waiting[place] = waiting[place], waiting[-1]
            waiting.pop()
            left[prompt] -= 1
            yield Drawn(prompt, tally.take(prompt, systems))


def _count_of(present: Present) -> int:
    return 1 + max((max(systems, default=0) for systems in present), default=0)


class _Tally:
    """What has been drawn so far."""

    def __init__(self, present: Present, size: int, draw: random.Random) -> None:
        count = _count_of(present)
        self.present, self.size, self.draw = present, size, draw
        self.uses = [0] * count
        self.meetings = [[0] * count for _ in range(count)]
        self.places = [[0] * size for _ in range(count)]
        self.stood_before: Counter[tuple[int, ...]] = Counter()
        self.on_prompt: list[dict[int, int]] = [{} for _ in present]
        self.taken: set[tuple[int, frozenset[int]]] = set()
        # Systems that are linked by their meetings share a number.
        self.group = list(range(count))
        # It settles ties, so that the order has no period for a worker's turns to fall in with.
        self.luck = [draw.random() for _ in range(count)]

    def best_among(self, waiting: list[int]) -> tuple[int, list[int]]:
        """The place of a prompt that can give a set that is due, or else the nearest to one, and that set."""
        tried = []
        # Drawn afresh each time: in a queue, the prompts that were passed over would gather at the front.
        for place in self.draw.sample(range(len(waiting)), min(PROMPTS_TRIED, len(waiting))):
            prompt = waiting[place]
            systems = list(self.present[prompt])
            size = min(self.size, len(systems))
            chosen = next(self._sets(prompt, [], systems, size))
            due = (
                next(self._sets(prompt, [], systems, size, may_repeat=True))
                if self.on_prompt[prompt]
                else chosen
            )
            if (cost := self._cost(chosen)) <= self._cost(due):
                return place, chosen
            tried.append((cost, place, chosen))
        _, place, chosen = min(tried)
        return place, chosen

    def take(self, prompt: int, systems: list[int]) -> tuple[int, ...]:
        """Count a set, and return it in the order that best evens out the systems' places."""
        self.taken.add((prompt, frozenset(systems)))
        mixed = self.draw.sample(systems, len(systems))
        order = min((tuple(mixed[n:] + mixed[:n]) for n in range(len(mixed))), key=self._wear)
        self.stood_before[order[:2]] += 1
        for place, system in enumerate(order):
            self.uses[system] += 1
            self.places[system][place] += 1
            self.on_prompt[prompt][system] = self.on_prompt[prompt].get(system, 0) + 1
            self.luck[system] = self.draw.random()
        for one, other in permutations(systems, 2):
            self.meetings[one][other] += 1
        if len(linked := {self.group[system] for system in systems}) > 1:
            self.group = [min(linked) if group in linked else group for group in self.group]
        return order

    def _sets(
        self, prompt: int, chosen: list[int], others: list[int], size: int, may_repeat: bool = False
    ) -> Iterator[list[int]]:
        """The sets that add some of `others` to `chosen`, the most wanted first."""
        if len(chosen) == size:
            if may_repeat or (prompt, frozenset(chosen)) not in self.taken:
                yield chosen
            return
        group, uses, here, luck = self.group, self.uses, self.on_prompt[prompt], self.luck
        linked = {group[system] for system in chosen}
        met = [*map(sum, zip(*(self.meetings[system] for system in chosen), strict=True))] or uses
        ranked = sorted(others, key=lambda s: (group[s] in linked, uses[s], met[s], here.get(s, 0), luck[s]))
        for place in range(len(ranked) - (size - len(chosen)) + 1):
            yield from self._sets(prompt, [*chosen, ranked[place]], ranked[place + 1 :], size, may_repeat)

    def _cost(self, systems: list[int]) -> tuple[int, int]:
        meetings = sum(self.meetings[one][other] for one, other in combinations(systems, 2))
        return sum(self.uses[system] for system in systems), meetings

    def _wear(self, order: tuple[int, ...]) -> tuple[int, int]:
        return sum(self.places[system][place] for place, system in enumerate(order)), self.stood_before[
            order[:2]
        ]
