"""Tells the columns of a wide table that hold votes from those that stand beside them."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd

from tabular.labels import TRUTH, as_number, label_key, means_no_label
from tabular.votes.columns import BOOKKEEPING, DESCRIBING, LABEL, WORKER
from tabular.votes.left_out import DERIVED, is_derived

RATER = re.compile(
    rf"(({'|'.join((*WORKER, *LABEL, 'ann', 'expert'))})(_?\d+|_[a-z])(_label)?|[arw]_?\d+)(_?\(.*\))?"
)
ABOUT_RESPONDENT = re.compile(
    r"name|e_?mail(_address)?|age|gender|sex|country|language|consent|score|ip_address|duration.*"
    r"|(start|end|completion|last_modified)_(time|date)"
)
ROWS_COMPARED = 5000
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
