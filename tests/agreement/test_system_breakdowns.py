"""A ranking within each value of a field."""

import numpy as np
import pytest

from agreement.systems import comparisons, orders, rank, ratings
from agreement.systems.breakdown import MOST_GROUPS, breakdowns
from tests.support.preferences import simulated


def by(votes, values, kind=comparisons):
    [found] = breakdowns(kind(votes.assign(**{"field:topic": values})))
    return found


def test_each_group_has_the_scores_of_its_own_votes_and_a_stricter_test():
    votes = simulated(0, prompts=60, votes=1500)
    for value, group in enumerate(by(votes, votes["prompt"] % 3).groups):
        alone = rank(comparisons(votes[votes["prompt"] % 3 == value]))
        assert [each.score for each in group.systems] == [each.score for each in alone.systems]
        strict = [pair for pair in alone.comparisons if pair.p_corrected < 0.05 / 3]
        assert [pair.p_corrected for pair in group.differing] == [3 * pair.p_corrected for pair in strict]
        assert sum(each.rank_low - 1 for each in group.systems) == len(strict)


def test_equal_systems_seldom_differ_in_any_group():
    studies = (simulated(seed, systems=2, prompts=80, votes=400, spread=0) for seed in range(20))
    claims = [any(group.differing for group in by(votes, votes["prompt"] % 8).groups) for votes in studies]
    assert sum(claims) <= 3


def test_many_numbers_are_cut_into_ranges_and_a_few_are_put_in_order():
    votes = simulated(1, prompts=100)
    ranges = by(votes, votes["prompt"].astype(str).where(votes["prompt"] > 3, " "), ratings)
    assert [" to " in group.value for group in ranges.groups] == [True] * 4 + [False]
    assert ranges.groups[0].value.startswith("4 to") and ranges.groups[-1].value == "(blank)"
    assert sum(group.votes for group in ranges.groups) == len(votes) and "ranges" in ranges.note
    few = by(votes, np.array([10.0, 2.0, np.nan])[votes["prompt"] % 3])
    assert [group.value for group in few.groups] == ["2", "10", "(blank)"]


def test_rare_values_are_put_together_and_lose_no_vote():
    votes = simulated(2, prompts=40)
    found = by(votes, "t" + votes["prompt"].astype(str))
    assert len(found.groups) == MOST_GROUPS and found.groups[-1].value == "(all other values)"
    assert sum(group.votes for group in found.groups) == len(votes) and "21 values" in found.note
    tiny = by(votes, ["rare"] * 3 + ["usual"] * (len(votes) - 3)).groups[-1]
    assert (tiny.value, tiny.reason, tiny.systems) == ("rare", "too few votes", [])


@pytest.mark.parametrize(
    ("values", "note"), [("one", "same value"), ([f"t{n}" for n in range(900)], "None of")]
)
def test_a_field_that_makes_no_groups_says_so(values, note):
    found = by(simulated(3), values)
    assert not found.groups and note in found.note


def test_groups_of_one_prompt_are_said_to_show_nothing_of_others():
    votes = simulated(4, prompts=4)
    assert by(votes, votes["prompt"]).note.endswith("say nothing of other prompts.")
    assert by(votes, votes["prompt"] % 2).note == ""


def test_a_ranking_of_several_outputs_counts_as_one_vote():
    votes = simulated(4, votes=16).assign(order=[["A", "B", "C", "D"], ["D", "B", "A", "C"]] * 8)
    assert "None of" in by(votes[["prompt", "worker", "order"]], ["x"] * 8 + ["y"] * 8, orders).note
