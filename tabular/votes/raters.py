"""Tells the columns of a wide table that hold votes from those that stand beside them, or asks."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd

from tabular.labels import TRUTH, as_number, label_key, means_no_label
from tabular.reading import Unclear
from tabular.table import Table
from tabular.votes.columns import BOOKKEEPING, DESCRIBING, LABEL, WORKER
from tabular.votes.label_column import OTHER_LABELS
from tabular.votes.left_out import DERIVED, is_derived, perhaps_derived

RATER = re.compile(
    rf"(({'|'.join((*WORKER, *LABEL, 'ann', 'expert'))})(_?\d+|_[a-z])(_label)?|[arw]_?\d+)(_?\(.*\))?"
)
ABOUT_RESPONDENT = re.compile(
    r"name|e_?mail(_address)?|age|gender|sex|country|language|consent|score|ip_address|duration.*"
    r"|(start|end|completion|last_modified)_(time|date)"
)
COUNT = re.compile(r"(votes|count|n|num)_.+|.+_(votes|count)")
ROWS_COMPARED = 5000
# A column that never stands alone against the others, while each of them does so this often, follows from them.
LONE_VOTES = 6
Counts = dict[str, Counter[str]]


def is_no_vote(name: str, in_survey: bool) -> bool:
    """Whether a heading says that its column holds something else. In a survey, one may be any sentence."""
    if in_survey and name.count("_") > 2:
        return False
    is_beside = name in DESCRIBING or BOOKKEEPING.fullmatch(name) or is_derived(name)
    return bool(is_beside or (in_survey and ABOUT_RESPONDENT.fullmatch(name)))


def as_keys(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells as they are compared."""
    codes, distinct = pd.factorize(cells.to_numpy().ravel())
    keys = np.array([_key(cell) for cell in distinct], dtype=object)[codes]
    return pd.DataFrame(keys.reshape(cells.shape), cells.index, cells.columns, dtype=object)


def _key(cell: str) -> str:
    """A gap is empty, and true and false are 1 and 0."""
    key = label_key(cell[:200])
    if key in TRUTH:
        return str(TRUTH.index(key))
    return "" if (means_no_label(key) and key != "-1") or key.lstrip("-") in ("inf", "infinity") else key


def label_counts(cells: pd.DataFrame) -> Counts:
    """By column that holds any, how often each label stands among its first. A rater may come in late."""
    key, counts = cache(_key), {}
    for name, column in zip(cells.columns, cells.to_numpy().T, strict=True):
        labels = Counter(filter(None, map(key, islice(filter(None, column), ROWS_COMPARED))))
        if labels:
            counts[str(name)] = labels
    return counts


def vote_columns(counts: Counts) -> list[str]:
    """The columns that are named as raters are, or that mostly hold labels which another column uses."""
    users = Counter(label for labels in counts.values() for label in labels)
    measures = {name for name, labels in counts.items() if is_measure(labels)}
    found = [
        name
        for name, labels in counts.items()
        if (RATER.fullmatch(name) and not _are_texts(labels, users))
        or len(counts) == 1
        or 2 * sum(count for label, count in labels.items() if users[label] > 1) >= labels.total()
        or (name in measures and len(measures) > 1)
    ]
    # In a numbered series, one may happen to have a label of its own.
    series = set(map(series_of, found))
    found = [name for name in counts if series_of(name) in series]
    # As final_intent, which follows the raters. Where all are named so, they are the raters.
    return [name for name in found if name.split("_")[0] not in DERIVED] or found


def _are_texts(labels: Counter[str], users: Counter[str]) -> bool:
    """Whether no cell is a number or comes again anywhere, as in answer_a beside answer_b."""
    return all(count == 1 == users[label] and not as_number(label) for label, count in labels.items())


def series_of(name: str) -> str:
    """What is the same in names that differ only in their numbers."""
    return re.sub(r"\d+", "#", name)


def is_measure(labels: Collection[str]) -> bool:
    """Whether they are numbers and most have fractions, so that few need come twice."""
    return all(map(as_number, labels)) and 2 * sum("." in label for label in labels) > len(labels)


def check_columns(table: Table, cells: pd.DataFrame, counts: Counts, columns: list[str], way: str) -> None:
    """Ask where more or fewer than these `columns` of the cells could be the votes."""
    part, what = ("worker", "a worker") if way == "items" else ("label", "an item")

    def doubt(problem: str, *lists: list[str]) -> Unclear:
        return Unclear(f"{problem} in {table.name}", part, [",".join(names) for names in lists])

    if groups := _by_question(columns):
        raise doubt("The columns seem to answer several questions", *groups)
    odd = _unlike_in_name(columns, way)
    if way == "items":
        refuse_counts(table, cells[columns])
        odd = odd or perhaps_derived(columns) or [name for name in columns if name in OTHER_LABELS]
        odd = odd or _derived(as_keys(cells[columns].head(ROWS_COMPARED)))
    if odd and len(odd) < len(columns):
        rest = [name for name in columns if name not in odd]
        raise doubt(f"It is not clear whether {odd[0]} is {what}", rest, columns)
    if left := _left_out(counts, columns, way):
        more = [name for name in counts if name in left or name in columns]
        raise doubt(f"It is not clear whether {left[0]}, which has other labels, is {what}", columns, more)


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
            return [*groups.values(), columns]
    return []


def _unlike_in_name(columns: list[str], way: str) -> list[str]:
    """The columns that are not named as two or more others are: as raters, or as a numbered series."""
    if way == "items":
        family = [name for name in columns if RATER.fullmatch(name)]
    else:
        series = defaultdict(list)
        for name in columns:
            series[series_of(name)].append(name)
        family = max(series.values(), key=len)
        family = family if 2 * len(family) > len(columns) else []
    members = set(family)
    return [name for name in columns if name not in members] if len(family) > 1 else []


def _derived(labels: pd.DataFrame) -> list[str]:
    """A column that seems worked out from the others: their sum or mean, or a ruling on their disputes."""
    if not 3 <= len(labels.columns) <= 20:
        return []
    numbers = labels.apply(pd.to_numeric, errors="coerce")
    lone = {}
    for name in map(str, labels):
        others, rest = labels.drop(columns=name), numbers.drop(columns=name)
        results = (rest.sum(axis=1), rest.mean(axis=1))
        if (rest.std(axis=1) > 0).sum() > 2 and any(
            ((each - numbers[name]).abs() < 0.051).all() for each in results
        ):
            return [name]
        agreed = others.replace("", None).ffill(axis=1).iloc[:, -1]
        unanimous = (others.eq(agreed, axis=0) | (others == "")).all(axis=1) & (
            (others != "").sum(axis=1) > 1
        )
        lone[name] = int((unanimous & (labels[name] != "") & (labels[name] != agreed)).sum())
    never = [name for name, count in lone.items() if not count]
    disputes = int((labels.drop(columns=never).replace("", None).nunique(axis=1) > 1).sum())
    return never if len(never) == 1 and disputes >= LONE_VOTES * (len(lone) - 1) else []


def _left_out(counts: Counts, columns: list[str], way: str) -> list[str]:
    """The columns that share no labels with the votes, but stand among them and have as few."""
    voting = set(columns)
    places = [place for place, name in enumerate(counts) if name in voting]
    few = len({label for name in voting.intersection(counts) for label in counts[name]})
    return [
        name
        for place, (name, labels) in enumerate(counts.items())
        if places
        and name not in voting
        and name.split("_")[0] not in DERIVED
        and len(labels) <= min(few, 0.7 * labels.total())
        and (
            way == "workers" or places[0] < place < places[-1] or (place > places[-1] and len(labels) == few)
        )
    ]


def refuse_counts(table: Table, cells: pd.DataFrame) -> None:
    """Raters' numbers rise and fall together. Counts of votes compete, so their sums vary little."""
    labels = as_keys(cells.head(ROWS_COMPARED))
    numbers = labels.replace("", "0").apply(pd.to_numeric, errors="coerce")
    if labels.shape[1] < 2 or any(map(RATER.fullmatch, labels)) or not (numbers >= 0).all(axis=None):
        return
    compete = numbers.sum(axis=1).var() < 0.6 * numbers.var().sum() and (labels != "").mean(axis=None) > 0.4
    if compete or all(map(COUNT.fullmatch, labels)):
        raise Unclear(
            f"{table.name} seems to count the votes for each label, and not to say who cast them",
            "worker",
            {",".join(map(str, labels)): "if those columns are raters, and else give the votes themselves"},
        )
