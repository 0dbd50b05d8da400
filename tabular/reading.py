"""How a file is read, and the question that is asked where it could be read in two ways."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import msgspec

from errors import UserError

ALL, NONE = "all", "none"
# In a table of one column a comma is only a comma, so it is split on a character that nobody types.
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", NONE: "\x1f"}
WRAP, TEXT = "wrap", "text"
QUOTES = {WRAP: "if quotes wrap cells", TEXT: "if they are part of the text"}
ROWS_ARE = {
    "votes": "if each row is one vote",
    "items": "if each row is an item, with a column for each worker",
    "workers": "if each row is a worker, with a column for each item",
}
# As the worker: each file or sheet is one person's.
BY_FILE = "file"
# As the item: the rows of each file are the same items in the same order.
BY_ROW = "row"
ANY_OTHER = "*"
CHOICES_NAMED = 20


class Reading(msgspec.Struct, omit_defaults=True, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How a file becomes a table. A part that is empty is left to the reader, which returns what it chose."""

    encoding: str = ""
    # A name in SEPARATORS, and one in QUOTES.
    separator: str = ""
    quotes: str = ""
    # A name, several with commas between them, or ALL.
    sheet: str = ""
    # The row of headings as "2", several rows as "1-2", or NONE. Rows count as a spreadsheet counts.
    # Here and in `skip_rows`, "ann.csv:2" holds for that file alone.
    header: str = ""
    # Rows below the header that are no data, as "7,9-10", or NONE.
    skip_rows: str = ""

    def parts(self) -> dict[str, Any]:
        """The parts that are not empty, by name."""
        return msgspec.to_builtins(self)

    def of_tables(self) -> "Reading":
        """Without the parts that only votes have."""
        return Reading(**{part: getattr(self, part) for part in Reading.__struct_fields__})


class VoteReading(Reading, omit_defaults=True, frozen=True, kw_only=True):
    """How a file becomes votes or predictions."""

    # Which way round the table lies: a name in ROWS_ARE.
    rows_are: str = ""
    # Columns. `item` may list several that make one key or be BY_ROW, and `worker` a column for each rater or BY_FILE.
    item: str = ""
    worker: str = ""
    label: str = ""
    # Only for spans: the column of the text that they are on, or NONE, and how their offsets count.
    text: str = ""
    offsets: str = ""
    # The key of the study's question that the labels answer.
    question: str = ""
    # By label in the file, the one that it stands for. An empty one is no vote, and ANY_OTHER is the rest.
    match: dict[str, str] = {}
    # Workers, files or sheets whose labels are no votes, with commas between them, or NONE.
    leave_out: str = ""
    # "last" where a worker's later vote on an item replaces the earlier one, however often that happens.
    repeats: str = ""
    # Of Turnout's own export of several rounds, those to read, with commas between them.
    round: str = ""


# Readings that leave everything to the reader.
UNSAID, VOTES_UNSAID = Reading(), VoteReading()


class Unclear(UserError):
    """A file can be read in more than one way. The user settles it by giving `part` of the reading.

    `choices` has the values that the part could take, each with when it is right, if that needs saying.
    `otherwise` has the parts to give if the file is right as it was read.
    """

    def __init__(
        self,
        problem: str,
        part: str,
        choices: Mapping[str, str] | Iterable[str] = (),
        otherwise: Mapping[str, str] | None = None,
    ) -> None:
        self.problem, self.part, self.otherwise = problem, part, otherwise or {}
        self.choices = dict(choices) if isinstance(choices, Mapping) else dict.fromkeys(choices, "")
        self.choices.pop("", None)
        instead = f"; or if that is as it should be, give {as_flags(otherwise)}" if otherwise else ""
        super().__init__(f"{problem}: {self.advice()}{instead}.")

    def advice(self) -> str:
        """How to answer on the command line."""
        if any(when or "," in value for value, when in self.choices.items()):
            ways = (f"{as_flags({self.part: value})} {when}".strip() for value, when in self.choices.items())
            return f"give {', or '.join(islice(ways, CHOICES_NAMED))}"
        return (
            f"give {flag_of(self.part)}, from {self.listed()}"
            if self.choices
            else f"check {flag_of(self.part)}"
        )

    def listed(self) -> str:
        return ", ".join(choice[:60] for choice in islice(self.choices, CHOICES_NAMED))


class Unmatched(Unclear):
    """The user must say what some of a file's labels stand for: one of `choices`, no vote, or perhaps themselves."""

    def __init__(
        self, problem: str, labels: Iterable[str], choices: Iterable[str] = (), may_stay: bool = True
    ) -> None:
        self.labels, self.may_stay = list(labels), may_stay
        super().__init__(problem, "match", choices)

    def advice(self) -> str:
        label = self.labels[0][:60]

        def matched(meaning: str) -> str:
            return as_flags({"match": {label: meaning}})

        ways = [f"{matched('LABEL')} for one of {self.listed()}"] if self.choices else []
        ways.append(f"{matched('')} for no vote")
        if self.may_stay:
            ways.append(f"{matched(label)} to keep it as it is")
        return f"say what {'each' if len(self.labels) > 1 else 'it'} means, with {', or '.join(ways)}"


def flag_of(part: str) -> str:
    return "--" + part.replace("_", "-")


def as_flags(parts: Mapping[str, Any]) -> str:
    """Parts of a reading, as they are typed after a command."""
    flags = []
    for part, given in parts.items():
        if isinstance(given, Mapping):
            given = [f"{label}={meaning}" for label, meaning in given.items()]
        for value in given if isinstance(given, list) else [given]:
            # A value such as -1 would pass for a flag.
            flags.append(f"{flag_of(part)}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}")
    return " ".join(flags)


def rows_in(given: str, part: str, last: int) -> set[int]:
    """The row numbers up to `last` in a list such as 7,9-10."""
    numbers: set[int] = set()
    for each in [] if given.strip().casefold() in ("", NONE) else given.split(","):
        if not (found := re.fullmatch(r"\s*([1-9][0-9]{0,8})\s*(?:[-–]\s*([0-9]{1,9})\s*)?", each)):
            raise Unclear(f"{given[:40]!r} is not a row's number, a range such as 1-2, or {NONE}", part)
        numbers.update(range(int(found[1]), min(int(found[2] or found[1]), last) + 1))
    return numbers


def row_ranges(numbers: Sequence[int]) -> str:
    """Rising row numbers, written as 7,9-10."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
