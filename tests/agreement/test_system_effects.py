"""Length and position are found where they sway the votes, and not where they only go with quality."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from agreement.systems import comparisons, ratings
from agreement.systems.analysis import analyse
from agreement.systems.effects import length_and_position
from tests.support.preferences import simulated


def length_effect(judgments):
    return length_and_position(judgments)[0]


def position_effect(judgments):
    return length_and_position(judgments)[1]


def test_the_effects_are_those_of_a_logistic_regression():
    votes = simulated(0, prompts=80, votes=2500, length=0.4, position=0.3)
    sides = [(votes["a"] == name) * 1.0 - (votes["b"] == name) for name in ("S0", "S1", "S2")]
    design = np.column_stack(
        [*sides, np.log2(votes["a_length"] / votes["b_length"]), 2 * votes["a_first"] - 1]
    )
    model = LogisticRegression(C=1e12, fit_intercept=False, tol=1e-10).fit(design, votes["won"])
    found = analyse(comparisons(votes))
    assert [found.length.value, found.position.value] == pytest.approx(expit(model.coef_[0, 3:]), abs=1e-5)
    assert 0.5 < found.length.low < expit(0.4) < found.length.high and found.length.found
    assert 0.5 < found.position.low < expit(0.3) < found.position.high and found.position.found


def test_an_effect_is_seldom_found_where_better_systems_merely_write_more():
    studies = [simulated(seed, prompts=13, votes=300) for seed in range(30)]
    found = [
        effect.found
        for votes in studies
        for effect in (*length_and_position(comparisons(votes)), length_effect(ratings(votes)))
    ]
    assert sum(found) <= 9


@pytest.mark.parametrize("kind", [comparisons, ratings])
def test_a_system_that_leads_only_by_its_length_falls_with_length_held_equal(kind):
    found = analyse(kind(simulated(1, prompts=100, votes=3000, spread=-0.7, length=1.0)))
    assert found.systems[0].name == "S0"
    first, *_, last = found.at_equal_length
    assert (first.name, first.rank, first.plain_rank) == ("S3", 1, 4)
    assert (last.name, last.rank, last.plain_rank) == ("S0", 4, 1)


def test_ratings_give_the_points_for_twice_the_length():
    effect = length_effect(ratings(simulated(2, prompts=100, votes=2000, length=0.5)))
    assert 0.3 < effect.low < 0.5 < effect.high < 0.7


def test_empty_outputs_that_lose_are_not_taken_for_short_ones():
    votes = simulated(3)
    empty = votes.head(200).assign(a_length=0, won=0.0)
    with_empty = length_effect(comparisons(pd.concat([votes, empty])))
    assert with_empty.value == pytest.approx(length_effect(comparisons(votes)).value)
    assert with_empty.left_out == 200


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda votes: votes.drop(columns="a_length"), "not on record"),
        (lambda votes: votes.assign(a_length=0), "empty output"),
        (lambda votes: votes.assign(b_length=votes["a_length"]), "different lengths"),
        (lambda votes: votes.assign(won=(votes["a_length"] >= votes["b_length"]) * 1.0), "longer output won"),
        (
            lambda votes: votes.assign(
                **{f"{side}_length": votes[side].str[1].astype(int) + 5 for side in "ab"}
            ),
            "length from its system",
        ),
    ],
)
def test_it_says_why_the_effect_of_length_is_not_known(change, reason):
    found = analyse(comparisons(change(simulated(4))))
    assert found.length.value is None and reason in found.length.reason and not found.at_equal_length


def test_it_says_why_the_effect_of_position_is_not_known():
    votes = simulated(5, systems=2)
    assert "not on record" in position_effect(comparisons(votes.drop(columns="a_first"))).reason
    assert "from its system" in position_effect(comparisons(votes.assign(a_first=votes["a"] == "S0"))).reason
    assert "alone" in position_effect(ratings(votes)).reason
