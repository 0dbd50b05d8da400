import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

from agreement import Votes, cohen_kappa, cohen_pairs, fleiss_kappa, majority, observed_agreement, vote_splits


def votes_of(*items):
    """Each text is one item, with a letter for each worker and a dot for no vote."""
    rows = [(i, w, label) for i, item in enumerate(items) for w, label in enumerate(item) if label != "."]
    return Votes.of(pd.DataFrame(rows, columns=["item", "worker", "label"]))


def test_fleiss_by_hand():
    assert fleiss_kappa(votes_of("AAA", "BBB")).value == 1
    assert fleiss_kappa(votes_of("ABC", "ABC")).value == pytest.approx(-0.5)


def test_one_label_leaves_kappa_undefined_with_a_reason():
    raw, kappa = cohen_kappa(pd.Series(["A", "A"]), pd.Series(["A", "A"]))
    assert (raw.value, kappa.value, kappa.n) == (1, None, 2) and "one label" in kappa.reason
    assert fleiss_kappa(votes_of("AA", "AA")).value is None


@pytest.mark.parametrize("items", [(), ("A",), ("A.", ".B")])
def test_no_overlap_is_undefined(items):
    votes = votes_of(*items)
    assert fleiss_kappa(votes).reason == observed_agreement(votes).reason == "no item has two votes"
    assert cohen_pairs(votes).empty and len(majority(votes)) == len(items)


def test_a_repeated_vote_counts_once_and_the_later_wins():
    votes = Votes.of(pd.DataFrame({"item": 1, "worker": ["w1", "w1", "w2"], "label": ["A", "B", "B"]}))
    assert len(votes) == 2 and observed_agreement(votes).value == 1


@given(st.lists(st.text("ABC", min_size=4, max_size=4), min_size=1, max_size=30))
def test_fleiss_matches_statsmodels(items):
    votes = votes_of(*items)
    if len(votes.labels) > 1:
        table, _ = inter_rater.aggregate_raters(np.array([list(item) for item in items]))
        assert fleiss_kappa(votes).value == pytest.approx(inter_rater.fleiss_kappa(table), abs=1e-9)


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.text("ABC.", min_size=3, max_size=3), max_size=30))
def test_cohen_matches_scikit_learn_on_the_items_in_common(items):
    for first, second, n, _, kappa in cohen_pairs(votes_of(*items)).itertuples(index=False):
        common = [(item[first], item[second]) for item in items if "." not in item[first] + item[second]]
        assert n == len(common)
        assert kappa == pytest.approx(cohen_kappa_score(*zip(*common, strict=True)), abs=1e-9, nan_ok=True)


def test_ties_stay_ties_and_one_incomprehensible_discards():
    result = majority(votes_of("AB", "BA", "RRI", "RRA"), discard="I")
    assert list(result["outcome"]) == ["tie", "tie", "discarded", "majority"]
    assert result["label"].dropna().to_dict() == {3: "R"}


def test_splits_count_only_fully_voted_items():
    assert vote_splits(votes_of("AAAAA", "AAAAB", "BBBBA", "AAABB", "AA"), 5) == {
        5: 1,
        4: 2,
        3: 1,
        2: 0,
        1: 0,
    }
