"""What is done to the votes of every format: tidy the cells, drop empty votes, and count each vote once."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from errors import UserError
from tabular.table import ROUNDED_NUMBER, Table
from tabular.writing import FORMULA

STATUSES = ("counted", "late", "expert", "excluded", "rejected", "returned")
GUARDED = re.compile(f"'(?={FORMULA})")
WHOLE_NUMBER = re.compile(r"(-?(?:0|[1-9]\d*))(?:\.0+)?")
# In 1,500 the comma may group thousands.
DECIMAL_COMMA = re.compile(r"^(0|\d+(?!,\d{3}$)),(\d+)$")
LOOKS_MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "-"}
FLAGS = {"": ""} | dict.fromkeys(["true", "1", "yes"], "true") | dict.fromkeys(["false", "0", "no"], "false")


@dataclass(frozen=True)
class VoteFile:
    # Strings: item, worker and label, and those of ABOUT_ITEM and ABOUT_VOTE that the file fills.
    # `status` is one of STATUSES. `simulated`, `discards`, `in_sample` and `mirrored` are "true", "false"
    # or empty.
    votes: pd.DataFrame
    notes: list[str]
    # How many votes stood on several rows with different labels.
    conflicts: int
    # The ids of the assignments that were left out as rejected.
    rejected: tuple[str, ...] = ()
    # What the labels were read as. Those of "multi" are sorted JSON lists.
    kind: str = "choice"
    # Only where it was read by question: for each vote, the cells of those columns. `votes` then has no label.
    cells: pd.DataFrame | None = None
    # The columns that the user named as the item's.
    item_columns: tuple[str, ...] = ()
    # Whether Turnout wrote it, so that its cells are answers as they are stored.
    is_own: bool = False

    @property
    def counted(self) -> pd.DataFrame:
        """The votes that belong in the crowd's figures."""
        return self.votes[self.votes["status"] == "counted"] if "status" in self.votes else self.votes


def trimmed(cell: str) -> str:
    return cell.replace("\0", "").replace("\u200b", "").replace("\ufeff", "").strip()


def tidy_label(cell: str) -> str:
    """pandas writes 1 as 1.0 in a column that has gaps."""
    cell = " ".join(trimmed(cell).split())
    return whole[1] if (whole := WHOLE_NUMBER.fullmatch(cell)) else cell


def clean(table: Table, raw: pd.DataFrame, as_typed: bool = False) -> VoteFile:
    """`raw` is indexed by row number, in the order of the file. Its `attrs` may list what was rejected.

    With `as_typed`, the labels are free text, and keep their spacing.
    """
    roles = {name: "cell" if as_typed and name == "label" else str(name) for name in raw}
    notes = table.notes
    votes = pd.DataFrame(
        {name: tidied(table, role, raw[name]) for name, role in roles.items()}, index=raw.index
    )
    votes = votes[votes["label"] != ""]
    if votes.empty:
        raise UserError(f"{table.name} holds no votes.")
    if len(votes) < len(raw):
        notes.append(f"Empty labels are not votes, and were left out: {len(raw) - len(votes):,}.")
    for role in ("item", "worker"):
        if len(nameless := votes.index[votes[role] == ""]):
            raise UserError(f"{table.name}, row {nameless[0]}: the vote has no {role}.")

    repeats = votes[votes.duplicated(["item", "worker"], keep=False)]
    spread = repeats.groupby(["item", "worker"])["label"].nunique()
    conflicts = int((spread > 1).sum())
    if len(repeats):
        votes = votes.drop_duplicates(["item", "worker"], keep="last")
        notes.append(
            f"Votes given more than once: {len(spread):,}, of which {conflicts:,} with different labels. "
            "The later row was kept."
        )
    notes += _doubts(list(votes["label"].unique()))
    filled = [name for name in votes if name not in ("item", "worker", "label") and (votes[name] != "").any()]
    return VoteFile(
        votes[["item", "worker", "label", *filled]].reset_index(drop=True),
        notes,
        conflicts,
        raw.attrs.get("rejected", ()),
    )


def tidied(table: Table, name: str, cells: pd.Series) -> pd.Series:
    """Tidy a column by its role. It works on the distinct cells, which are far fewer than the rows."""
    codes, found = pd.factorize(cells.fillna(""))
    typed = [cell[1:] if table.delimited and GUARDED.match(cell) else cell for cell in found.tolist()]
    distinct = list(map(trimmed, typed))

    def refuse(wrong: Callable[[str], object], problem: str) -> None:
        for code, cell in enumerate(distinct):
            if wrong(cell):
                row = cells.index[np.argmax(codes == code)]
                raise UserError(f"{table.name}, row {row}: {problem.format(name=name, cell=cell)}.")

    if name == "cell":
        distinct = [cell if tidy else "" for cell, tidy in zip(typed, distinct, strict=True)]
    elif name in ("label", "truth"):
        distinct = [tidy_label(cell) for cell in distinct]
    elif name in ("item", "worker"):
        refuse(
            ROUNDED_NUMBER.fullmatch, "a spreadsheet has rounded the {name} to {cell}; bring it in as text"
        )
        # Beside ids such as 1.1, the id 1.0 is meant as typed.
        if all(WHOLE_NUMBER.fullmatch(cell) for cell in distinct if cell):
            distinct = [cell.partition(".")[0] for cell in distinct]
    elif name in ("simulated", "discards", "in_sample", "mirrored"):
        refuse(lambda cell: tidy_label(cell).casefold() not in FLAGS, "{name} is {cell!r}, not true or false")
        distinct = [FLAGS[tidy_label(cell).casefold()] for cell in distinct]
    elif name in ("seconds", "confidence", "score"):
        distinct = [DECIMAL_COMMA.sub(r"\1.\2", cell) for cell in distinct]
    elif name == "status":
        if other := [cell for cell in distinct if cell and cell.casefold() not in STATUSES]:
            table.notes.append(f"Votes were counted whatever these statuses mean: {', '.join(other[:8])}.")
        distinct = [cell.casefold() if cell.casefold() in STATUSES else "counted" for cell in distinct]
    return pd.Series(np.array(distinct, dtype=object)[codes], cells.index, dtype="str")


def _doubts(labels: list[str]) -> list[str]:
    notes = []
    if missing := [label for label in labels if label.casefold() in LOOKS_MISSING]:
        notes.append(
            f"{' and '.join(missing)} counted as a label: where it means no vote, empty those cells."
        )
    spellings = Counter(label.casefold() for label in labels)
    if alike := sorted(label for label in labels if spellings[label.casefold()] > 1):
        notes.append(f"Some labels in the file differ only in capitals: {', '.join(alike[:8])}.")
    return notes
