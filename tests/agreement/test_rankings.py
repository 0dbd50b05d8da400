import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import agreement
from agreement import concordance, summarise_rankings
from tests.agreement.frames import exactly, frame_of


def rankings_of(*items):
    """Each text is one item. Its votes stand apart, with a letter for each thing and a dash for none."""
    return frame_of(*([list(vote.strip("-")) for vote in item.split()] for item in items))


def test_by_hand():
    # The first item's sums of ranks are 2, 5 and 5, so its W is 12 * 6 / (4 * 24).
    found = summarise_rankings(rankings_of("abc acb", "da da da", "ba"))
    assert (found["kendall_w"]["value"], found["kendall_w"]["n"]) == (0.875, 2)
    assert found["spearman"]["value"] == 0.75
    ranks = [(thing, rank["value"], rank["n"]) for thing, rank in found["mean_ranks"].items()]
    assert ranks == [("d", 1, 1), ("a", 5 / 3, 3), ("b", 1.75, 2), ("c", 2.5, 1)]


@pytest.mark.parametrize("seed", range(4))
def test_concordance_matches_scipy(seed):
    draw = np.random.default_rng(seed)
    items, w, rho = [], [], []
    for m, k in draw.integers(3, 7, (12, 2)):
        things = draw.choice(list("abcdefghij"), k, replace=False)
        ranks = np.array([draw.permutation(k) for _ in range(m)])
        items.append([things[np.argsort(row)].tolist() for row in ranks])
        w.append(stats.friedmanchisquare(*ranks.T).statistic / (m * (k - 1)))
        rho.append(np.mean([stats.spearmanr(a, b).statistic for a, b in combinations(ranks, 2)]))
    frame = frame_of(*items).sample(frac=1, random_state=seed)
    assert [each.value for each in concordance(frame)] == exactly([np.mean(w), np.mean(rho)])
    for rank in agreement.mean_ranks(frame).values():
        assert rank.n == 1 or 1 <= rank.low <= rank.value <= rank.high <= 6


def test_rankings_are_compared_on_what_all_of_them_list():
    assert concordance(rankings_of("xabc acyb -")) == concordance(rankings_of("abc acb"))


@pytest.mark.parametrize("items", [[], ["ab"], ["ab", "ba"], ["a a"], ["- -"], ["ab cd"]])
def test_concordance_is_undefined_without_two_rankings_of_two_things(items):
    found = summarise_rankings(rankings_of(*items))
    json.dumps(found, allow_nan=False)
    assert found["kendall_w"]["reason"] and found["spearman"]["reason"]
    agreement.consensus_orders(rankings_of(*items))


def test_a_thing_cannot_be_ranked_twice():
    with pytest.raises(ValueError, match="twice"):
        summarise_rankings(rankings_of("aba"))


def test_a_tie_in_the_consensus_is_reported():
    found = agreement.consensus_orders(rankings_of("cba cab", "ba ba ab", "-"))
    assert found.to_numpy().tolist() == [
        [None, "tie", [["c"], ["a", "b"]], 2],
        [["b", "a"], "consensus", [["b"], ["a"]], 3],
    ]


def test_one_rater_against_another():
    first, second = (pd.Series(map(list, orders)) for orders in (["abc", "xy", "ab"], ["acb", "yx"]))
    found = agreement.compare_rankings(first, second).spearman
    assert (found.value, found.n) == (-0.25, 2)
    assert agreement.compare_rankings(first[2:], second).spearman.reason == "they share no item"
