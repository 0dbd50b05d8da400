import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agreement.truth import METHODS, infer
from agreement.votes import Votes
from benchmarks.vote_sets import read_sets
from errors import UserError

MODELS = ["dawid_skene", "best"]


def votes_of(rows):
    return Votes.of(pd.DataFrame(rows, columns=["item", "worker", "label"]))


def planted(confusions, items, seed=0):
    """Every worker votes on every item. Returns the votes and the true labels."""
    draw = np.random.default_rng(seed)
    truth = draw.integers(len(confusions[0]), size=items)
    rows = [
        (item, worker, draw.choice(len(confusion), p=confusion[true]))
        for worker, confusion in enumerate(confusions)
        for item, true in enumerate(truth)
    ]
    return votes_of(rows), truth


def right(share):
    return [[share, 1 - share], [1 - share, share]]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([], []),
        ([(1, "w", "a")], ["a"]),
        ([(1, "w", "a"), (1, "x", "a"), (2, "x", "a")], ["a", "a"]),
        ([(1, "w", "a"), (2, "w", "b"), (3, "w", "a")], ["a", "b", "a"]),
        ([(1, "w", "a"), (2, "x", "b"), (3, "y", "c")], ["a", "b", "c"]),
        ([(n, n, "ab"[n == 0]) for n in range(20)], ["b"] + ["a"] * 19),
    ],
)
def test_votes_that_nobody_disputes_stand(method, rows, labels):
    votes = votes_of(rows)
    found = infer(votes, method)
    assert list(found.labels) == ["label", "outcome", "probability", "votes", "agreeing"]
    assert list(found.labels["label"]) == labels
    assert found.confusion.shape == (len(votes.workers), len(votes.labels), len(votes.labels))
    assert np.allclose(found.confusion.sum(axis=2), 1) and np.allclose(found.probabilities.sum(axis=1), 1)


@pytest.mark.parametrize("method", METHODS)
def test_ties_and_discards_have_no_label(method):
    split = [(item, worker, label) for item in range(30) for worker, label in ("wa", "xb")]
    assert set(infer(votes_of(split), method).labels["outcome"]) == {"tie"}
    found = infer(votes_of([(1, "w", "a"), (1, "x", "a"), (1, "y", "junk"), (2, "w", "a")]), method, "junk")
    assert list(found.labels["outcome"] == "discarded") == list(found.labels["label"].isna()) == [True, False]


@pytest.mark.parametrize("method", METHODS)
@given(st.dictionaries(st.tuples(st.integers(0, 7), st.integers(0, 4)), st.integers(0, 2), min_size=1))
def test_order_and_names_change_nothing(method, cast):
    plain = infer(votes_of([(*key, label) for key, label in cast.items()]), method)
    renamed = infer(votes_of([(item, -who, -label) for (item, who), label in reversed(cast.items())]), method)
    assert np.allclose(plain.probabilities, renamed.probabilities.iloc[:, ::-1], atol=1e-7)
    assert plain.labels["label"].astype(float).equals(-renamed.labels["label"].astype(float))


@pytest.mark.parametrize("method", MODELS)
def test_two_good_workers_outweigh_three_poor_ones(method):
    confusions = [right(0.95), right(0.9), right(0.55), right(0.6), [[0.9, 0.1], [0.7, 0.3]]]
    votes, truth = planted(confusions, 1000)
    found = infer(votes, method)
    assert (found.labels["label"] == truth).mean() > (
        infer(votes, "majority").labels["label"] == truth
    ).mean()
    assert (found.labels["agreeing"] == 2).any()
    assert np.abs(found.confusion - confusions).max() < (0.08 if method == "dawid_skene" else 0.2)


def test_what_cannot_be_done_is_refused():
    votes = votes_of([(n, n, n) for n in range(300)])
    with pytest.raises(ValueError, match="dawid_skene"):
        infer(votes, "guess")
    with pytest.raises(UserError, match="use the majority"):
        infer(votes, "best")
    assert infer(votes, "majority").labels["label"].notna().all()


def test_accuracy_on_real_crowds(real_data):
    sets = read_sets(real_data / "votes").values()
    reference = pd.read_csv(real_data / "votes" / "reference.csv")
    mean = {
        method: np.mean([one.accuracy(infer(Votes.of(one.frame), method).probabilities) for one in sets])
        for method in METHODS
    }
    assert mean["majority"] == pytest.approx(100 * reference["majority"].mean(), abs=0.1)
    assert mean["dawid_skene"] >= 100 * reference["crowd_kit_dawid_skene"].mean()
    assert mean["best"] >= 81.2
