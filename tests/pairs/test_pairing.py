import math
from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from annotation.datasets.drafts import QuestionDraft
from pairs.pairing import nearest_pairs, pair_questions

moments = st.lists(st.tuples(st.integers(0, 60), st.booleans()), max_size=25)


def questions(timeline, thread="t"):
    return [
        QuestionDraft(f"{thread}{index}", thread, "Why?", answered, time)
        for index, (time, answered) in enumerate(timeline)
    ]


def test_the_closest_two_pair_first_and_the_gap_is_inclusive():
    places, answered = [0, 50, 60, 200], [True, True, False, False]
    assert nearest_pairs(places, answered, 200) == [(0, 3), (1, 2)]
    assert nearest_pairs(places, answered, 199) == [(1, 2)]


def test_equal_gaps_give_neighbours():
    assert nearest_pairs([0, 1, 2, 3], [True, False, True, False], math.inf) == [(0, 1), (2, 3)]


@given(moments, st.integers(0, 30), st.integers())
def test_pairs_are_valid_and_no_two_questions_would_rather_have_each_other(timeline, limit, seed):
    asked = {question.key: question for question in questions(timeline)}
    gaps = {}
    for item in pair_questions(asked.values(), limit, seed):
        first, second = (asked[item.fields[column]] for column in ("id_a", "id_b"))
        assert (first.answered, second.answered) == (item.truth == "A", item.truth == "B")
        assert item.gap_seconds == abs(first.asked_at - second.asked_at) <= limit
        assert not {first.key, second.key} & gaps.keys()
        gaps[first.key] = gaps[second.key] = item.gap_seconds
    for one, other in combinations(asked.values(), 2):
        gap = abs(one.asked_at - other.asked_at)
        if one.answered != other.answered and gap <= limit:
            assert min(gaps.get(one.key, math.inf), gaps.get(other.key, math.inf)) <= gap


@given(st.lists(st.booleans()))
def test_without_times_no_pair_is_wasted(answers):
    items = pair_questions(questions((None, answered) for answered in answers), 0, seed=0)
    assert len(items) == min(answers.count(True), answers.count(False))
    assert all(item.gap_seconds is None for item in items)


@given(moments, st.integers())
def test_swapping_the_answers_changes_only_the_truth(timeline, seed):
    items = pair_questions(questions(timeline), 30, seed)
    swapped = pair_questions(questions((time, not answered) for time, answered in timeline), 30, seed)
    assert [item._replace(truth="AB"[item.truth == "A"]) for item in items] == swapped


@given(moments)
def test_the_order_of_timed_questions_does_not_matter(timeline):
    assert pair_questions(questions(timeline), 30, 0) == pair_questions(questions(timeline)[::-1], 30, 0)


def test_ties_and_letters_are_drawn_evenly_and_by_the_seed():
    asked = [each for n in range(400) for each in questions([(0, True), (5, False), (10, True)], f"t{n}-")]
    items = pair_questions(asked, 30, seed=0)
    assert 160 < Counter(item.truth for item in items)["A"] < 240
    assert 160 < sum("-0" in item.key for item in items) < 240
    assert items != pair_questions(asked, 30, seed=1)
