"""Reads a file of models' votes, to set against people's on the same prompts and systems."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
from msgspec.structs import replace

from errors import UserError
from tabular.reading import ALL, NONE, Unclear
from tabular.systems.names import spelled_as
from tabular.systems.reading import UNKNOWN, Kind, SystemsReading, SystemVotes
from tabular.systems.vote_files import read_system_votes, tables_of_votes

MOST_JUDGES = 50
# The parts of the people's reading that hold for the judges' file, where it has those columns.
SHARED = (("prompt",), ("system",), ("score",), ("rank",), ("systems",), ("a", "b"), ("winner",), ("each",))


class Judge(NamedTuple):
    name: str
    kind: Kind
    # By the key of the people's question, frames as in `SystemVotes`, with no worker.
    questions: dict[str, pd.DataFrame]


def judges_in(path: Path, people: SystemVotes) -> list[Judge]:
    """A judge for each value of the file's worker or model column, or else one. Its notes join the people's."""
    try:
        tables = tables_of_votes([path], SystemsReading())
        read = read_system_votes(tables, _reading_for(tables[0].header, people.reading))
    except Unclear as doubt:
        raise UserError(
            f"{doubt.problem}: lay that file out as {people.name} is, with the same names."
        ) from None
    people.notes += [f"In {read.name}: {note}" for note in read.notes if note not in read.assumed]
    questions = _by_peoples_keys(read, people)
    judges: dict[str, Judge] = {}
    for key, votes in questions.items():
        votes = spelled_as(read.name, votes, people.questions[key])
        names = votes.pop("worker") if "worker" in votes else pd.Series(tables[0].source, votes.index)
        if names.nunique() > MOST_JUDGES:
            raise UserError(
                f"{read.name} has {names.nunique():,} judges, and --judge takes up to {MOST_JUDGES}."
            )
        for name, theirs in votes.groupby(names.array, observed=True, sort=False):
            judges.setdefault(str(name), Judge(str(name), read.kind, {})).questions[key] = theirs
    return list(judges.values())


def _reading_for(header: list[str], people: SystemsReading) -> SystemsReading:
    parts: dict[str, str] = {}
    for group in SHARED:
        had = {part: [name for name in getattr(people, part).split(",") if name in header] for part in group}
        if all(had.values()):
            parts |= {part: ",".join(names) for part, names in had.items()}
    reading = SystemsReading(**parts, match=people.match, winner_is=people.winner_is)
    return replace(
        reading,
        prompt=NONE if people.prompt in ("", NONE) else reading.prompt,
        cells_are=people.cells_are if reading.systems else "",
        position=people.position or UNKNOWN,
        repeats=ALL,
    )


def _by_peoples_keys(read: SystemVotes, people: SystemVotes) -> dict[str, pd.DataFrame]:
    """The questions that have the same keys. A sole one that has its own stands against each of the people's."""
    if same := {key: votes for key, votes in read.questions.items() if key in people.questions}:
        return same
    if len(read.questions) > 1:
        raise UserError(f"{read.name} has no votes on {', '.join(people.questions)}.")
    people.notes.append(
        f"The judges' votes are those in the column {next(iter(read.questions))} of {read.name}."
    )
    return dict.fromkeys(people.questions, *read.questions.values())
