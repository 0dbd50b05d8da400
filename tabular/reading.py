"""How a file is read, and the question that is asked where it could be read in two ways."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from errors import UserError

ALL, NONE = "all", "none"
CHOICES_NAMED = 20


class Reading(msgspec.Struct, omit_defaults=True, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How a file becomes a table. A part that is empty is left to the reader, which returns what it chose."""

    encoding: str = ""
    # A name in `tabular.delimited.SEPARATORS`.
    separator: str = ""
    # Whether quotes "wrap" cells or are "text".
    quotes: str = ""
    # A name, several with commas between them, or ALL.
    sheet: str = ""
    # The row of headings as "2", several rows as "1-2", or NONE. Rows count as a spreadsheet counts.
    header: str = ""
    # Rows below the header that are no data, as "7,9-10", or NONE.
    skip_rows: str = ""

    def parts(self) -> dict[str, Any]:
        """The parts that are not empty, by name."""
        return msgspec.to_builtins(self)


class VoteReading(Reading, omit_defaults=True, frozen=True, kw_only=True):
    """How a file becomes votes or predictions."""

    # Which way round the table lies: a row for each of the "votes", "items" or "workers".
    rows_are: str = ""
    # Columns. `item` may list several that make one key, and `worker` a column for each rater or "file".
    item: str = ""
    worker: str = ""
    label: str = ""
    # By label in the file, the one that it stands for. An empty one is no vote, and "*" is any other label.
    match: dict[str, str] = {}
    # "last" where a worker's later vote on an item replaces the earlier one, however often that happens.
    repeats: str = ""


class Unclear(UserError):
    """A file can be read in more than one way. The user settles it by giving `part` of the reading.

    `choices` has the values that the part could take, each with when it is right, if that needs saying.
    """

    def __init__(self, problem: str, part: str, choices: Mapping[str, str] | Iterable[str] = ()) -> None:
        self.problem, self.part = problem, part
        self.choices = dict(choices) if isinstance(choices, Mapping) else dict.fromkeys(choices, "")
        self.choices.pop("", None)
        super().__init__(f"{problem}: {self.advice()}.")

    def advice(self) -> str:
        """How to answer on the command line."""
        if any(self.choices.values()):
            ways = (f"{as_flags({self.part: value})} {when}".strip() for value, when in self.choices.items())
            return f"give {', or '.join(ways)}"
        listed = ", ".join(choice[:40] for choice in list(self.choices)[:CHOICES_NAMED])
        return f"give {flag_of(self.part)}, from {listed}" if listed else f"check {flag_of(self.part)}"


class Unmatched(Unclear):
    """The user must say what some of a file's labels stand for: one of `choices`, no vote, or themselves."""

    def __init__(self, problem: str, labels: Iterable[str], choices: Iterable[str] = ()) -> None:
        self.labels = list(labels)
        super().__init__(problem, "match", choices)

    def advice(self) -> str:
        label = self.labels[0][:60]

        def matched(meaning: str) -> str:
            return as_flags({"match": {label: meaning}})

        ways = [f"{matched('')} for no vote", f"{matched(label)} to keep it as it is"]
        if self.choices:
            listed = ", ".join(choice[:40] for choice in list(self.choices)[:CHOICES_NAMED])
            ways.insert(0, f"{matched('LABEL')} for one of {listed}")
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
