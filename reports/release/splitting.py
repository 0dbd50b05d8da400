"""Deals items out to splits: seeded, stratified, and with each group whole."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

# Each is a step towards the asked sizes, and few are ever needed.
MOST_EXCHANGES = 200
# Of so many groups, every way to deal them can be tried.
FEW = 10


class Group(NamedTuple):
    members: list[int]
    # Each stratum that its members have, and how many.
    strata: tuple[tuple[Hashable, int], ...]


def groups_of(*ties: Sequence[Hashable]) -> list[int]:
    """For each item, a number that it shares with all that any of these columns ties it to. An empty cell ties none."""
    parent = list(range(len(ties[0])))

    def root(item: int) -> int:
        while parent[item] != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    for cells in ties:
        first: dict[Hashable, int] = {}
        for item, cell in enumerate(cells):
            if cell and (other := first.setdefault(cell, item)) != item:
                parent[root(item)] = root(other)
    return list(map(root, range(len(parent))))


def deal(
    keys: Sequence[str], groups: Sequence[int], strata: Sequence[Hashable], shares: Sequence[float], seed: int
) -> list[int]:
    """For each item, the place in `shares` of its split. The order of the items plays no part.

    Groups go, the largest first, to the split that most lacks their strata. They are then exchanged while that
    brings the sizes nearer. A split with a share stays empty only if there are too few groups.
    """
    places = [place for place, share in enumerate(shares) if share]
    dealer = Dealer([shares[place] for place in places])
    for group in _shuffled(keys, groups, strata, seed):
        dealer.give(group, min(range(len(places)), key=lambda split: dealer.cost(group, split)))
    dealer.fill_empty()
    targets = sizes_for(len(keys), dealer.shares)
    for _ in range(MOST_EXCHANGES):
        if not dealer.exchange(targets):
            break
    if keys and dealer.sizes != targets:
        dealer.try_every_way(targets)
    dealt = [0] * len(keys)
    for place, held in zip(places, dealer.held, strict=True):
        for item in (item for alike in held.values() for group in alike for item in group.members):
            dealt[item] = place
    return dealt


def sizes_for(count: int, shares: Sequence[float]) -> list[int]:
    """Whole sizes that add up to the count, by the largest remainders."""
    exact = [count * share / sum(shares) for share in shares]
    sizes = list(map(int, exact))
    for place in sorted(range(len(sizes)), key=lambda place: sizes[place] - exact[place])[
        : count - sum(sizes)
    ]:
        sizes[place] += 1
    return sizes


def _shuffled(
    keys: Sequence[str], groups: Sequence[int], strata: Sequence[Hashable], seed: int
) -> list[Group]:
    """The groups, the largest first, and those of one size in an order that follows from their keys."""
    members = defaultdict(list)
    for item, group in enumerate(groups):
        members[group].append(item)

    def rank(items: list[int]) -> tuple[int, bytes]:
        return -len(items), hashlib.sha256(f"{seed} {min(map(keys.__getitem__, items))}".encode()).digest()

    return [
        Group(
            items,
            tuple(Counter(map(strata.__getitem__, items)).items()) if items[1:] else ((strata[items[0]], 1),),
        )
        for items in sorted(members.values(), key=rank)
    ]


class Dealer:
    """What each split holds so far."""

    def __init__(self, shares: Sequence[float]) -> None:
        self.shares = shares
        self.sizes = [0] * len(shares)
        self.counts: list[dict[Hashable, int]] = [defaultdict(int) for _ in shares]
        # By their size, each split's groups.
        self.held: list[dict[int, list[Group]]] = [defaultdict(list) for _ in shares]

    def cost(self, group: Group, split: int) -> float:
        """How far the group would raise the split's chi-squared, over its size and its strata, but for a constant."""
        size, counts = len(group.members), self.counts[split]
        rise = size * (2 * self.sizes[split] + size)
        for stratum, count in group.strata:
            rise += count * (2 * counts[stratum] + count)
        return rise / self.shares[split]

    def give(self, group: Group, split: int) -> None:
        self.held[split][len(group.members)].append(group)
        self._count(group, split, 1)

    def move(self, size: int, source: int, target: int) -> None:
        """Move the group of this size that suits the target best."""
        group = min(
            self.held[source][size], key=lambda each: self.cost(each, target) - self.cost(each, source)
        )
        self._take(group, source)
        self.give(group, target)

    def fill_empty(self) -> None:
        # The last split, which is the test set, comes first.
        for target in reversed(range(len(self.shares))):
            spare = [
                (min(held), split) for split, held in enumerate(self.held) if held and self._can_spare(split)
            ]
            if spare and not self.sizes[target]:
                self.move(*min(spare), target)

    def exchange(self, targets: Sequence[int]) -> bool:
        """Make the move or the swap that brings the sizes nearest. False if none brings them nearer."""
        gain, best = 0, None
        for source, target in permutations(range(len(targets)), 2):
            excess = (self.sizes[source] - targets[source]) - (self.sizes[target] - targets[target])
            if excess < 2 or not self.sizes[source]:
                continue
            out = np.array(sorted(self.held[source]))
            back = np.array([*([0] if self._can_spare(source) else []), *sorted(self.held[target])], int)
            net = out[:, None] - back
            # Half the fall in the sum of squared errors.
            gains = net * (excess - net)
            if gains.size and gains.max() > gain:
                row, column = np.unravel_index(gains.argmax(), gains.shape)
                gain, best = gains.max(), (source, target, int(out[row]), int(back[column]))
        if not best:
            return False
        source, target, size, size_back = best
        self.move(size, source, target)
        if size_back:
            self.move(size_back, target, source)
        return True

    def try_every_way(self, targets: Sequence[int]) -> None:
        """Deal a few groups of all sizes again, the best way there is. With few threads, a swap is too coarse."""
        placed = [
            (group, n) for n, held in enumerate(self.held) for alike in held.values() for group in alike
        ]
        placed.sort(key=lambda each: len(each[0].members))
        few = placed[:: -(-len(placed) // FEW)]
        splits, weights = range(len(targets)), np.array([len(group.members) for group, _ in few])
        # The first way is the present one, which so wins a tie.
        ways = np.array([[split for _, split in few], *product(splits, repeat=len(few))])
        sizes = np.stack([(ways == split) @ weights for split in splits], axis=1)
        sizes += self.sizes - sizes[0]
        errors = abs(sizes - targets)
        best = np.lexsort(((errors**2).sum(axis=1), errors.max(axis=1), (sizes == 0).sum(axis=1)))[0]
        for (group, source), target in zip(few, ways[best].tolist(), strict=True):
            self._take(group, source)
            self.give(group, target)

    def _take(self, group: Group, split: int) -> None:
        held, size = self.held[split], len(group.members)
        held[size].remove(group)
        if not held[size]:
            del held[size]
        self._count(group, split, -1)

    def _can_spare(self, split: int) -> bool:
        return self.sizes[split] > min(self.held[split])

    def _count(self, group: Group, split: int, sign: int) -> None:
        self.sizes[split] += sign * len(group.members)
        for stratum, count in group.strata:
            self.counts[split][stratum] += sign * count
