import json

import numpy as np
import pandas as pd
import pytest
from nltk.metrics import jaccard_distance, masi_distance
from nltk.metrics.agreement import AnnotationTask
from statsmodels.stats import inter_rater

import agreement
from agreement import overlap, set_alpha, summarise_sets
from tests.agreement.frames import exactly, frame_of, slow_interval


def sets_of(*items):
    """Each text is one item. Its votes stand apart, with a letter for each option and a dash for none."""
    return frame_of(*([list(vote.strip("-")) for vote in item.split()] for item in items))


def ticks(seed, missing=0.0):
    draw = np.random.default_rng(seed)
    ticked = (draw.random((20, 1, 5)) < 0.3) ^ (draw.random((20, 4, 5)) < 0.15)
    frame = frame_of(*([np.array(list("abcde"))[vote].tolist() for vote in item] for item in ticked))
    return frame.sample(frac=1 - missing, random_state=seed)


def test_by_hand():
    # By MASI, a is 2/3 from ab, and both are 1 from the empty set: 4/3 observed, and 60/3 over 5 expected.
    found = summarise_sets(sets_of("a a", "a ab", "- -"), options=["c", "b"])
    assert found["krippendorff_alpha"]["value"] == exactly(1 - (4 / 3) / 4)
    assert found["krippendorff_alpha_jaccard"]["value"] == exactly(1 - 5 / 19)
    assert found["observed_agreement"]["value"] == exactly(2 / 3)
    shares = [(option, share["value"]) for option, share in found["label_share"].items()]
    assert shares == [("c", 0), ("b", 1 / 6), ("a", 4 / 6)]
    assert [kappa["value"] for kappa in found["label_kappa"].values()] == [None, exactly(-0.2), 1]


@pytest.mark.parametrize("seed", range(6))
def test_alpha_matches_nltk(seed, monkeypatch):
    monkeypatch.setattr(overlap, "BLOCK", 50 if seed % 2 else overlap.BLOCK)
    frame = ticks(seed, missing=0.3)
    rows = [(worker, item, frozenset(label)) for item, worker, label in frame.to_numpy()]
    for found, distance in zip(set_alpha(frame), (masi_distance, jaccard_distance), strict=True):
        task = AnnotationTask(rows, lambda a, b, distance=distance: distance(a, b) if a or b else 0)
        assert found.value == exactly(task.alpha())


def test_each_options_kappa_matches_statsmodels():
    frame = ticks(0)
    for option, found in agreement.option_figures(frame).items():
        ticked = pd.Series([option in label for label in frame["label"]], frame.index)
        assert found.kappa.value == exactly(inter_rater.fleiss_kappa(pd.crosstab(frame["item"], ticked)))
        assert found.share.value == exactly(ticked.mean())


@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize("measure", [0, 1])
def test_intervals_are_those_of_leaving_each_thread_out(size, measure, monkeypatch):
    monkeypatch.setattr(overlap, "BLOCK", 50)
    frame, threads = ticks(1, missing=0.1), pd.Series(np.arange(20) // size)
    found = set_alpha(frame, threads)[measure]
    expected = slow_interval(lambda rest: set_alpha(rest)[measure].value, frame, threads)
    assert (found.low, found.high) == exactly(expected)


def test_sets_of_one_are_single_choices():
    frame = frame_of(*np.random.default_rng(0).choice(list("abc"), (30, 3)))
    found = summarise_sets(frame.assign(label=[(label, label) for label in frame["label"]]))
    expected = agreement.summarise(frame)
    for key in ("krippendorff_alpha", "observed_agreement"):
        assert found[key] == exactly(expected[key])


@pytest.mark.parametrize("items", [[], ["a"], ["a", "b"], ["- -", "- -"], ["ab ba", "ab ab"]])
def test_alpha_is_undefined_without_pairs_or_variance(items):
    found = summarise_sets(sets_of(*items), options=["a"])
    json.dumps(found, allow_nan=False)
    assert found["krippendorff_alpha"]["reason"] and found["label_kappa"]["a"]["reason"]
    assert len(agreement.majority_sets(sets_of(*items))) == len(items)


def test_a_text_is_not_a_set_of_letters():
    with pytest.raises(TypeError, match="list of names"):
        summarise_sets(frame_of(["ab", "ab"]))


def test_the_majority_needs_more_than_half():
    found = agreement.majority_sets(sets_of("ba ab c", "a ab", "- - a"))
    assert found.to_numpy().tolist() == [
        [["a", "b"], "majority", 3, []],
        [["a"], "tie", 2, ["b"]],
        [[], "majority", 3, []],
    ]


def test_one_rater_against_another():
    first, second = (
        pd.Series(map(list, sets)) for sets in (["ab", "a", "ab", "", ""], ["ba", "ab", "bc", "", "a"])
    )
    found = agreement.compare_sets(first, second)
    assert (found.masi.value, found.exact_match.value) == exactly(((1 + 1 / 3 + 1 / 9 + 1) / 5, 0.4))
    assert agreement.compare_sets(first[:2], second[2:]).masi.reason == "they share no item"


def test_video_people(real_data):
    frame = pd.read_json(real_data / "multi" / "video_people.jsonl", lines=True)
    assert [round(alpha.value, 6) for alpha in set_alpha(frame)] == [0.270753, 0.292319]
