"""Accuracy and speed of the methods for labels.

python -m benchmarks.truth FOLDER [--peer PYTHON_WITH_CROWD_KIT]
"""

import argparse
import pickle
import resource
import subprocess
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from agreement.truth import METHODS, infer
from agreement.truth.ballots import Ballots
from agreement.truth.hierarchical import hierarchical
from agreement.votes import Votes
from benchmarks.vote_sets import VoteSet, read_sets

# Reads frames as lists from its input, and writes the seconds and probabilities of each.
PEER = """
import pickle, sys, time
import pandas as pd
from crowdkit.aggregation import DawidSkene
results = []
for columns in pickle.load(sys.stdin.buffer):
    frame = pd.DataFrame(columns).rename(columns={"item": "task"})
    started = time.perf_counter()
    probabilities = DawidSkene().fit_predict_proba(frame)
    results.append((time.perf_counter() - started, probabilities.to_dict("split")))
pickle.dump(results, sys.stdout.buffer)
"""


def ours(sets: dict[str, VoteSet], method: str) -> dict[str, float]:
    started = time.perf_counter()
    found = {name: infer(Votes.of(one.frame), method).probabilities for name, one in sets.items()}
    return _row(sets, found, time.perf_counter() - started)


def crowd_kit(sets: dict[str, VoteSet], python: str) -> dict[str, float]:
    frames = pickle.dumps([one.frame.to_dict("list") for one in sets.values()])
    output = subprocess.run([python, "-c", PEER], input=frames, stdout=subprocess.PIPE, check=True).stdout
    seconds, tables = zip(*pickle.loads(output), strict=True)
    return _row(sets, {name: pd.DataFrame(**t) for name, t in zip(sets, tables, strict=True)}, sum(seconds))


def leave_one_set_out(sets: dict[str, VoteSet]) -> float:
    """The mean accuracy of `best` on each set, with its prior and its blend chosen on the others."""
    scores = []
    for one in sets.values():
        votes = Votes.of(one.frame)
        ballots = Ballots(votes)
        models = [hierarchical(ballots, row_prior) for row_prior in (3, 10, 30)]
        blends = [(1 - w) * model + w * ballots.shares for model, w in product(models, (0, 0.25, 0.5, 0.75))]
        scores.append([one.accuracy(pd.DataFrame(blend, votes.items, votes.labels)) for blend in blends])
    table = np.array(scores)
    chosen = (table.sum(axis=0) - table).argmax(axis=1)
    return float(table[np.arange(len(table)), chosen].mean())


def million_votes() -> pd.DataFrame:
    """Five votes on each of 200,000 items with three labels, from 5,000 workers of uneven skill."""
    draw = np.random.default_rng(0)
    item = np.repeat(np.arange(200_000), 5)
    worker = (draw.integers(5000, size=200_000)[item] + np.arange(len(item)) % 5 * 997) % 5000
    knows = draw.random(len(item)) < draw.uniform(0.2, 0.9, 5000)[worker]
    label = np.where(knows, item % 3, draw.integers(3, size=len(item)))
    return pd.DataFrame({"item": item, "worker": worker, "label": label})


def _row(sets: dict[str, VoteSet], found: dict[str, pd.DataFrame], seconds: float) -> dict[str, float]:
    scores = {name: one.accuracy(found[name]) for name, one in sets.items()}
    return {**scores, "mean": float(np.mean(list(scores.values()))), "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", help="a Python that has crowd-kit")
    arguments = parser.parse_args()
    sets = read_sets(arguments.folder)
    table = {method: ours(sets, method) for method in METHODS}
    if arguments.peer:
        table["crowd-kit"] = crowd_kit(sets, arguments.peer)
    print(pd.DataFrame(table).round(2).to_string())
    print(f"best, leaving one set out: {leave_one_set_out(sets):.2f}")
    frame = million_votes()
    for method in METHODS:
        started = time.perf_counter()
        infer(Votes.of(frame), method)
        print(f"{method}, a million votes: {time.perf_counter() - started:.1f} s")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
