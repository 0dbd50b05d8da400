"""The votes on one question about systems, in the two shapes that every ranking starts from."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

Kind = Literal["ratings", "errors", "comparisons", "rankings"]


@dataclass(frozen=True)
class Judgments:
    """Every row of `votes` has a `prompt` and a `worker`. Where either is unknown, its column is absent.

    Ratings and errors have a row for each vote on an output: `system` and `score`, which for errors is the
    penalty. They may have `length`, in characters.

    Comparisons and rankings have a row for each two outputs that a vote sets against each other: the systems
    `a` and `b`, and `won`, which is 1 where `a` was preferred, 0 where `b` was, and 0.5 for a tie. They may
    have `a_length` and `b_length`, and `a_first`: whether `a` stood before `b` on the screen. The rows of one
    ranking share a number in `vote`.

    A column whose name starts with FIELD holds a field to break the ranking down by.
    """

    kind: Kind
    votes: pd.DataFrame
    lower_is_better: bool = False
    # Sentences for the ranking's notes, on how the votes were read.
    notes: tuple[str, ...] = ()

    @property
    def is_paired(self) -> bool:
        return self.kind in ("comparisons", "rankings")


FIELD = "field:"
