"""Deals with a worker's several votes on the same outputs, and asks where they show that a column was missed."""

import re

import numpy as np
import pandas as pd

from tabular.reading import ALL, BY_FILE, NONE, Unclear
from tabular.systems.cells import Cells, count_groups, group_numbers
from tabular.systems.reading import LAST, SystemsReading
from tabular.systems.roles import SYSTEMS, unused
from tabular.votes.columns import OF_THE_VOTE

# Votes that differ in one of these are on different outputs for one prompt.
ANOTHER_OUTPUT = re.compile(
    r"turn(_id|_number)?|sample(_id)?|seed|run|.*(seg|segment|sentence|output|pair|item)_?id"
)
# Votes that differ in one of these answer different questions.
ANOTHER_QUESTION = re.compile(
    r"criteri(on|a)|aspect|dimension|metric|question|attribute|lp|lang(uage)?_?pair"
)
# A column explains the repeats if it leaves no more than this share of them.
LEFT = 0.1
MOST_VALUES = 1000


def rating_models(cells: Cells, reading: SystemsReading) -> str:
    """The column `model`, where it names who judged and not what was judged. Else nothing."""
    found = [name for name in unused(cells, reading) if name in SYSTEMS[2][:2]]
    if not found:
        return ""
    judged = [cells.labels(name) for name in (reading.system, reading.a, reading.b) if name]
    # A model that only describes its system has one value for each.
    is_rater = not judged or count_groups([*judged, cells.labels(found[0])]) > count_groups(judged)
    return found[0] if is_rater else ""


def without_repeats(cells: Cells, reading: SystemsReading, votes: pd.DataFrame) -> pd.DataFrame:
    """The votes that count: all, unless the user keeps only each worker's later one."""
    if "prompt" not in votes:
        if reading.repeats == LAST:
            raise Unclear(
                "Without a prompt, it is not known which votes repeat", "prompt", unused(cells, reading)
            )
        return votes
    key = [votes[name] for name in ("prompt", "worker", "system") if name in votes]
    if "a" in votes:
        a, b = (votes[side].cat.codes for side in "ab")
        key += [pd.Series(np.minimum(a, b)), pd.Series(np.maximum(a, b))]
    free = unused(cells, reading)
    key += [_cells_of(cells, name, votes) for name in free if ANOTHER_OUTPUT.fullmatch(name)]
    groups = pd.Series(group_numbers(key), votes.index)
    if not (count := len(groups) - int(groups.max()) - 1):
        return votes
    if reading.repeats == LAST:
        return cells.without(votes, groups.duplicated(keep="last"), "Votes that the same worker gave again")
    if not reading.repeats and reading.worker != NONE:
        # A pair is often judged in both orders, and no column was missed then.
        alike = pd.Series(group_numbers([groups, votes["a"]]), votes.index) if "a" in votes else groups
        _check_missed(cells, reading, alike, free)
    if "worker" in votes:
        cells.notes.append(
            f"Votes that repeat one by the same worker on the same systems and prompt: {count:,}. "
            f"All were counted; --repeats {LAST} keeps only the later."
        )
    return votes


def _check_missed(cells: Cells, reading: SystemsReading, groups: pd.Series, free: list[str]) -> None:
    """Ask if many votes share their group, and one of the free columns tells them apart."""
    if (count := len(groups) - int(groups.max()) - 1) < len(groups) / 4:
        return
    for name in free:
        is_short = len(cells.coded(name)[1]) <= min(MOST_VALUES, len(cells) / 2)
        if not is_short or OF_THE_VOTE.fullmatch(name):
            continue
        if len(groups) - count_groups([groups, _cells_of(cells, name, groups)]) > LEFT * count:
            continue
        problem = f"Many votes in {cells.name} are on the same systems and prompt, and differ in {name}"
        if reading.worker or ANOTHER_QUESTION.fullmatch(name):
            raise Unclear(problem, "each", {name: "for a ranking by each"}, {"repeats": ALL})
        meaning = "if each file is one person's" if name == BY_FILE else "if that is who voted"
        raise Unclear(problem, "worker", {name: meaning, NONE: "if no column says who did"})


def _cells_of(cells: Cells, name: str, votes: pd.DataFrame | pd.Series) -> pd.Series:
    return pd.Series(cells.coded(name)[0][votes.index])
