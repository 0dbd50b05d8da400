"""What the reader of a tool's export returns."""

from dataclasses import dataclass, field

from tabular.spans.offsets import CHARACTERS

# By name, a cell for each vote.
Cells = dict[str, list[str]]


@dataclass
class Export:
    """The votes in a tool's export. A vote is one worker's answers on one item."""

    # For each vote, the index of the table's row that it came from.
    rows: list[int]
    # The ways in which the export names the item, and the worker. The first is used unless the user names
    # another. `workers` is empty where only the file's name tells who voted.
    items: Cells
    workers: Cells
    # By question. An empty cell is no answer, and an answer of the kind "multi" is a JSON list.
    answers: Cells
    # By question: choice, multi, scale, number, text or spans.
    kinds: dict[str, str]
    # What the worker was shown, and whatever else the researcher's data says of the item.
    fields: Cells = field(default_factory=dict)
    seconds: list[str] | None = None
    # Whether the tool counts its ids from 1 in each project or install, so that they hold only in one export.
    local_items: bool = False
    local_workers: bool = False
    # What tells a vote that was exported twice from another's vote under the same ids, such as when it was cast.
    stamps: list[str] | None = None
    # The ids of the assignments that were left out as rejected.
    rejected: tuple[str, ...] = ()
    # By question about spans, what the tool calls its text. See `Found` for the other two.
    span_fields: dict[str, str] = field(default_factory=dict)
    counting: str = CHARACTERS
    has_unread: bool = False
