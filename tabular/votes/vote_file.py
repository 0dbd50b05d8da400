"""What a file of votes was read as."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from tabular.reading import VoteReading
from tabular.table import Table, column_name
from tabular.votes.tidying import tidied


@dataclass(frozen=True)
class VoteFile:
    """The three frames have a row for each vote, and hold strings."""

    # item, worker, `label` if there is one question, and those of ABOUT_ITEM and ABOUT_VOTE that the file fills.
    # `status` is one of STATUSES. `simulated`, `discards`, `in_sample` and `mirrored` are "true", "false"
    # or empty.
    votes: pd.DataFrame
    # A column for each question, by its key, and what it was read as. The cells of "multi" are JSON lists.
    answers: pd.DataFrame
    kinds: dict[str, str]
    # The file's other columns, or the fields of an export's items. `column` gives one, tidied.
    others: pd.DataFrame
    # The table that they came from. Where several were combined, it has their name and notes, and no rows.
    table: Table
    reading: VoteReading
    # How many votes stood on several rows with different labels.
    conflicts: int = 0
    # The tool whose export it is, and the ids of the assignments that were left out as rejected.
    tool: str = ""
    rejected: tuple[str, ...] = ()
    # Whether Turnout wrote it, so that its cells are answers as they are stored.
    is_own: bool = False
    # The columns that the items' keys were made of, where the user named them.
    item_columns: tuple[str, ...] = ()
    # Whether the workers go by a tool's numbers, which another install gives to other people.
    local_workers: bool = False
    # What the file offers for each of `item`, `worker` and `label`.
    choices: dict[str, list[str]] | None = None
    # By question about spans, the one of `others` that has its text, exactly as the file does.
    span_fields: Mapping[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def notes(self) -> list[str]:
        return self.table.notes

    @property
    def kind(self) -> str:
        """What the labels of its first question were read as."""
        return next(iter(self.kinds.values()))

    @property
    def counted(self) -> pd.DataFrame:
        """The votes that belong in the crowd's figures."""
        return self.votes[self.votes["status"] == "counted"] if "status" in self.votes else self.votes

    def texts(self, key: str) -> pd.Series | None:
        """For each vote, the text that its spans for a question count in, if the file has that."""
        return self.others[self.span_fields[key]].astype("str") if key in self.span_fields else None

    def column(self, name: str) -> pd.Series | None:
        """For each vote, the cell of another column as it was typed, or None if there is no such column."""
        found = [each for each in self.others if column_name(str(each)) == column_name(name)]
        if found and found[0] in self.span_fields.values():
            return self.others[found[0]].astype("str")
        return tidied(self.table, "cell", self.others[found[0]]) if found else None
