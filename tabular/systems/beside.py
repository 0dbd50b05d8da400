"""What is known of each output beside the votes on it: its length, and automatic scores."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from errors import UserError
from tabular.loading import read_tables
from tabular.nested import objects, parsed
from tabular.systems.cells import Cells, labels_of, respelled
from tabular.systems.names import name_key
from tabular.systems.reading import SystemsReading
from tabular.systems.roles import (
    EXPECTED,
    PROMPTS,
    SIDES,
    SYSTEMS,
    are_numbers,
    names_in,
    unused,
    usual_column,
)
from tabular.systems.scores import numbers_in
from tabular.table import column_name

OUTPUTS = (
    *("output", "response", "completion", "generation", "summary", "translation", "hypothesis", "answer"),
    *("conversation", "length"),
)
SAYS_LENGTH = re.compile(r"(.*_)?(length|len|chars|characters)(_.*)?")


def of_sides(cells: Cells, reading: SystemsReading, name: str) -> list[str]:
    """The columns that hold one thing for each side of a pair, as `bleu_a` and `bleu_b` do. Else none."""
    words = [re.findall(r"[a-z]+|\d", column) for column in (reading.a, reading.b)]
    for ends in SIDES:
        # They must end as the systems' own columns do, which the user may have named in either order.
        for order in (ends, ends[::-1]):
            is_theirs = order[0] in words[0] and order[1] in words[1]
            for columns in ([f"{name}_{end}" for end in order], [f"{end}_{name}" for end in order]):
                if is_theirs and set(columns) <= set(cells.header):
                    return columns
    return []


def usual_outputs(cells: Cells, reading: SystemsReading) -> str:
    """The column of the outputs, or those of both sides, where they have a usual name."""
    if not (reading.a or reading.system):
        return ""
    free = unused(cells, reading)
    for name in OUTPUTS:
        columns = of_sides(cells, reading, name) if reading.a else [name]
        if columns and set(columns) <= set(free) and (name == "length") == are_numbers(cells, columns[0]):
            return ",".join(columns)
    return ""


def own_lengths(cells: Cells, reading: SystemsReading) -> dict[str, np.ndarray]:
    """By its column in the votes, the length of each row's output."""
    keys = ["a_length", "b_length"] if reading.a else ["length"]
    if not (columns := names_in(cells, reading.output)):
        return {}
    if len(columns) != len(keys) or not (reading.a or reading.system):
        wanted = "two columns, for a and b" if reading.a else "one column, beside --system"
        raise UserError(f"--output takes {wanted}. For a file of outputs, give --outputs.")
    return {key: _lengths(cells, name) for key, name in zip(keys, columns, strict=True)}


def own_metric(cells: Cells, reading: SystemsReading, name: str) -> pd.DataFrame | None:
    """The `system` and `score` of each output, by row, if the votes' own table has this metric."""
    systems = [reading.a, reading.b] if reading.a else [reading.system]
    columns = of_sides(cells, reading, column_name(name)) if reading.a else [column_name(name)]
    if not (all(systems) and columns and set(columns) <= set(cells.header)):
        return None
    return pd.concat(
        pd.DataFrame({"system": cells.ids([system]).astype("str"), "score": numbers_in(cells, column, {})})
        for system, column in zip(systems, columns, strict=True)
    )


class OutputsFile:
    """A table with a row for each output, which joins the votes by prompt and system."""

    def __init__(self, path: Path, prompt: Sequence[str], prompts: Sequence[str]) -> None:
        self.cells = cells = Cells(read_tables([path], [*EXPECTED, *OUTPUTS]))
        reading = SystemsReading(system=usual_column(cells, SystemsReading(), "system", SYSTEMS))
        if not reading.system:
            raise UserError(
                f"{cells.name} needs a row for each output, with the columns prompt, system and output."
            )
        self.output = usual_outputs(cells, reading) or next(iter({"text"} & set(cells.header)), "")
        usual = [[name] for names in PROMPTS for name in names] + [list(prompt), ["id"]]
        keys = [cells.ids(names) for names in usual if set(names) <= set(cells.header)]
        # Votes may name a prompt by its id or by its text.
        key = max(keys, key=lambda each: len(set(labels_of(each)).intersection(prompts)), default=None)
        if key is None or not set(labels_of(key)).intersection(prompts):
            raise UserError(f"No column of {cells.name} has the votes' prompts, such as {prompts[0][:60]!r}.")
        self.keys = pd.DataFrame(
            {"prompt": key.astype("str"), "system": cells.ids([reading.system]).astype("str")}
        )

    def lengths(self, votes: pd.DataFrame) -> dict[str, np.ndarray]:
        """By its column in the votes, each output's length. Several for one prompt and system give their mean."""
        if not self.output:
            return {}
        keys = [self.keys["prompt"], self.keys["system"].map(name_key)]
        known = pd.Series(_lengths(self.cells, self.output)).groupby(keys).mean()
        sides = {"a": "a_length", "b": "b_length"} if "a" in votes else {"system": "length"}
        found = {key: _looked_up(known, votes["prompt"], votes[side]) for side, key in sides.items()}
        missing = np.isnan(np.column_stack(list(found.values()))).any(axis=1)
        if missing.all():
            raise UserError(f"No output in {self.cells.name} has the prompt and the system of a vote.")
        if missing.any():
            self.cells.notes.append(
                f"Votes on an output that {self.cells.name} lacks have no length: {missing.sum():,}."
            )
        return found

    def metric(self, name: str) -> pd.DataFrame | None:
        if column_name(name) not in self.cells.header:
            return None
        return self.keys.assign(score=numbers_in(self.cells, column_name(name), {}))


def _looked_up(known: pd.Series, prompts: pd.Series, systems: pd.Series) -> np.ndarray:
    return known.reindex(pd.MultiIndex.from_arrays([prompts, respelled(systems, name_key)])).to_numpy()


def _lengths(cells: Cells, name: str) -> np.ndarray:
    """In characters. A column that is named for lengths holds them already."""
    if SAYS_LENGTH.fullmatch(name):
        return numbers_in(cells, name, {})
    codes, texts = cells.coded(name)
    return np.array([_length(text.strip()) for text in texts], float)[codes]


def _length(text: str) -> int:
    """Of a conversation, only what the system said counts."""
    turns = parsed(text) if text.startswith(("[{", '["')) else None
    if not isinstance(turns, list):
        return len(text)
    said = [turn for turn in turns if isinstance(turn, str)]
    said += [str(turn.get("content")) for turn in objects(turns) if turn.get("role") == "assistant"]
    return sum(map(len, said)) if said else len(text)
