"""Turns the rows of each layout into frames of votes, by question. Rows without a vote are still among them."""

import re

import numpy as np
import pandas as pd

from errors import UserError
from tabular.labels import as_number, means_no_label
from tabular.nested import parsed
from tabular.reading import Unclear
from tabular.systems.cells import Cells, categories, labels_of
from tabular.systems.names import sharing_categories
from tabular.systems.reading import RANKS, SHOWN, Kind, SystemsReading
from tabular.systems.roles import names_in
from tabular.systems.scores import numbers_in
from tabular.systems.verdicts import outcomes

Questions = dict[str, pd.DataFrame]
# What stands between the systems of a list, the likeliest first.
BETWEEN = (r"[-=]?>+|[›≻→]", r"\|", ";", ",")
TIED = re.compile("[=~≈]")
# No order that is certain, or one with the worst first.
OTHER_SIGN = re.compile(r">=|[≥≤]|\s<|<\s")
COUNTS = ("count", "n_votes", "num_votes", "vote_count", "wins", "frequency")


def kind_of(reading: SystemsReading) -> Kind:
    if reading.a:
        return "comparisons"
    return "rankings" if reading.rank or reading.cells_are == RANKS else "ratings"


def questions_in(cells: Cells, reading: SystemsReading) -> Questions:
    if reading.a:
        return _pairs(cells, reading)
    if reading.systems:
        return _wide(cells, reading)
    if not reading.system:
        return _lists(cells, reading.rank)
    systems, answer = cells.ids([reading.system]), "rank" if reading.rank else "score"
    return {
        name: pd.DataFrame({"system": systems, answer: numbers_in(cells, name, reading.match)})
        for name in names_in(cells, reading.score or reading.rank)
    }


def _pairs(cells: Cells, reading: SystemsReading) -> Questions:
    for name in (name for name in COUNTS if name in cells.header):
        if any(float(as_number(cell) or 0) > 1 for cell in labels_of(cells.labels(name))):
            raise UserError(
                f"The column {name} of {cells.name} seems to count votes, and a ranking needs a row for each. "
                "If it counts something else, rename it."
            )
    a, b = sharing_categories([cells.ids([reading.a]), cells.ids([reading.b])])
    votes = pd.DataFrame({"a": a, "b": b, "won": outcomes(cells, reading, a, b)})
    key = reading.winner if reading.winner in cells.header else "winner"
    return {key: votes.assign(a_first=True) if reading.position == SHOWN else votes}


def _wide(cells: Cells, reading: SystemsReading) -> Questions:
    columns, rows = names_in(cells, reading.systems), np.arange(len(cells))
    answer = "rank" if reading.cells_are == RANKS else "score"
    index = pd.Index(np.tile(rows, len(columns)))
    systems = categories(list(map(cells.heading, columns)), np.repeat(range(len(columns)), len(rows)), index)
    numbers = np.concatenate([numbers_in(cells, name, reading.match) for name in columns])
    votes = pd.DataFrame({"system": systems.array, answer: numbers}, index)
    return {answer: votes.assign(vote=index) if answer == "rank" else votes}


def _lists(cells: Cells, name: str) -> Questions:
    """A row for each system of each list, which has the best first."""
    column = cells.labels(name)
    texts = labels_of(column)
    between = next((each for each in BETWEEN if any(re.search(each, text) for text in texts)), BETWEEN[0])
    for text in (text for text in texts if not isinstance(parsed(text), list)):
        is_unsplit = not re.search(between, text) and any(re.search(each, text) for each in BETWEEN)
        if is_unsplit or OTHER_SIGN.search(text):
            raise cells.mistake(
                column == text, f"write {text[:60]!r} and all other rankings as A > B = C, best first"
            )
    entries = pd.DataFrame(
        [(code, *entry) for code, text in enumerate(texts) for entry in _places(text, between)],
        columns=["code", "system", "rank"],
    )
    if entries["code"].is_unique:
        problem = f"The column {name} of {cells.name} holds no lists such as A > B = C, so each row needs its system"
        raise Unclear(problem, "system", [each for each in cells.header if each != name])
    votes = pd.DataFrame({"code": column.cat.codes, "vote": column.index}).merge(entries).drop(columns="code")
    votes = votes.astype({"system": "category", "rank": float}).set_index(votes["vote"].to_numpy())
    return {name: votes}


def _places(text: str, between: str) -> list[tuple[str, float]]:
    """Each system of a list with its place, which those that tie share. A gap gives one entry without a place."""
    if isinstance(listed := parsed(text), list):
        groups = [group if isinstance(group, list) else [group] for group in listed]
    else:
        groups = [] if means_no_label(text) else [TIED.split(group) for group in re.split(between, text)]
    places = [(str(name).strip(), float(n)) for n, group in enumerate(groups, 1) for name in group]
    return [entry for entry in places if entry[0]] or [("", np.nan)]
