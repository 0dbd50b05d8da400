"""The flags of `turnout rank`."""

import math
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from annotation.questions.systems import MAX_BREAKDOWNS, MAX_METRICS, MAX_WEIGHT
from errors import UserError
from tabular.labels import with_decimal_point
from tabular.reading import ALL
from tabular.systems.reading import LAST, RANKS, SCORES, SHOWN, SIDE, SYSTEM, UNKNOWN, SystemsReading
from turnout.reading_flags import Listed, add_table_flags, label_and_meaning


class Wanted(NamedTuple):
    """All that the user said, but for where the votes are."""

    reading: SystemsReading
    question: str
    # Whether low is good in all scores, and the scores, metrics and judges in which it is.
    lower_is_better: bool
    lower_in: list[str]
    weights: dict[str, float]
    outputs: Path | None
    judges: list[Path]


def add_rank_flags(parser: ArgumentParser) -> None:
    def column(flag: str, purpose: str, several: bool = False, name: str = "COLUMN") -> None:
        flags.add_argument(flag, metavar=name, action=Listed if several else "store", help=purpose)

    flags = parser.add_argument_group("who judged what")
    column("--prompt", "what the outputs answer: a column, several as A,B, or none", several=True)
    column(
        "--worker",
        "who voted: a column, a column for each as A,B,C, file for each file, or none",
        several=True,
    )

    flags = parser.add_argument_group("ratings and rankings")
    column("--system", "the system that wrote a row's output")
    column("--score", "its score; several give a ranking each", several=True)
    column("--rank", "its place, from 1; or without --system, lists such as A > B = C")
    column("--vote", "what tells a worker's rankings of one prompt apart")
    column("--systems", "a column for each system, in place of --system", several=True, name="A,B,C")
    flags.add_argument("--cells-are", choices=(SCORES, RANKS), help="in those columns (default: scores)")
    flags.add_argument("--lower-is-better", action="store_true", help="a low score is the good one")
    column("--lower-is-better-in", "the same for one score, metric or judge", several=True, name="NAME")

    flags = parser.add_argument_group("comparisons")
    column("--a", "one system")
    column("--b", "the other")
    column("--winner", "which won; or the columns that tick a, b and a tie", several=True)
    flags.add_argument("--winner-is", choices=(SIDE, SYSTEM), help="what a winner such as A names")
    flags.add_argument("--position", choices=(SHOWN, UNKNOWN), help="whether a stood first on the screen")

    flags = parser.add_argument_group("how votes count")
    flags.add_argument(
        "--match",
        metavar="LABEL=MEANING",
        type=label_and_meaning,
        action="append",
        help="as in 1=a, 2=b, 0=tie, 5..7=b, good=4, or 99= for no vote (repeatable)",
    )
    flags.add_argument(
        "--weight",
        metavar="ERROR=PENALTY",
        type=_weight,
        action="append",
        help="in place of MQM's, as in major=5 or minor/punctuation=0.1 (repeatable)",
    )
    flags.add_argument("--repeats", choices=(ALL, LAST), help="of a worker's votes on the same outputs")
    column("--each", "a ranking for each value of this column, such as a criterion")
    column("--question", "only this ranking, which then stands at the top of the JSON", name="KEY")
    column("--round", "of a study or its export, one round, or a pool such as 1,2", several=True, name="N")

    flags = parser.add_argument_group("what else is reported")
    column("--by", "break the ranking down by this column (repeatable)", several=True)
    column("--output", "the outputs or their lengths: a column, those of a and b, or none", several=True)
    flags.add_argument("--outputs", metavar="FILE", type=Path, help="a table of prompt, system and output")
    flags.add_argument(
        "--judge", metavar="FILE", type=Path, action="append", help="models' votes, to set against these"
    )
    column("--metric", "an automatic score of each output, to set against the votes", several=True)
    add_table_flags(parser)


def _weight(given: str) -> tuple[str, float]:
    name, _, number = given.rpartition("=")
    try:
        weight = float(with_decimal_point(number.strip()))
    except ValueError:
        weight = math.nan
    if not name.strip() or not 0 <= weight <= MAX_WEIGHT:
        raise ArgumentTypeError(
            f"write ERROR=PENALTY, as in major=5, with a penalty from 0 to {MAX_WEIGHT:,.0f}"
        )
    return name.strip(), weight


def listed_in(part: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in part.split(",") if name.strip()))


def wanted_in(options: Mapping[str, Any]) -> Wanted:
    parts = {part: options[part] for part in SystemsReading.__struct_fields__ if options.get(part)}
    matches = dict(parts.pop("match", ()))
    reading = SystemsReading(**parts, match=matches)
    for part, most in (("by", MAX_BREAKDOWNS), ("metric", MAX_METRICS)):
        if len(listed_in(parts.get(part, ""))) > most:
            raise UserError(f"--{part} takes up to {most} columns.")
    return Wanted(
        reading,
        options["question"] or "",
        options["lower_is_better"],
        listed_in(options["lower_is_better_in"] or ""),
        dict(options["weight"] or ()),
        options["outputs"],
        options["judge"] or [],
    )
