"""Votes as they were found in one or more tables, before anything is made of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from tabular.reading import VoteReading
from tabular.table import Table, shared_parts


@dataclass
class Found:
    """The three frames have a row for each vote, and are indexed by the table's row that it came from."""

    table: Table
    # `item` and `worker`, which is empty where the table names none, and any of ABOUT_ITEM and ABOUT_VOTE.
    votes: pd.DataFrame
    # A column for each question, by its key. Where tables were combined, one that a table lacks is NaN.
    answers: pd.DataFrame
    # Every other column, or the fields of an export's items.
    others: pd.DataFrame
    # The parts of the reading that were settled in finding them.
    reading: VoteReading
    # Only for a tool's export: the tool, the kind of each question, and what `Export` says of its ids.
    tool: str = ""
    kinds: dict[str, str] = field(default_factory=dict)
    local_items: bool = False
    local_workers: bool = False
    rejected: tuple[str, ...] = ()
    # Whether its labels were chosen on a tool's page, so that none stands for a gap.
    is_from_page: bool = False
    # Whether Turnout wrote it, so that its cells are answers as they are stored.
    is_own: bool = False
    # What the file offers for each of `item`, `worker` and `label`.
    choices: dict[str, list[str]] = field(default_factory=dict)
    # By question about spans, the one of `others` that has its text; and how the tool counts offsets.
    span_fields: dict[str, str] = field(default_factory=dict)
    counting: str = ""
    # Whether the offsets are known to count code points, and whether a text with no spans may not have been read.
    is_counted: bool = False
    has_unread: bool = False

    def only(self, kept: Any) -> "Found":
        """The votes for which `kept` is true."""
        mask = np.asarray(kept)
        return replace(self, votes=self.votes[mask], answers=self.answers[mask], others=self.others[mask])


def frame_of(table: Table, columns: dict[str, str]) -> pd.DataFrame:
    """Some of a table's columns, under other names."""
    places = {name: table.header.index(column) for name, column in columns.items()}
    cells = {name: [row[place] for row in table.rows] for name, place in places.items()}
    return pd.DataFrame(cells, index=range(len(table.rows)), dtype=object)


def combined(parts: Sequence[Found]) -> Found:
    """The votes of tables that differ in their columns. The table that comes with them has no rows."""
    first = parts[0]
    if len(parts) == 1:
        return first
    whole = Table(f"{first.table.name} and the others", [], [], [], sheets=first.table.sheets)
    starts = []
    for table in (part.table for part in parts):
        starts.append(len(whole.row_numbers))
        whole.row_numbers += table.row_numbers
        whole.row_files += table.row_files or [table.name] * len(table.rows)
        whole.notes += table.notes
    whole.delimited = all(part.table.delimited for part in parts)

    def stacked(name: str) -> pd.DataFrame:
        frames = [getattr(part, name) for part in parts]
        return pd.concat(
            frame.set_axis(frame.index + start) for frame, start in zip(frames, starts, strict=True)
        )

    return Found(
        whole,
        stacked("votes").fillna(""),
        stacked("answers"),
        stacked("others"),
        VoteReading(**shared_parts([part.reading for part in parts])),
        tool=first.tool,
        kinds=_widest([part.kinds for part in parts]),
        local_items=any(part.local_items for part in parts),
        local_workers=any(part.local_workers for part in parts),
        rejected=tuple(name for part in parts for name in part.rejected),
        is_from_page=all(part.is_from_page for part in parts),
        is_own=all(part.is_own for part in parts),
        choices=first.choices,
        span_fields={key: name for part in reversed(parts) for key, name in part.span_fields.items()},
        is_counted=all(part.is_counted for part in parts),
        has_unread=any(part.has_unread for part in parts),
        counting=next((part.counting for part in parts if part.counting), ""),
    )


def _widest(stated: Sequence[dict[str, str]]) -> dict[str, str]:
    """By question, its kind. One on which anybody ticked several is multi in every file."""
    kinds = {key: kind for each in reversed(stated) for key, kind in each.items()}
    return kinds | {key: kind for each in stated for key, kind in each.items() if kind == "multi"}
