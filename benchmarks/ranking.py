"""Speed of a ranking with all its intervals, beside evalica's bootstrap.

python -m benchmarks.ranking [LLMFAO_CROWD_CSV --peer PYTHON_WITH_EVALICA]
"""

import argparse
import os
import subprocess
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from agreement import rank_comparisons, rank_ratings
from agreement.systems import Ranking
from benchmarks.harness import new_home, turnout

# Prints the seconds of a bootstrap of 1,000, then the scores as centred logs.
PEER = """
import sys, time
import evalica, numpy as np, pandas as pd
votes = pd.read_csv(sys.argv[1])
sides = {"left": evalica.Winner.X, "right": evalica.Winner.Y, "tie": evalica.Winner.Draw}
winners = votes["winner"].map(sides)
started = time.process_time()
evalica.bootstrap(
    evalica.bradley_terry, votes["left"], votes["right"], winners, n_resamples=1000,
    bootstrap_method="percentile", random_state=0,
)
print(time.process_time() - started)
scores = np.log(evalica.bradley_terry(votes["left"], votes["right"], winners).scores)
print(*(scores - scores.mean()).sort_values(ascending=False))
"""


def seconds(work: Callable[[], Ranking], repeats: int) -> float:
    """The median processor time."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return float(np.median(times))


def beside_evalica(path: str, python: str) -> None:
    votes = pd.read_csv(path).rename(columns={"left": "a", "right": "b"})
    ours = seconds(partial(rank_comparisons, votes), 5)
    theirs, scores = subprocess.check_output([python, "-c", PEER, path], text=True).splitlines()
    gap = np.array(scores.split(), float) - [system.score for system in rank_comparisons(votes).systems]
    print(f"Turnout {ours:.3f} s, evalica {float(theirs):.2f} s: {float(theirs) / ours:.0f} times as fast.")
    print(f"The scores differ by at most {np.abs(gap).max():.1e}.")


def million(prompts: int, workers: int, size: int = 1_000_000, systems: int = 100) -> pd.DataFrame:
    """Simulated votes that serve as ratings of `system` and as comparisons of `a` and `b`."""
    random = np.random.default_rng(0)
    names, quality = np.array([f"system {n}" for n in range(systems)], object), random.normal(0, 0.5, systems)
    a = random.integers(systems, size=size)
    b = (a + random.integers(1, systems, size)) % systems
    prompt, worker = random.integers(prompts, size=size), random.integers(workers, size=size)
    seen = quality[a] + random.normal(0, 0.5, prompts)[prompt] + random.normal(0, 0.5, workers)[worker]
    lead = quality[a] - quality[b] + random.logistic(size=size)
    return pd.DataFrame(
        {
            "prompt": prompt,
            "worker": worker,
            "system": names[a],
            "score": np.clip(np.round(3 + seen + random.normal(size=size)), 1, 5),
            "a": names[a],
            "b": names[b],
            "winner": np.select([lead > 0.4, lead < -0.4], ["a", "b"], "tie"),
        }
    )


def whole_command() -> None:
    """`turnout rank` on a file of a million votes, with its start-up and its reading."""
    path, votes = new_home() / "votes.csv", million(5000, 2000)
    for columns in (["a", "b", "winner"], ["system", "score"]):
        votes[["prompt", "worker", *columns]].to_csv(path, index=False)
        before = os.times()
        done = turnout("rank", path)
        used = (
            os.times().children_user
            + os.times().children_system
            - before.children_user
            - before.children_system
        )
        print(
            f"turnout rank, a million {done['kind']}: {done['seconds']:.1f} s, "
            f"{used:.1f} s of processor time, {done['megabytes']:.0f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("votes", nargs="?")
    parser.add_argument("--peer")
    options = parser.parse_args()
    if options.votes and options.peer:
        beside_evalica(options.votes, options.peer)
    whole_command()
    for prompts, workers in product((13, 100_000), (3, 20_000)):
        votes = million(prompts, workers)
        for function in (rank_comparisons, rank_ratings):
            taken = seconds(partial(function, votes), 1)
            tracemalloc.start()
            function(votes)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            print(
                f"{function.__name__}, {prompts:,} prompts, {workers:,} workers: {taken:.2f} s, {peak:.0f} MB"
            )


if __name__ == "__main__":
    main()
