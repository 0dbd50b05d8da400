"""Asks where more or fewer of a wide table's columns could be the votes than were found."""

import re
from collections import defaultdict

import pandas as pd

from tabular.reading import Unclear
from tabular.table import Table, column_name
from tabular.votes import panel
from tabular.votes.columns import PREDICTION
from tabular.votes.found import Found
from tabular.votes.label_column import OTHER_LABELS
from tabular.votes.left_out import DERIVED, perhaps_derived
from tabular.votes.raters import RATER, ROWS_COMPARED, Counts, as_keys, series_of

COUNT = re.compile(r"(votes|count|n|num)_.+|.+_(votes|count)")


def check_columns(
    table: Table, cells: pd.DataFrame, counts: Counts, columns: list[str], way: str, are_people: bool
) -> None:
    """`columns` are those that were found, and `counts` has the labels of all that could be votes."""
    part, what = ("worker", "a worker") if way == "items" else ("label", "an item")

    def doubt(problem: str, *lists: list[str]) -> Unclear:
        return Unclear(f"{problem} in {table.name}", part, [",".join(names) for names in lists])

    odd, top = _unlike_in_name(columns, way), cells.head(ROWS_COMPARED)
    if groups := _by_question(columns) or ([] if odd else _by_labels(counts, columns)):
        series = [own for own in _by_series(columns) if len(own) > 1]
        raise doubt("The columns seem to answer several questions", *groups, *series, columns)
    if way == "items" and are_people:
        refuse_counts(table, cells[columns])
        odd = odd or _hardly_raters(as_keys(top[columns]))
    if odd and len(odd) < len(columns):
        rest = [name for name in columns if name not in odd]
        raise doubt(f"It is not clear whether {odd[0]} is {what}", rest, columns)
    if left := _left_out(top, counts, columns, way):
        more = [str(name) for name in cells if name in left or name in columns]
        raise doubt(f"It is not clear whether {left[0]} is {what} too", columns, more)


def check_across_files(found: Found) -> None:
    """Ask where each file has its own rater's columns, and they answer several questions."""
    columns = list(map(column_name, found.votes["worker"].unique()))
    if groups := _by_question(columns):
        problem = f"The columns seem to answer several questions in {found.table.name}"
        raise Unclear(problem, "worker", [",".join(names) for names in (*groups, columns)])


def _by_question(columns: list[str]) -> list[list[str]]:
    """Where the names cross raters or items with questions, as ann_tone and bob_topic do, the possible groups."""
    for pattern in (r"(.+)_([^_]+)", r"([^_]+)_(.+)", r"(\D+)(\d+)"):
        pairs = [found.groups() for name in columns if (found := re.fullmatch(pattern, name))]
        firsts, seconds = (list(dict.fromkeys(pair[side] for pair in pairs)) for side in (0, 1))
        is_grid = len(pairs) == len(columns) == len(firsts) * len(seconds)
        if is_grid and min(len(firsts), len(seconds)) > 1:
            side = 1 if any(map(str.isalpha, seconds[0])) and not all(map(str.isdecimal, firsts)) else 0
            groups = defaultdict(list)
            for name, pair in zip(columns, pairs, strict=True):
                groups[pair[side]].append(name)
            return list(groups.values())
    return []


def _by_labels(counts: Counts, columns: list[str]) -> list[list[str]]:
    """Where columns of different series fall into groups that have no label in common, those groups."""
    groups: list[tuple[set[str], set[str]]] = []
    for name in columns:
        labels, names = {*counts[name], f"\0{series_of(name)}"}, {name}
        for kin in [group for group in groups if group[0] & labels]:
            groups.remove(kin)
            labels, names = labels | kin[0], names | kin[1]
        groups.append((labels, names))
    found = [[name for name in columns if name in names] for _, names in groups if len(names) > 1]
    return sorted(found, key=lambda names: columns.index(names[0])) if len(found) > 1 else []


def _by_series(columns: list[str]) -> list[list[str]]:
    series = defaultdict(list)
    for name in columns:
        series[series_of(name)].append(name)
    return list(series.values())


def _unlike_in_name(columns: list[str], way: str) -> list[str]:
    """The columns that are not named as two or more others are: as raters, or as a numbered series."""
    if way == "items":
        family = [name for name in columns if RATER.fullmatch(name)]
    else:
        family = max(_by_series(columns), key=len)
        family = family if 2 * len(family) > len(columns) else []
    members = set(family)
    return [name for name in columns if name not in members] if len(family) > 1 else []


def _hardly_raters(labels: pd.DataFrame) -> list[str]:
    """The columns whose names or labels say that they are something else. A series is taken at its word."""
    names = list(map(str, labels))
    if all(map(RATER.fullmatch, names)) or len(set(map(series_of, names))) == 1:
        return []
    named = [name for name in names if name in OTHER_LABELS or PREDICTION.fullmatch(name)]
    return perhaps_derived(names) or named or panel.at_chance(labels) or panel.derived(labels)


def _left_out(top: pd.DataFrame, counts: Counts, columns: list[str], way: str) -> list[str]:
    """The other columns that could be votes in other words."""
    voting = set(columns)
    others = [name for name in counts if name not in voting and name.split("_")[0] not in DERIVED]
    if way == "workers":
        few = len({label for name in columns for label in counts[name]})
        return [name for name in others if len(counts[name]) <= min(few, 0.7 * counts[name].total())]
    # Beside label_2 and label_3, `label` is the first rater's, and not the known one.
    first = ["label"] if "label" in top and all(name.startswith("label") for name in columns) else []
    labels = as_keys(top[[*columns[: panel.MOST_RATERS], *others]])
    raters = [labels[name] for name in columns[: panel.MOST_RATERS]]
    return first + [
        name for name in others if 2 * sum(panel.tells(labels[name], own) for own in raters) >= len(raters)
    ]


def refuse_counts(table: Table, cells: pd.DataFrame) -> None:
    """Raters' numbers rise and fall together. Counts of votes compete, so their sums vary little."""
    labels = as_keys(cells.head(ROWS_COMPARED))
    numbers = labels.replace("", "0").apply(pd.to_numeric, errors="coerce")
    if labels.shape[1] < 2 or any(map(RATER.fullmatch, labels)) or not (numbers >= 0).all(axis=None):
        return
    compete = numbers.sum(axis=1).var() < 0.6 * numbers.var().sum() and (labels != "").mean(axis=None) > 0.4
    if compete or "count" in labels or all(map(COUNT.fullmatch, labels)):
        raise Unclear(
            f"{table.name} seems to count the votes for each label, and not to say who cast them",
            "worker",
            {",".join(map(str, labels)): "if those columns are raters, and else give the votes themselves"},
        )
