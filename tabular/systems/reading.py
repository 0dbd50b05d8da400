"""How a file of votes on systems is read, and what it is read as."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from tabular.reading import Reading

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["ratings", "errors", "comparisons", "rankings"]
SCORES, RANKS = "scores", "ranks"
SIDE, SYSTEM = "side", "system"
SHOWN, UNKNOWN = "shown", "unknown"
LAST = "last"


class SystemsReading(Reading, omit_defaults=True, frozen=True, kw_only=True):
    """The roles of a file's columns. A part that may list several has commas between them."""

    # One column or several, or NONE.
    prompt: str = ""
    # A column, or NONE.
    worker: str = ""
    # A row for each output: its system, and its scores or its place. Without `system`, `rank` holds lists.
    system: str = ""
    score: str = ""
    rank: str = ""
    # The column that tells one worker's rankings of one prompt apart.
    vote: str = ""
    # A column for each system, whose cells are SCORES or RANKS.
    systems: str = ""
    cells_are: str = ""
    # A row for each two outputs. `winner` is a column, or those that tick a, b and a tie.
    a: str = ""
    b: str = ""
    winner: str = ""
    # Whether a winner such as A names a SIDE or a SYSTEM.
    winner_is: str = ""
    # SHOWN if `a` stood first on the screen, or UNKNOWN.
    position: str = ""
    # The texts or their lengths: one column, those of a and b, or NONE.
    output: str = ""
    # By label or range of numbers, what it stands for. An empty one is no vote.
    match: dict[str, str] = {}
    # ALL or LAST, of a worker's votes on the same outputs.
    repeats: str = ""
    # A column whose every value gets a ranking of its own.
    each: str = ""
    by: str = ""
    metric: str = ""
    # Of Turnout's own export of several rounds, those to read.
    round: str = ""


@dataclass
class SystemVotes:
    """A file's votes. Each frame is indexed by the table's rows, and has `prompt` and `worker` where known.

    Ratings have `system` and `score`, errors `system`, `category`, `severity` and `vote`, and rankings
    `system`, `rank` and `vote`. Each may have `length`. Comparisons have `a`, `b` and `won`, which is 1, 0 or 0.5, and
    may have `a_length`, `b_length` and `a_first`.
    """

    name: str
    kind: Kind
    questions: dict[str, "pd.DataFrame"]
    reading: SystemsReading
    notes: list[str]
    # Those of the notes that say what was taken for granted.
    assumed: list[str]
    # The columns in `by`, with a row for each of the table's.
    fields: "pd.DataFrame"
    # By name, each metric's scores, as ratings.
    metrics: dict[str, "pd.DataFrame"] = field(default_factory=dict)
