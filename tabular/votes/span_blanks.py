"""Settles whether a text with no spans is a vote, where a tool saves it alike whether it was read or not."""

from collections.abc import Mapping
from itertools import groupby

import pandas as pd

from tabular.reading import Unmatched
from tabular.votes.found import Found

BLANK = "[]"
FEWEST = 5
# A run of blanks that is less likely than this, at the worker's own rate, looks like texts never reached.
CHANCE = 0.01


def settle_blanks(found: Found, cells: pd.Series, match: Mapping[str, str]) -> pd.Series:
    """The cells, with those blanks emptied that are no votes. It asks where a worker seems to have skipped texts."""
    if BLANK in match:
        return cells if match[BLANK] else cells.mask(cells == BLANK, "")
    if not found.has_unread:
        return cells
    votes = found.votes[["item", "worker"]].assign(blank=(cells == BLANK).to_numpy())[
        (cells != "").to_numpy()
    ]
    idle = votes.groupby("worker")["blank"].all()
    if idle.any() and not idle.all():
        names = idle.index[idle].tolist()
        found.table.notes.append(f"These marked nothing at all, and were left out: {', '.join(names[:20])}.")
        cells = cells.mask(found.votes["worker"].isin(names).to_numpy(), "")
        votes = votes[~votes["worker"].isin(names)]
    marked_by = votes.assign(marked=~votes["blank"]).groupby("item")["marked"].transform("sum").to_numpy()
    for worker, own in votes.assign(by_others=marked_by > ~votes["blank"].to_numpy()).groupby("worker"):
        missed = int((own["blank"] & own["by_others"]).sum())
        if (missed >= FEWEST and 2 * missed > own["by_others"].sum()) or _has_long_run(own):
            raise Unmatched(
                f"{worker} has no spans, {BLANK}, in {own['blank'].sum():,} of {len(own):,} texts, "
                f"and {found.tool} does not say whether those were read",
                [BLANK],
            )
    if blanks := int(votes["blank"].sum()):
        found.table.notes.append(
            f"Texts with no spans count as votes, though {found.tool} does not say that they were read: {blanks:,}."
        )
    return cells


def _has_long_run(own: pd.DataFrame) -> bool:
    """Whether a worker has more blanks in a row than chance explains."""
    blanks = own["blank"].tolist()
    run = max((len(list(each)) for is_blank, each in groupby(blanks) if is_blank), default=0)
    rate = (sum(blanks) - run + 1) / (len(blanks) - run + 2)
    return run >= FEWEST and len(blanks) * rate**run < CHANCE
