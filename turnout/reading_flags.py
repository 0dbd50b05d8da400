"""The flags with which a command is told how to read a file, and the line in which it says how it did."""

from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping
from typing import Any

from tabular.reading import QUOTES, ROWS_ARE, SEPARATORS, Reading, VoteReading, as_flags
from tabular.spans.offsets import COUNTINGS

SEPARATOR_NAMES = {character: name for name, character in SEPARATORS.items()} | {"\\t": "tab"}


class Listed(Action):
    """Reads `--item a --item b` as `--item a,b`."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, name: Any, flag: str | None = None
    ) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, f"{earlier},{name}" if earlier else name)


def add_table_flags(parser: ArgumentParser) -> None:
    flags = parser.add_argument_group("how the file is read, where it leaves doubt")
    flags.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1250")
    flags.add_argument(
        "--separator",
        type=lambda given: SEPARATOR_NAMES.get(given, given),
        choices=SEPARATORS,
        help="between cells",
    )
    flags.add_argument(
        "--quotes", choices=QUOTES, help="whether quotes wrap cells, or are part of their text"
    )
    flags.add_argument("--sheet", metavar="NAME", action=Listed, help="a workbook's sheet, several, or all")
    flags.add_argument("--header", metavar="ROW", help="the row of headings, several as 1-2, or none")
    flags.add_argument(
        "--skip-rows", metavar="ROWS", action=Listed, help="rows that are no data, as 7,9-10, or none"
    )


def add_vote_flags(parser: ArgumentParser, into_study: bool = True) -> None:
    flags = parser.add_argument_group("where the votes are, where the file leaves doubt")
    flags.add_argument("--rows-are", choices=ROWS_ARE, help="which way round the table lies")
    flags.add_argument(
        "--item",
        metavar="COLUMN",
        action=Listed,
        help="the column that says what was judged, several as A,B, or row",
    )
    flags.add_argument(
        "--worker",
        metavar="COLUMN",
        action=Listed,
        help="the column that says who judged, the raters' columns as A,B,C, or file for each file or sheet",
    )
    flags.add_argument(
        "--label",
        metavar="COLUMN",
        action=Listed,
        help="the column or question that holds the label, or where rows are workers, the items' columns",
    )
    flags.add_argument("--text", metavar="COLUMN", help="for spans, the column that they are on, or none")
    flags.add_argument("--offsets", choices=COUNTINGS, help="for spans, how their starts and ends count")
    if into_study:
        flags.add_argument("--question", metavar="KEY", help="the study's question that the labels answer")
    flags.add_argument(
        "--match",
        metavar="LABEL=MEANING",
        type=label_and_meaning,
        action="append",
        help="what a label stands for; NA= is no vote, and '*' is any label that the study lacks (repeatable)",
    )
    flags.add_argument(
        "--leave-out",
        metavar="NAME",
        action=Listed,
        help="a worker, file or sheet whose labels are no votes, or none",
    )
    flags.add_argument("--repeats", choices=["last"], help="keep a worker's later vote, however many repeat")
    flags.add_argument(
        "--round",
        metavar="N",
        action=Listed,
        help="of Turnout's own export of several rounds, the one to read",
    )
    add_table_flags(parser)


def label_and_meaning(given: str) -> tuple[str, str]:
    if "=" not in given[1:]:
        raise ArgumentTypeError("write LABEL=MEANING, or LABEL= for no vote")
    # A label may itself hold the sign, as in >=3=high.
    half = len(given) // 2
    if given[:half] == given[half + 1 :]:
        return given[:half], given[:half]
    label, _, meaning = given.rpartition("=")
    return label, meaning


def table_reading(options: Mapping[str, Any]) -> Reading:
    return Reading(**{part: options[part] for part in Reading.__struct_fields__ if options.get(part)})


def vote_reading(options: Mapping[str, Any]) -> VoteReading:
    parts = {part: options[part] for part in VoteReading.__struct_fields__ if options.get(part)}
    matches = dict(parts.pop("match", ()))
    return VoteReading(**parts, match=matches)


def reading_lines(result: Mapping[str, Any]) -> list[str]:
    """How a command's file was read, as the flags that would say the same."""
    what = f" as {result['tool']}" if result.get("tool") else ""
    return [f"Read{what} with {as_flags(result['reading'])}"] if result.get("reading") else []
