"""What holds of every ranking, and of its intervals in the long run."""

import msgspec
import numpy as np
import pandas as pd
import pytest

from agreement.systems import Judgments, rank
from benchmarks.ranking_coverage import KINDS, false_claims, held
from benchmarks.system_votes import Design, simulate

pytestmark = pytest.mark.filterwarnings("error")


def figures(ranking, rename=str):
    """Every number of a ranking, by the names of its systems."""
    found = {}
    for s in ranking.systems:
        for key in ("score", "low", "high", "rank_low", "rank_high"):
            found[rename(s.name), key] = getattr(s, key)
    for c in ranking.comparisons:
        for key in ("p", "p_corrected", "differ"):
            found[frozenset(map(rename, (c.first, c.second))), key] = getattr(c, key)
    return {key: -1e9 if value is None else float(value) for key, value in found.items()}


def disguised(judgments, random):
    """The same votes in another order, under other names, and with some sides swapped."""
    votes = judgments.votes.sample(frac=1, random_state=random).reset_index(drop=True)
    for column in {"system", "a", "b"} & set(votes):
        votes[column] = [str(99 - int(name)) for name in votes[column]]
    if judgments.is_paired:
        swap = random.random(len(votes)) < 0.5
        a, b, won = (
            votes.a.where(~swap, votes.b),
            votes.b.where(~swap, votes.a),
            votes.won.where(~swap, 1 - votes.won),
        )
        votes = votes.assign(a=a, b=b, won=won)
    return Judgments(judgments.kind, votes, judgments.lower_is_better)


def scraps(random):
    """A few votes of any shape, which are often degenerate."""
    size, kind = random.integers(1, 40), str(random.choice(KINDS[:3]))
    tops = random.integers(1, 7, 3)
    votes = pd.DataFrame(
        random.integers(tops[[0, 1, 2, 2]], size=(size, 4)), columns=["prompt", "worker", "a", "b"]
    )
    votes = votes.astype({"a": str, "b": str}).drop(
        columns=[c for c in ("prompt", "worker") if random.random() < 0.2]
    )
    values = random.choice(random.choice([0, 0.5, 1], random.integers(1, 4)), size)
    if kind == "comparisons":
        return Judgments(kind, votes.assign(won=values))
    return Judgments(
        kind, votes.assign(system=votes.pop("a"), score=values).drop(columns="b"), kind == "errors"
    )


def check(judgments, random):
    ranking = rank(judgments)
    assert msgspec.json.decode(msgspec.json.encode(ranking), type=type(ranking)) == ranking
    for place, system in enumerate(ranking.systems, 1):
        assert system.rank_low <= place <= system.rank_high
        assert system.reason if system.low is None else system.low <= system.score < system.high
    assert all(pair.reason or pair.differ or pair.more_prompts > 0 for pair in ranking.comparisons)
    again = figures(rank(disguised(judgments, random)), lambda name: str(99 - int(name)))
    assert again == pytest.approx(figures(ranking), rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_order_names_and_sides_change_nothing(kind):
    random = np.random.default_rng(1)
    check(simulate(Design(kind, 6, 13, 20, by_worker=0.3, apart=1), random)[0], random)


def test_any_scraps_of_votes_give_a_sound_ranking():
    for seed in range(120):
        random = np.random.default_rng(seed)
        check(scraps(random), random)


@pytest.mark.parametrize("kind", KINDS)
def test_intervals_hold_the_truth_about_as_often_as_they_say(kind):
    design = Design(kind, 12, 13, 40, by_worker=0.3)
    assert held(design, 50, np.random.default_rng(2)) == pytest.approx((0.95, 0.95), abs=0.03)


def test_many_equal_systems_on_few_prompts_are_seldom_said_to_differ():
    assert false_claims(Design("comparisons", 30, 13, 60, by_worker=0.3), 40, np.random.default_rng(3)) <= 0.1


def test_workers_likings_count_in_full_where_a_prompts_ease_takes_up_part_of_them():
    random, pairs = np.random.default_rng(4), []
    prompt, system = np.divmod(np.arange(400), 2)
    for _ in range(40):
        worker = random.integers(20, size=400)
        shared = random.normal(0, 3, 200)[prompt] + random.normal(0, 3, 20)[worker]
        score = shared + random.normal(size=(20, 2))[worker, system] + random.normal(size=400) / 2
        votes = pd.DataFrame({"prompt": prompt, "worker": worker, "system": system, "score": score})
        pairs += rank(Judgments("ratings", votes)).comparisons
    # The likings alone give a difference the standard error sqrt(2 / 20).
    assert np.mean([pair.high - pair.low for pair in pairs]) > 2 * 1.96 * np.sqrt(2 / 20)
