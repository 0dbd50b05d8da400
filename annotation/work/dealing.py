"""Deals pages out among a team, as a pure function. `shares` reads its input and stores its result."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple


class Hand(NamedTuple):
    """A page of the round. Members are named by their ids."""

    id: int
    # How many more people it needs.
    wanted: int
    # Those who have done it, or are doing it.
    doing: Collection[int] = ()
    # Those who cannot be dealt it for another reason, such as that they skipped it.
    barred: Collection[int] = ()


def deal(pages: Sequence[Hand], room: Mapping[int, int]) -> dict[int, list[int]]:
    """By page, the members who are to do it. `room` has, for each member, the most pages that they can be dealt.

    Members end with equal totals, counting what they have done, and each pair with about as many pages in common.
    """
    table = _Table(room)
    for page in pages:
        table.count(page.doing)
    open_pages = [page for page in pages if page.wanted > 0]
    # Pages that leave the least choice go first, and those for one person last, where they even out the totals.
    open_pages.sort(key=lambda page: (-len(page.doing) - len(page.barred), -page.wanted))
    for page in open_pages:
        table.fill(page)
    while table.even_out(reversed(open_pages)):
        pass
    return {page: members for page, members in table.dealt.items() if members}


class _Table:
    def __init__(self, room: Mapping[int, int]) -> None:
        self.room = dict(room)
        self.totals = dict.fromkeys(room, 0)
        self.in_common: dict[int, Counter[int]] = defaultdict(Counter)
        self.dealt: dict[int, list[int]] = defaultdict(list)

    def count(self, doing: Collection[int]) -> None:
        for member in doing:
            self.totals[member] += 1
        for one, other in permutations(doing, 2):
            self.in_common[one][other] += 1

    def fill(self, page: Hand) -> None:
        free = self._free_for(page)
        for _ in range(min(page.wanted, len(free))):
            free.remove(member := self._best(page, free))
            self._change(page, member, 1)

    def even_out(self, pages: Iterable[Hand]) -> bool:
        """Pass pages on to members who have at least two fewer. False if none could be."""
        moved, least = False, min(self.totals.values(), default=0)
        for page in pages:
            for giver in [member for member in self.dealt[page.id] if self.totals[member] > least + 1]:
                if takers := [m for m in self._free_for(page) if self.totals[m] < self.totals[giver] - 1]:
                    self._change(page, giver, -1)
                    self._change(page, self._best(page, takers), 1)
                    moved, least = True, min(self.totals.values())
        return moved

    def _free_for(self, page: Hand) -> list[int]:
        taken = {*page.doing, *page.barred, *self.dealt[page.id]}
        return [member for member, room in self.room.items() if room > 0 and member not in taken]

    def _best(self, page: Hand, members: list[int]) -> int:
        """Whoever has the fewest pages, in all and in common with those who are on this one.

        The latter count double, or the same people would keep meeting. `even_out` sees to the totals.
        """
        costs = [self.totals[member] for member in members]
        for other in (*page.doing, *self.dealt[page.id]):
            shared = self.in_common[other]
            costs = [cost + 2 * shared[member] for cost, member in zip(costs, members, strict=True)]
        return members[costs.index(min(costs))]

    def _change(self, page: Hand, member: int, step: int) -> None:
        """Give a member the page, or with -1 take it away."""
        dealt = self.dealt[page.id]
        if step < 0:
            dealt.remove(member)
        for other in (*page.doing, *dealt):
            self.in_common[member][other] += step
            self.in_common[other][member] += step
        if step > 0:
            dealt.append(member)
        self.totals[member] += step
        self.room[member] -= step
