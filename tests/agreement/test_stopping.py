import numpy as np
import pandas as pd
import pytest

from agreement import Votes, fleiss_kappa
from agreement.stopping import doubtful, replay, unconditional
from benchmarks.stopping import compare
from benchmarks.vote_sets import read_sets


def frame_of(rows):
    return pd.DataFrame(rows, columns=["item", "worker", "label"])


def crowd(items, seed):
    """Five votes an item in a random order, from 20 workers of uneven skill on items of uneven difficulty."""
    draw = np.random.default_rng(seed)
    item = np.repeat(np.arange(items), 5)
    worker = draw.random((items, 20)).argsort(axis=1)[:, :5].ravel()
    knows = draw.random(len(item)) < np.linspace(0.5, 1, 20)[worker] * draw.uniform(0.6, 1, items)[item]
    label = np.where(knows, item % 2, draw.integers(2, size=len(item)))
    return pd.DataFrame({"item": item, "worker": worker, "label": label})


def test_agreement_settles_an_item_and_a_split_or_a_lone_vote_does_not():
    rows = [(1, "w", "a"), (1, "x", "a"), (2, "w", "b"), (2, "x", "b"), (3, "w", "a"), (3, "x", "b")]
    assert list(doubtful(Votes.of(frame_of([*rows, (4, "w", "a")])))) == [False, False, True, True]
    assert list(doubtful(Votes.of(frame_of(rows)), discard="b")) == [False, False, False]
    assert doubtful(Votes.of(frame_of([]))).empty


def test_a_split_with_a_known_guesser_is_settled_unless_labels_go_by_majority():
    record = [(n, worker, n % 2) for n in range(80) for worker in ("good", "sound")]
    record += [(n, "guesser", n // 2 % 2) for n in range(80)]
    splits = [(100, "good", 0), (100, "guesser", 1), (101, "good", 0), (101, "sound", 1)]
    votes = Votes.of(frame_of(record + splits))
    assert list(doubtful(votes)[[100, 101]]) == [False, True]
    assert list(doubtful(votes, by_majority=True)[[100, 101]]) == [True, True]


def test_a_replay_never_sees_the_votes_that_it_did_not_ask_for():
    frame = crowd(300, 0)
    asked = replay(frame, 4)
    assert set(frame[asked].groupby("item").size()) == {2, 3, 4}
    changed = frame.assign(label=frame["label"].where(asked, 1 - frame["label"]))
    assert (replay(changed, 4) == asked).all()
    with pytest.raises(ValueError, match="one row"):
        replay(pd.concat([frame, frame]), 4)


def test_agreement_on_the_first_votes_is_unbiased_and_on_all_that_were_asked_for_is_not():
    errors = []
    for seed in range(40):
        frame = crowd(1000, seed)
        asked = frame[replay(frame, 5)]
        whole, naive, ours = (
            fleiss_kappa(Votes.of(f)).value for f in (frame, asked, asked[unconditional(asked)])
        )
        errors.append((naive - whole, ours - whole))
    naive_bias, our_bias = np.mean(errors, axis=0)
    naive_noise, our_noise = np.std(errors, axis=0) / np.sqrt(len(errors))
    print(
        f"bias of kappa: naive {naive_bias:+.3f} ± {naive_noise:.3f}, ours {our_bias:+.3f} ± {our_noise:.3f}"
    )
    assert abs(our_bias) < 2.5 * our_noise < 0.01
    assert abs(naive_bias) > 5 * naive_noise


def test_half_the_votes_match_a_majority_of_five_on_real_crowds(real_data):
    sets = read_sets(real_data / "votes").values()
    mean = pd.DataFrame(compare(one, seed) for one in sets for seed in range(4)).mean()
    assert mean["percent of votes"] <= 50
    assert mean["stopping early"] >= mean["majority of five"]
