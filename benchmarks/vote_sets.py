"""Crowd data sets with known answers: a folder each, with label.csv and truth.csv."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from agreement.truth.inference import TIE


class VoteSet(NamedTuple):
    # Columns item, worker and label. Of a worker's several votes on an item, only the last.
    frame: pd.DataFrame
    truth: pd.Series

    def accuracy(self, probabilities: pd.DataFrame) -> float:
        """In percent. A tie counts as a fair guess among the tied labels."""
        known = probabilities.loc[self.truth.index].to_numpy()
        likeliest = known >= known.max(axis=1, keepdims=True) - TIE
        right = probabilities.columns.to_numpy() == self.truth.to_numpy()[:, None]
        return 100 * float(((likeliest & right).sum(axis=1) / likeliest.sum(axis=1)).mean())


def read_sets(folder: Path) -> dict[str, VoteSet]:
    sets = {}
    for path in sorted(folder.glob("*/label.csv")):
        frame = pd.read_csv(path).drop_duplicates(["item", "worker"], keep="last")
        truth = pd.read_csv(path.with_name("truth.csv"), index_col="item")["truth"]
        sets[path.parent.name] = VoteSet(frame, truth[truth.index.isin(frame["item"])])
    if not sets:
        raise SystemExit(f"No folder in {folder} has a label.csv.")
    return sets
