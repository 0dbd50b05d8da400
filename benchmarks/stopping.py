"""Replays real votes in seeded random orders, stopping early, against a majority of five.

python -m benchmarks.stopping FOLDER [--orders N]
"""

import argparse
from pathlib import Path

import pandas as pd

from agreement.stopping import replay
from agreement.truth import infer
from agreement.votes import Votes
from benchmarks.vote_sets import VoteSet, read_sets

MOST = 5


def compare(one: VoteSet, seed: int) -> dict[str, float]:
    five = one.frame.sample(frac=1, random_state=seed).groupby("item").head(MOST)
    asked = five[replay(five, MOST)]
    return {
        "majority of five": one.accuracy(infer(Votes.of(five), "majority").probabilities),
        "best of five": one.accuracy(infer(Votes.of(five), "best").probabilities),
        "stopping early": one.accuracy(infer(Votes.of(asked), "best").probabilities),
        "percent of votes": 100 * len(asked) / len(five),
        "votes asked": len(asked),
        "votes of five": len(five),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--orders", type=int, default=20)
    arguments = parser.parse_args()
    runs = pd.DataFrame(
        {"set": name, "seed": seed, **compare(one, seed)}
        for name, one in read_sets(arguments.folder).items()
        for seed in range(arguments.orders)
    ).set_index(["set", "seed"])
    table = runs.groupby("set").mean()
    table.loc["mean"] = table.mean()
    print(table.round(2).to_string())
    print(f"of all sets' votes together: {runs['votes asked'].sum() / runs['votes of five'].sum():.1%}")
    by_order = runs.groupby("seed").mean()
    met = (by_order["stopping early"] >= by_order["majority of five"]) & (by_order["percent of votes"] <= 50)
    print(f"as accurate with half the votes or fewer: {met.sum()} of {len(met)} orders")


if __name__ == "__main__":
    main()
