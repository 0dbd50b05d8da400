import json
from dataclasses import astuple

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from irrCAC.raw import CAC
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

import agreement
from agreement import Votes, fleiss_kappa, majority, observed_agreement, vote_splits, worker_pairs

pytestmark = pytest.mark.filterwarnings("ignore")


def votes_of(*items):
    """Each text is one item, with a character for each worker and a dot for no vote."""
    rows = [(i, w, label) for i, item in enumerate(items) for w, label in enumerate(item) if label != "."]
    return Votes.of(pd.DataFrame(rows, columns=["item", "worker", "label"]))


def tables(alphabet, workers=4):
    return st.lists(st.text(alphabet, min_size=workers, max_size=workers), min_size=3, max_size=30)


def as_numbers(items):
    return pd.DataFrame([[np.nan if label == "." else int(label) for label in item] for item in items])


def exactly(value):
    return pytest.approx(value, abs=1e-9)


def test_fleiss_by_hand():
    assert fleiss_kappa(votes_of("AAA", "BBB")).value == 1
    assert fleiss_kappa(votes_of("ABC", "ABC")).value == exactly(-0.5)


def test_perfect_agreement_on_few_items_is_not_certain():
    few, many = (fleiss_kappa(votes_of(*["AA", "BB"] * n)) for n in (3, 300))
    assert few.low < 0.3 and 0.98 < many.low < many.high == 1


def test_one_label_leaves_kappa_undefined_with_a_reason():
    summary = json.loads(json.dumps(agreement.summarise(votes_of("AA", "AA")), allow_nan=False))
    assert summary["observed_agreement"]["value"] == 1
    for name in ("fleiss_kappa", "cohen_kappa", "krippendorff_alpha", "gwet_ac1"):
        assert summary[name]["value"] is None and "one label" in summary[name]["reason"]


@given(st.lists(st.text("123.", max_size=3), max_size=4))
def test_any_small_input_gives_valid_json_with_a_value_or_a_reason(items):
    summary = agreement.summarise(votes_of(*items))
    json.dumps([summary, [astuple(pair[2]) for pair in worker_pairs(votes_of(*items), 1)]], allow_nan=False)
    assert (summary["fleiss_kappa"]["value"] is None) == bool(summary["fleiss_kappa"]["reason"])


def test_a_repeated_vote_counts_once_and_the_later_wins():
    frame = pd.DataFrame({"item": 1, "worker": ["w1", "w1", "w2"], "label": ["A", "B", "B"]})
    assert len(Votes.of(frame)) == 2 and observed_agreement(frame).value == 1


@given(tables("123"))
def test_complete_tables_match_statsmodels_and_irrcac(items):
    votes = votes_of(*items)
    assume(len(votes.labels) > 1)
    table, _ = inter_rater.aggregate_raters(as_numbers(items))
    assert fleiss_kappa(votes).value == exactly(inter_rater.fleiss_kappa(table))
    for label, kappa in agreement.label_agreement(votes).items():
        against_the_rest, _ = inter_rater.aggregate_raters(as_numbers(items) == int(label))
        assert kappa.value == exactly(inter_rater.fleiss_kappa(against_the_rest))
    assert agreement.cohen_kappa(votes).value == exactly(
        CAC(as_numbers(items), digits=14).conger()["est"]["coefficient_value"]
    )


@given(tables("1249."))
def test_tables_with_gaps_match_krippendorff_and_irrcac(items):
    votes = votes_of(*items)
    assume(agreement.krippendorff_alpha(votes).value is not None and len(votes.items) > 1)
    for level in ("nominal", "ordinal", "interval"):
        theirs = krippendorff.alpha(as_numbers(items).T.to_numpy(float), level_of_measurement=level)
        assert agreement.krippendorff_alpha(votes, level).value == exactly(theirs)
    cac = CAC(as_numbers(items), categories=list(map(int, votes.labels)), digits=14)
    assert fleiss_kappa(votes).value == exactly(cac.fleiss()["est"]["coefficient_value"])
    assert agreement.gwet_ac1(votes).value == exactly(cac.gwet()["est"]["coefficient_value"])


@given(tables("ABC.", workers=3))
def test_cohen_matches_scikit_learn_on_the_items_in_common(items):
    for first, second, pair in worker_pairs(votes_of(*items), min_items=1):
        common = [item[first] + item[second] for item in items if "." not in item[first] + item[second]]
        theirs = cohen_kappa_score(*zip(*common, strict=True))
        pooled = agreement.cohen_kappa(votes_of(*(item[first] + item[second] for item in items)))
        assert pair.kappa.n == len(common)
        assert pair.kappa.value == (None if np.isnan(theirs) else exactly(theirs)) == pooled.value


def test_alpha_matches_the_reference_on_real_sets(real_data):
    for name, alpha in pd.read_csv(real_data / "votes/reference.csv")[["set", "krippendorff_alpha"]].values:
        frame = pd.read_csv(real_data / "votes" / name / "label.csv").set_axis(
            ["item", "worker", "label"], axis=1
        )
        assert agreement.krippendorff_alpha(frame).value == pytest.approx(alpha, abs=1e-6)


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


def test_items_that_are_all_alike_give_no_interval_of_no_width():
    votes = [(item, worker, "ab"[worker == 0]) for item in range(3) for worker in range(3)]
    kappa = fleiss_kappa(pd.DataFrame(votes, columns=["item", "worker", "label"]))
    assert kappa.value == pytest.approx(-0.5) and kappa.low is kappa.high is None
