"""The splits of a release."""

import random
from collections import Counter, defaultdict
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from reports.release.splitting import deal, groups_of, sizes_for

SHARES = st.sampled_from([(80, 10, 10), (70, 0, 30), (34, 33, 33), (100, 0, 0), (0, 50, 50), (98, 1, 1)])
LABELS = st.sampled_from(["a", "a", "a", "b", "c", None])


def dealt(groups, strata, shares, seed=0):
    return deal([f"k{n}" for n in range(len(groups))], groups, strata, shares, seed)


def error(sizes, shares):
    return max(abs(size - wanted) for size, wanted in zip(sizes, sizes_for(sum(sizes), shares), strict=True))


def sizes_of(places):
    return [places.count(place) for place in range(3)]


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 30), LABELS), min_size=1, max_size=120), SHARES, st.randoms())
def test_groups_stay_whole_and_the_order_of_items_plays_no_part(items, shares, draw):
    groups, strata = zip(*items, strict=True)
    places, by_group = dealt(groups, strata, shares), defaultdict(set)
    for group, place in zip(groups, places, strict=True):
        by_group[group].add(place)
    assert all(len(each) == 1 for each in by_group.values())
    wanted = {place for place, share in enumerate(shares) if share}
    assert set(places) <= wanted and len(set(places)) == min(len(wanted), len(by_group))
    assert error(sizes_of(places), shares) <= 2 * max(Counter(groups).values())
    order = draw.sample(range(len(items)), len(items))
    again = deal([f"k{n}" for n in order], [-groups[n] for n in order], [strata[n] for n in order], shares, 0)
    assert again == [places[n] for n in order]


@given(st.lists(LABELS, min_size=100, max_size=400), SHARES, st.integers(0, 9))
def test_without_groups_the_sizes_are_exact_and_each_label_has_its_share(strata, shares, seed):
    places = dealt(range(len(strata)), strata, shares, seed)
    assert sizes_of(places) == sizes_for(len(strata), shares)
    counts = Counter(zip(strata, places, strict=True))
    for label, place in product(set(strata), range(3)):
        assert abs(counts[label, place] - strata.count(label) * shares[place] / 100) < 2


def test_sizes_are_as_near_as_trying_every_way_gets_them():
    draw, shares, excess = random.Random(0), (60, 20, 20), []
    for _ in range(30):
        threads = [draw.randint(1, 30) for _ in range(7)]
        groups = [n for n, size in enumerate(threads) for _ in range(size)]
        ways = (
            [sum(size for size, at in zip(threads, way, strict=True) if at == place) for place in range(3)]
            for way in product(range(3), repeat=7)
        )
        best = min(error(sizes, shares) for sizes in ways if all(sizes))
        excess.append(
            error(sizes_of(dealt(groups, [draw.choice("ab") for _ in groups], shares)), shares) - best
        )
    assert max(excess) == 0


def test_threads_of_one_label_are_stratified_too_and_the_seed_matters():
    draw = random.Random(0)
    groups = [n for n in range(600) for _ in range(draw.randint(1, 8))]
    strata = ["rare" if group % 10 == 0 else "common" for group in groups]
    places = dealt(groups, strata, (80, 10, 10))
    rare = sizes_of([place for place, label in zip(places, strata, strict=True) if label == "rare"])
    assert error(sizes_of(places), (80, 10, 10)) == 0 and error(rare, (80, 10, 10)) <= 2
    assert places != dealt(groups, strata, (80, 10, 10), seed=1)


def test_a_repeated_text_ties_two_threads_together():
    first, *others, alone, also_alone = groups_of(["x", "x", "y", "y", "", ""], [1, 2, 2, 3, None, None])
    assert set(others) == {first} and len({first, alone, also_alone}) == 3
