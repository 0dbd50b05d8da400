"""Scores, pairs and notes of rankings, on hand-worked cases and real votes."""

import csv
import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from agreement import rank_comparisons, rank_errors, rank_orders, rank_ratings
from agreement.systems import comparisons, detectable_difference, errors, orders, ratings
from agreement.systems.fitting import fit
from errors import UserError

pytestmark = pytest.mark.filterwarnings("error")


def scores(ranking):
    return {system.name: system.score for system in ranking.systems}


def ranks(ranking):
    return [(system.name, system.rank_low, system.rank_high) for system in ranking.systems]


def matches(*results):
    """Comparisons from (a, b, a's wins, b's wins), each on a prompt of its own."""
    rows = [(a, b, winner) for a, b, won, lost in results for winner in ["a"] * won + ["b"] * lost]
    return pd.DataFrame(rows, columns=["a", "b", "winner"]).reset_index(names="prompt")


def grid(systems, prompts, workers):
    levels = [list(systems), range(prompts), range(workers)]
    return pd.MultiIndex.from_product(levels, names=["system", "prompt", "worker"]).to_frame(index=False)


def test_llmfao_has_evalicas_scores_and_wider_intervals_than_independent_votes(real_data):
    votes = pd.read_csv(real_data / "systems/llmfao_crowd.csv").rename(columns={"left": "a", "right": "b"})
    ranking, naive = rank_comparisons(votes), rank_comparisons(votes[["a", "b", "winner"]])
    top = {"GPT 4": 0.9909, "Platypus-2 Instruct (70B)": 0.6473, "command": 0.6342}
    assert {s.name: round(s.score, 4) for s in ranking.systems[:3]} == top
    assert (ranking.votes, ranking.prompts, ranking.sampled) == (8931, 13, ["prompts", "workers"])
    widths = [np.mean([s.high - s.low for s in one.systems]) for one in (ranking, naive)]
    assert widths[0] > 1.6 * widths[1]


def test_ted_talks_have_the_published_penalties(real_data):
    rows = pd.read_csv(real_data / "systems/mqm_ted_ende.tsv", sep="\t", quoting=csv.QUOTE_NONE)
    ranking = rank_errors(rows.rename(columns={"seg_id": "prompt", "rater": "worker"}))
    published = [0.91, 1.06, 1.12, 1.24, 1.44, 1.49, 1.50, 1.63, 1.69, 1.72, 1.77, 1.78, 1.96, 2.14]
    assert list(scores(ranking).values()) == pytest.approx(published, abs=0.009)
    # The one that does not round to its published figure: 176 major errors, 161 minor and 5 of punctuation.
    assert scores(ranking)["eTranslation"] == pytest.approx((176 * 5 + 161 + 0.5) / 529)
    assert "how the 4 workers differ" in ranking.notes[-1]


@pytest.mark.parametrize("criterion", ["coherence", "consistency", "fluency", "relevance"])
def test_summeval_has_plain_means(real_data, criterion):
    votes = pd.read_csv(real_data / "systems/summeval_people.csv")
    ranking = rank_ratings(votes.rename(columns={"article": "prompt", criterion: "score"}))
    assert ranking.method == "mean"
    assert scores(ranking) == pytest.approx(votes.groupby("system")[criterion].mean().to_dict())


def test_two_systems_and_one_worker_give_the_paired_t_test():
    votes = grid("xy", 13, 1).assign(score=np.random.default_rng(0).normal(size=26))
    ranking = rank_ratings(votes)
    assert ranking.comparisons[0].p == pytest.approx(
        stats.ttest_rel(votes.score[:13], votes.score[13:]).pvalue
    )
    assert ranking.sampled == ["prompts"]
    assert "only one worker" in ranking.notes[0]


def test_what_is_sampled_follows_what_the_votes_name():
    votes = grid("xy", 6, 4).assign(score=np.random.default_rng(0).normal(size=48))
    assert rank_ratings(votes.drop(columns="worker")).sampled == ["prompts"]
    assert rank_ratings(votes[votes.prompt == 0]).sampled == ["workers"]
    assert rank_ratings(votes[["system", "score"]]).sampled == ["votes"]
    single = rank_ratings(votes.drop_duplicates("system"))
    assert [(s.low, bool(s.reason)) for s in single.systems] == [(None, True)] * 2


def test_repeated_votes_add_no_weight_and_no_certainty():
    votes = grid("xyz", 10, 3).assign(score=np.random.default_rng(0).normal(size=90))
    once, again = rank_ratings(votes), rank_ratings(pd.concat([votes, votes[:40]]))
    assert scores(again) == pytest.approx(scores(once))
    assert [s.low for s in again.systems] == pytest.approx([s.low for s in once.systems])


def test_a_lenient_worker_does_not_lift_the_system_that_they_mostly_rated():
    votes = grid("xy", 40, 2)
    votes = votes[(votes.prompt < 10) | ((votes.system == "x") == (votes.worker == 0))]
    ranking = rank_ratings(votes.assign(score=2 + 2 * (votes.worker == 0) + 0.5 * (votes.system == "y")))
    assert ranking.method == "adjusted_mean"
    assert scores(ranking) == pytest.approx({"y": 3.5, "x": 3.0}, abs=0.01)


@pytest.mark.parametrize("each", [1, 5])
def test_workers_who_each_saw_one_system_are_said_to_be_confounded(each):
    votes = grid("xy", 30, each)
    votes = votes.assign(
        worker=votes.system + votes.worker.astype(str), score=votes.prompt % 2 + (votes.system == "x")
    )
    ranking = rank_ratings(votes)
    assert scores(ranking) == {"x": 1.5, "y": 0.5}
    assert "confounded" in ranking.notes[0]
    assert (ranking.comparisons[0].p is None) == (each == 1)


def test_a_tie_is_half_a_win_each():
    votes = pd.DataFrame({"a": "x", "b": "y", "winner": ["x", "A ", "tie", "Tie", None]})
    assert rank_comparisons(votes).comparisons[0].difference == pytest.approx(math.log(3))


def test_systems_called_a_and_b_win_by_name():
    votes = pd.DataFrame({"a": ["a", "b"], "b": ["b", "a"], "winner": ["a", "a"]})
    assert comparisons(votes).votes.won.tolist() == [1, 0]


def test_rankings_are_broken_into_pairs_with_their_ties():
    listed = pd.DataFrame({"prompt": [0, 1], "order": [["x", ["y", "z"]], ["z", "y", "x"]]})
    long = pd.DataFrame({"prompt": [0, 0, 0, 1, 1, 1], "system": list("xyzzyx"), "rank": [1, 2, 2, 1, 2, 3]})
    assert orders(listed).votes.won.tolist() == [1, 1, 0.5, 1, 1, 1]
    assert rank_orders(listed) == rank_orders(long)
    assert rank_orders(long).votes == 2


@pytest.mark.parametrize(("wins", "differ"), [(60, True), (6, True), (5, False), (2, False)])
def test_a_clean_sweep_is_a_difference_only_if_it_is_long(wins, differ):
    ranking = rank_comparisons(matches(("y", "x", wins, 0)))
    assert list(scores(ranking).items()) == [("y", None), ("x", None)]
    assert ranking.comparisons[0].differ == differ
    assert (
        not rank_comparisons(
            matches(("y", "x", wins, 0)).assign(prompt=0, worker=[0, 1] * (wins // 2) + [0] * (wins % 2))
        )
        .comparisons[0]
        .differ
    )


def test_the_rest_keep_their_scores_beside_the_unbeaten_and_the_winless():
    ranking = rank_comparisons(matches(("top", "x", 30, 0), ("x", "y", 12, 8), ("y", "last", 30, 0)))
    half = math.log(1.5) / 2
    assert scores(ranking) == pytest.approx({"top": None, "x": half, "y": -half, "last": None})
    assert ranks(ranking) == [("top", 1, 1), ("x", 2, 3), ("y", 2, 3), ("last", 4, 4)]
    assert ranking.notes[0] == "top won all 30 of its comparisons, so it has no finite score."


def test_an_unbeaten_system_among_many_on_few_prompts_stands_apart():
    random = np.random.default_rng(0)
    votes = pd.DataFrame(
        random.integers([40, 40, 13, 2], size=(6000, 4)), columns=["a", "b", "prompt", "won"]
    )
    votes["won"] = votes.won.mask(votes.a == 7, 1).mask(votes.b == 7, 0)
    first = rank_comparisons(votes).systems[0]
    assert (first.name, first.rank_low) == ("7", 1)
    assert first.rank_high < 10


def test_groups_that_never_meet_are_compared_only_within():
    ranking = rank_comparisons(matches(("p", "q", 50, 10), ("q", "r", 9, 9), ("x", "y", 50, 10)))
    pairs = {(c.first, c.second): c for c in ranking.comparisons}
    assert [name for name, score in scores(ranking).items() if score is None] == ["x", "y"]
    assert pairs["x", "y"].differ
    assert (pairs["p", "x"].difference, pairs["p", "x"].differ) == (None, False)
    assert "2 groups that never met" in ranking.notes[0]


def test_votes_that_all_agree_leave_some_doubt():
    ties = rank_comparisons(matches(("x", "y", 13, 0)).assign(winner="tie"))
    for ranking in (ties, rank_ratings(grid("xy", 13, 3).assign(score=5))):
        assert all(system.high - system.low > 0.2 for system in ranking.systems)
        assert (ranking.comparisons[0].p, ranking.comparisons[0].more_prompts) == (1, None)
    clean = rank_errors(grid("xy", 13, 3).assign(severity="No-error")).systems[0]
    assert clean.low == clean.score == 0 < clean.high


def test_more_prompts_is_the_textbook_sample_size():
    pair = rank_comparisons(matches(("x", "y", 30, 20))).comparisons[0]
    needed = (1.96 + 0.84) ** 2 / (0.6 * 0.4) / math.log(1.5) ** 2
    assert pair.more_prompts == pytest.approx(needed - 50, rel=0.1)


def test_more_prompts_cannot_make_up_for_workers_who_disagree():
    votes = grid("xy", 50, 3)
    liking = np.array([1.0, 0.5, -0.6])[votes.worker] * (votes.system == "x")
    pair = rank_ratings(
        votes.assign(score=liking + np.random.default_rng(0).normal(size=300) / 4)
    ).comparisons[0]
    assert pair.more_prompts is None
    assert "more workers" in pair.reason


@pytest.mark.parametrize(
    ("severity", "category", "weights", "penalty"),
    [
        ("Major", "Fluency/Punctuation", None, 5),
        ("minor", "fluency/punctuation", None, 0.1),
        ("Major", "Non-translation!", None, 25),
        ("MINOR", "non_translation", None, 25),
        ("Neutral", "Non-translation", None, 0),
        ("critical", "Accuracy", None, 5),
        ("major", "Source issue", None, 0),
        ("No error", "No-error", None, 0),
        (None, None, None, 0),
        ("Accuracy/Major", None, None, 5),
        ("Major", "Style/Awkward", {"major": 10}, 10),
        ("Minor", "Fluency/Punctuation", {"minor": 2}, 0.1),
        ("Minor", "Fluency/Punctuation", {"fluency": 3}, 3),
        ("Major", "Style/Awkward", {"style": 2, "Major/Style": 4}, 4),
        ("grave", "Style", {"Grave": 7}, 7),
    ],
)
def test_an_error_costs_its_most_specific_weight(severity, category, weights, penalty):
    row = pd.DataFrame({"prompt": [1], "system": "x", "severity": severity, "category": category})
    assert errors(row, weights).votes.score.tolist() == [penalty]


def test_penalties_are_averaged_over_workers_and_then_segments():
    rows = pd.DataFrame({"prompt": [1, 1, 1, 2], "worker": list("uuvu"), "system": "x"})
    ranking = rank_errors(rows.assign(severity=["major", "minor", "no-error", "minor"]), {"mjor": 9})
    assert scores(ranking) == {"x": ((6 + 0) / 2 + 1) / 2}
    assert ranking.notes[0] == "The weight for “mjor” matched no error."


@pytest.mark.parametrize(
    ("function", "columns", "message"),
    [
        (rank_errors, {"prompt": [1], "system": "x", "severity": "Grave"}, "severity 'Grave'"),
        (
            rank_errors,
            {"prompt": [1], "system": "x", "severity": "Grave", "category": "Non-translation"},
            "'Grave'",
        ),
        (rank_ratings, {"system": ["x"]}, "no column named score"),
        (rank_ratings, {"system": ["x"], "score": "good"}, "has 'good'"),
        (rank_ratings, {"system": ["x"], "score": math.inf}, "has 'inf'"),
        (rank_ratings, {"system": ["x"], "score": None}, "no votes"),
        (rank_ratings, {"system": ["x", None], "score": 1}, "blank in 1 of 2"),
        (rank_ratings, {"system": range(501), "score": 1}, "501 systems"),
        (rank_comparisons, {"a": ["x"], "b": "y", "winner": "z"}, "winner 'z'"),
        (rank_orders, {"prompt": 1, "system": ["x", "x"], "rank": [1, 2]}, "same system twice"),
    ],
)
def test_bad_tables_are_refused_by_their_cause(function, columns, message):
    with pytest.raises(UserError, match=message):
        function(pd.DataFrame(columns))


def test_a_covariate_has_the_effect_and_clustered_error_that_statsmodels_finds():
    random = np.random.default_rng(0)
    lead, prompt = random.normal(size=2000), random.integers(200, size=2000)
    won = lead * random.normal(0.5, 1, 200)[prompt] + random.logistic(size=2000) > 0
    judgments = comparisons(pd.DataFrame({"a": "x", "b": "y", "won": won, "prompt": prompt}))
    effect = fit(judgments, pd.DataFrame({"lead": lead})).effect("lead")
    peer = sm.Logit(won, sm.add_constant(lead)).fit(disp=0, cov_type="cluster", cov_kwds={"groups": prompt})
    assert effect.value == pytest.approx(peer.params[1])
    assert effect.high - effect.low == pytest.approx(np.ptp(peer.conf_int()[1]), rel=0.05)
    for useless in (np.ones(2000), won - 0.5):
        assert fit(judgments, pd.DataFrame({"lead": useless})).effect("lead") is None


def test_a_prompts_influence_is_what_leaving_it_out_does():
    votes = grid("xyz", 8, 2).assign(score=np.random.default_rng(0).normal(size=48))
    whole, without = fit(ratings(votes)), fit(ratings(votes[votes.prompt != 3]))
    assert (whole.scores - whole.prompt_influence().loc[3]).tolist() == pytest.approx(without.scores.tolist())


def test_a_plan_speaks_in_the_researchers_units():
    plan = {"systems": 4, "prompts": 100, "items": 400, "votes_per_item": 3, "workers": 20}
    short, long = (detectable_difference("ratings", **plan, scale=scale) for scale in ((1, 5), (0, 100)))
    assert long.difference == pytest.approx(25 * short.difference)
    assert short.text.endswith("points on the scale from 1 to 5")
    compared = detectable_difference("comparisons", **plan)
    assert compared.text == f"a win rate of {compared.win_rate:.0%}"
    assert detectable_difference("rankings", **plan, shown=4).difference < compared.difference
    assert detectable_difference("ratings", **plan | {"prompts": 1}).difference is None


def test_an_interval_ends_with_the_scale():
    votes = grid("xy", 20, 3)
    ranking = rank_ratings(votes.assign(score=np.where(votes.system == "x", 5, 3) - votes.worker))
    assert [(s.score, s.low == 1, s.high == 5) for s in ranking.systems] == [
        (4, False, True),
        (2, True, False),
    ]
    # The highest of a few measurements is no end of a scale.
    few = grid("xy", 3, 1).assign(score=[0.1, 0.5, 0.9, 0.2, 0.3, 0.8])
    assert rank_ratings(few).systems[0].high > 0.9


def test_a_penalty_that_owes_its_place_to_a_harsh_worker_is_pointed_out():
    votes = grid("xyz", 40, 1)
    harsh = (votes.prompt < np.where(votes.system == "x", 36, 8)).to_numpy()
    minor = np.select([votes.system == "y", votes.system == "z"], [2, 3], 1) + 5 * harsh
    marked = votes.assign(worker=harsh, severity="minor").loc[votes.index.repeat(minor)]
    ranking = rank_errors(marked)
    assert list(scores(ranking)) == ["y", "z", "x"]
    assert "x would move from place 3 to 1" in " ".join(ranking.notes)
    assert "would move" not in " ".join(rank_errors(marked.assign(worker=marked.prompt % 2)).notes)
