"""One answer from many workers' spans."""

import random
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from agreement import merge_spans
from benchmarks.span_votes import simulated
from benchmarks.spans import CROWDS, METHODS, merged_f1
from tabular.spans.record import as_answer, in_order, spans_in
from tests.agreement.span_frames import frame_of, span, tangled, tangled_items

by_each_method = pytest.mark.parametrize("method", METHODS)


def merged(answers, method="majority", text="Ann Lee, of New York Times 北京上海", **more):
    return merge_spans(frame_of(answers, text=text), method=method, **more)["label"][0]


@by_each_method
@pytest.mark.parametrize(
    ("most", "one"),
    [
        ([span(0, 7)], [span(0, 8)]),
        ([span(0, 3), span(4, 7)], [span(0, 7)]),
        ([span(27, 29), span(29, 31)], [span(27, 31)]),
        ([span(12, 20), span(12, 26)], [span(12, 26)]),
        ([span(12, 20, "B"), span(12, 26)], [span(12, 20, "B")]),
        ([span(0, 7)], [span(0, 7, "B")]),
    ],
)
def test_edges_neighbours_and_nested_spans_stay_as_most_have_them(most, one, method):
    assert merged([most, one, most], method) == most


def test_a_majority_needs_no_two_spans_to_be_equal():
    assert merged([[span(0, 7)], [span(4, 11)], [span(4, 20)]]) == [span(4, 11)]


def test_a_tie_is_left_out_and_told():
    found = merge_spans(frame_of([[span(0, 2)], []], [[span(0, 2, follow_up=x)] for x in "xy"], [[], []]))
    assert found["label"].tolist() == [[], [span(0, 2)], []]
    assert found["outcome"].tolist() == ["tie", "tie", "majority"]


@by_each_method
def test_follow_ups_links_and_chains_go_by_vote(method):
    link = {"links": [{"to": 2, "label": "at"}]}
    agreed = [span(0, 3, follow_up="x", chain=1, **link), span(4, 7, chain=1), span(12, 26)]
    longer = [*agreed[:2], span(9, 26)]
    other = [span(0, 3, follow_up="y"), span(4, 7, chain=1, **link), span(12, 26, chain=1)]
    assert merged([other, agreed, longer], method) == agreed


@by_each_method
def test_given_spans_keep_their_places(method):
    answers = [[span(0, 7, a), span(4, 11, b)] for a, b in ("AB", "AB", "BA")]
    assert merged(answers, method, fixed=True) == answers[0]


@by_each_method
def test_tangled_answers(method):
    draw, text = random.Random(0), "abcdefghijklmn"
    same = [tangled(draw) for _ in range(60)]
    for copies in (1, 3):
        found = merge_spans(frame_of(*([answer] * copies for answer in same), text=text), method=method)
        assert found["label"].tolist() == same

    items = tangled_items(draw, 100)
    for answers, answer in zip(
        items, merge_spans(frame_of(*items, text=text), method=method)["label"], strict=True
    ):
        assert answer == as_answer(in_order(spans_in(answer, text)))
        for edge in ("start", "end"):
            assert {(s[edge], s["label"]) for s in answer} <= {
                (s[edge], s["label"]) for a in answers for s in a
            }
        if method == "majority":
            cells = [
                {(n, s["label"]) for s in a for n in range(s["start"], s["end"])} for a in [answer, *answers]
            ]
            assert cells[0] == {
                c for c in set().union(*cells) if 2 * sum(c in a for a in cells[1:]) > len(answers)
            }


@by_each_method
def test_spans_that_never_overlap_merge_into_spans_that_do_not(method):
    frame, _ = simulated(CROWDS["a third mark at random"])
    frame["label"] = [
        [b for a, b in pairwise([span(0, 0), *answer]) if a["end"] <= b["start"]] for answer in frame["label"]
    ]
    for answer in merge_spans(frame, method=method)["label"]:
        assert all(a["end"] <= b["start"] for a, b in pairwise(answer))


@pytest.mark.parametrize("name", CROWDS)
def test_best_does_no_worse_than_a_majority(name):
    studies = [simulated(CROWDS[name], seed) for seed in range(200 // CROWDS[name].items)]
    best, majority = (
        np.mean([[f1.value for f1 in merged_f1(*each, method)] for each in studies], axis=0)
        for method in ("best", "majority")
    )
    assert (best > majority + {"a third mark at random": 0.05, "2 votes": 0.03}.get(name, -0.002)).all()


def test_against_the_expert_on_trial_abstracts(real_data):
    crowd, expert = (
        pd.read_json(real_data / "spans" / f"pico_{who}.jsonl", lines=True, dtype=False).rename(
            columns={"spans": "label"}
        )
        for who in ("crowd", "expert")
    )
    f1 = {method: merged_f1(crowd, expert.set_index("item")["label"], method)[0].value for method in METHODS}
    assert round(f1["majority"], 3) == 0.702 and f1["dawid_skene"] > 0.75 and f1["best"] > 0.77
