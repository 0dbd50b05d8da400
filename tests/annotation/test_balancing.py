"""Every beginning of a draw is balanced."""

import random
from collections import Counter
from itertools import combinations, islice

import pytest

from annotation.datasets.balancing import balanced_sets, sets_on, whole_prompts


def spread(counts, among):
    return max(counts[each] for each in among) - min(counts[each] for each in among)


def are_linked(sets, count):
    reached = {0}
    for _ in range(count):
        reached.update(*(systems for systems in sets if reached & set(systems)))
    return len(reached) == count


@pytest.mark.parametrize("seed", range(25))
def test_any_first_sets_are_balanced_and_the_first_few_link_all_systems(seed):
    draw = random.Random(seed)
    count, prompts = draw.randint(2, 9), draw.randint(1, 15)
    size = min(draw.choice([2, 2, 3, 4]), count)
    drawn = list(balanced_sets([range(count)] * prompts, size, seed))
    assert (
        len({(p, frozenset(systems)) for p, systems in drawn}) == len(drawn) == prompts * sets_on(count, size)
    )
    assert are_linked([systems for _, systems in drawn[: -(-(count - 1) // (size - 1))]], count)
    uses, pairs, asked, places = Counter(), Counter(), Counter(), Counter()
    for prompt, systems in drawn:
        uses.update(systems), asked.update([prompt]), places.update(enumerate(systems))
        pairs.update(combinations(sorted(systems), 2))
        assert spread(asked, range(prompts)) <= 1
        assert spread(uses, range(count)) <= 3
        assert spread(pairs, list(combinations(range(count), 2))) <= 4
        assert all(spread(places, [(place, system) for place in range(size)]) <= 4 for system in systems)


@pytest.mark.parametrize("seed", range(10))
def test_where_outputs_are_missing_every_pair_that_there_is_comes_once(seed):
    draw = random.Random(seed)
    present = [set(draw.sample(range(7), draw.randint(0, 7))) for _ in range(12)]
    drawn = [(prompt, tuple(sorted(systems))) for prompt, systems in balanced_sets(present, 2, seed)]
    assert sorted(drawn) == [
        (p, pair) for p, own in enumerate(present) for pair in combinations(sorted(own), 2)
    ]


def test_the_balance_holds_while_many_prompts_use_up_their_last_pairs():
    uses = Counter()
    for _, systems in balanced_sets([range(4)] * 1000, 2, 0):
        uses.update(systems)
        assert spread(uses, range(4)) <= 4


def test_the_seed_decides_the_draw():
    first, again, other = (list(balanced_sets([range(5)] * 6, 2, seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_sample_of_fifty_million_pairs_does_not_list_them():
    drawn = list(islice(balanced_sets([range(100)] * 10_000, 2, 0), 2000))
    assert len({prompt for prompt, _ in drawn}) == 2000
    assert set(Counter(system for _, systems in drawn for system in systems).values()) == {40}


def test_each_system_takes_each_place_equally_often_and_full_prompts_come_first():
    drawn = list(whole_prompts([{0, 1}] + [range(4)] * 12, 0))
    assert drawn[-1].prompt == 0 and sorted(drawn[-1].systems) == [0, 1]
    assert set(Counter(place for _, systems in drawn[:12] for place in enumerate(systems)).values()) == {3}
