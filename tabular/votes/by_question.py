"""A row for each vote and a column for each question, as Turnout's own export has."""

import pandas as pd

from tabular.table import Table
from tabular.votes import long
from tabular.votes.cleaning import VoteFile, clean, tidied
from tabular.votes.columns import ABOUT_VOTE, Wanted, extras, is_own_export


def read(table: Table, wanted: Wanted, questions: list[str], beside: list[str]) -> VoteFile:
    """The votes, with the cells of the `questions` columns and of those `beside` them as they were typed."""
    item, worker = long.item_and_worker(table, wanted, questions)
    index = pd.Index(table.row_numbers)
    cells = pd.DataFrame(
        {name: tidied(table, "cell", pd.Series(table.column(name), index)) for name in [*questions, *beside]}
    )
    # Votes are told apart by all of their answers. In our own export, a vote may have left every one blank.
    together = ["\x1f".join(row) for row in cells[questions].to_numpy().tolist()]
    filled = [is_own_export(table) or bool(text.strip()) for text in together]
    numbers = pd.Series(pd.factorize(pd.Series(together))[0], index).astype(str)
    about = extras(table, ABOUT_VOTE, (item, worker, *questions))
    raw = pd.DataFrame(
        {
            "item": table.column(item),
            "worker": table.column(worker) if worker else wanted.sole_rater,
            "label": numbers.where(filled, ""),
            "place": list(map(str, range(len(index)))),
            **{role: table.column(name) for role, name in about.items()},
        },
        index,
        dtype=object,
    )
    file = clean(table, raw)
    kept = cells.iloc[file.votes["place"].astype(int)].reset_index(drop=True)
    return VoteFile(file.votes.drop(columns=["label", "place"]), file.notes, file.conflicts, cells=kept)
