"""How well a model or a metric gives the people's ranking."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import kendalltau, spearmanr

from agreement.systems import comparisons, rank, ratings
from agreement.systems.analysis import analyse
from agreement.systems.judges import compare_judges
from tests.support.preferences import simulated

VOTES = simulated(0, systems=6, prompts=60, votes=2500, spread=2.5)
METRIC = VOTES[["prompt", "system", "score"]]
PEOPLE = comparisons(VOTES)
RANKING = rank(PEOPLE)


def judged(judge):
    return compare_judges(PEOPLE, RANKING, {"judge": judge})[0]


def assert_as_scipy(judge, ours, theirs):
    ours, theirs = ours.round(9), theirs[ours.index].round(9)
    assert judge.kendall.value == pytest.approx(kendalltau(ours, theirs).statistic)
    assert judge.spearman.value == pytest.approx(spearmanr(ours, theirs).statistic)
    alike = np.equal(
        *(np.sign(np.subtract.outer(each.to_numpy(), each.to_numpy())) for each in (ours, theirs))
    )
    assert judge.same_order.value == pytest.approx(alike[np.triu_indices(len(ours), 1)].mean())
    assert judge.kendall.low < judge.kendall.value < judge.kendall.high
    assert judge.top == list(theirs.index[theirs == theirs.max()])


@pytest.mark.parametrize("criterion", ["coherence", "consistency", "fluency", "relevance"])
def test_the_judges_of_summeval_have_scipys_correlations(real_data, criterion):
    people, models = (
        pd.read_csv(real_data / f"systems/summeval_{name}.csv").rename(
            columns={"article": "prompt", criterion: "score"}
        )
        for name in ("people", "models")
    )
    judges = {name: ratings(rows) for name, rows in models.groupby("model")}
    found = analyse(ratings(people), judges).judges
    assert len(found) == 6
    for judge in found:
        theirs = models[models["model"] == judge.name]
        assert_as_scipy(judge, *(each.groupby("system")["score"].mean() for each in (people, theirs)))


def test_gpt4_on_llmfao_has_scipys_correlations(real_data):
    both = [
        comparisons(
            pd.read_csv(real_data / f"systems/llmfao_{name}.csv").rename(columns={"left": "a", "right": "b"})
        )
        for name in ("crowd", "gpt4")
    ]
    [judge] = analyse(both[0], {"GPT-4": both[1]}).judges
    assert_as_scipy(
        judge, *(pd.Series({each.name: each.score for each in rank(votes).systems}) for votes in both)
    )


def test_a_metric_that_swaps_the_best_and_the_worst_reverses_their_pairs():
    judge = judged(ratings(METRIC.replace({"system": {"S0": "S5", "S5": "S0"}})))
    apart = [{pair.first, pair.second} for pair in RANKING.comparisons if pair.differ]
    assert judge.told_apart == len(apart) == judge.alike + judge.reversed
    assert judge.reversed == sum(bool(pair & {"S0", "S5"}) for pair in apart) and judge.top == ["S5"]


def test_a_metric_whose_low_scores_are_good_is_turned_round_or_pointed_out():
    errors = METRIC.assign(score=-METRIC["score"])
    declared, undeclared = judged(ratings(errors, lower_is_better=True)), judged(ratings(errors))
    assert declared.kendall == judged(ratings(METRIC)).kendall and declared.top == ["S0"]
    assert undeclared.kendall.value == -declared.kendall.value
    assert "lower scores are the better" in undeclared.note and "S0 first" in undeclared.note


def test_a_judge_of_some_systems_and_prompts_is_compared_on_those():
    part = METRIC[(METRIC["prompt"] < 20) & (METRIC["system"] != "S1")].astype({"prompt": str})
    judge = judged(ratings(pd.concat([part, part.assign(prompt="other", score=-100 * part["score"])])))
    assert (judge.systems, judge.prompts, judge.top) == (5, 20, ["S0"])
    assert judge.note == "Compared on 5 of the 6 systems and 20 of the 60 prompts."


def test_a_judge_whose_favourites_always_win_still_has_an_order():
    judge = judged(comparisons(VOTES.assign(won=(VOTES["a"] < VOTES["b"]) * 1.0).drop(columns="worker")))
    assert (judge.kendall.value, judge.kendall.low, judge.top) == (1, None, ["S0"])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"score": 5}, "same score"),
        ({"system": "S0"}, "fewer than two"),
        ({"prompt": "x"}, "none of their prompts"),
    ],
)
def test_it_says_why_a_judge_cannot_be_compared(change, reason):
    judge = judged(ratings(METRIC.assign(**change)))
    assert judge.kendall.value is None and reason in judge.kendall.reason


def test_the_interval_mostly_holds_the_correlation_of_the_true_scores():
    draw, held = np.random.default_rng(0), 0
    cells = pd.MultiIndex.from_product(
        [range(40), list("ABCDEFGHIJKL")], names=["prompt", "system"]
    ).to_frame()
    for _ in range(25):
        ours = draw.normal(size=12)
        theirs = ours + draw.normal(size=12)
        people, judge = (
            ratings(cells.assign(score=np.tile(each, 40) + draw.normal(size=480))) for each in (ours, theirs)
        )
        tau = compare_judges(people, rank(people), {"judge": judge})[0].kendall
        held += tau.low <= kendalltau(ours, theirs).statistic <= tau.high
        assert tau.high - tau.low < 0.8
    assert held >= 22
