"""Tells the column of votes or predictions from a column of known labels beside it."""

import re

import pandas as pd

from tabular.labels import label_key, means_no_label, same_truth
from tabular.reading import Unclear, VoteReading
from tabular.table import Table
from tabular.votes.columns import ABOUT_VOTE, DESCRIBING, LABEL, PREDICTION, choose
from tabular.votes.found import Found
from tabular.votes.purpose import LABEL_KEY, Purpose

OTHER_LABELS = ("category", "class", "sentiment", "preference", "labels")
# What a model says of its prediction, or what was worked out from it.
ABOUT_PREDICTION = re.compile(
    r"(.*_)?(prob\w*|scores?|conf\w*|logits?|correct|match|time|id|idx|index|text|reason\w*|explanation|fold|true)"
)
ROWS_COMPARED = 5000


def label_column(table: Table, reading: VoteReading, purpose: Purpose) -> str | None:
    """The column that is named, or whose name says that it holds the labels."""
    predicted = predicted_names(table) if purpose.predictions else []
    return choose(table, "label", reading.label, predicted, set(LABEL) - {"winner"}, ["winner"], OTHER_LABELS)


def predicted_names(table: Table) -> list[str]:
    return [
        name for name in table.header if PREDICTION.fullmatch(name) and not ABOUT_PREDICTION.fullmatch(name)
    ]


def predicted_column(table: Table, question: str) -> str:
    """The column of predictions for a question, such as `tone_pred`, or else the question's own."""
    found = (name for name in predicted_names(table) if question in PREDICTION.fullmatch(name).groups())  # type: ignore[union-attr]
    return next(found, question)


def check_label_column(found: Found, purpose: Purpose) -> None:
    """Ask where another column holds the same labels, and the chosen one could be the known labels."""
    chosen, labels = found.reading.label, found.answers.iloc[:ROWS_COMPARED, 0]
    if PREDICTION.fullmatch(chosen) or found.others.columns.empty:
        return
    if not purpose.predictions and _differs_within(labels, found):
        return
    asked = next(iter((purpose.questions or {}).values()), None)
    known = _keys(labels) | set(map(label_key, asked.options if asked else ()))
    about = {*DESCRIBING, *(name for names in ABOUT_VOTE.values() for name in names)}
    rivals = [
        str(name)
        for name, cells in found.others.iloc[:ROWS_COMPARED].items()
        if name not in about
        and not ABOUT_PREDICTION.fullmatch(str(name))
        and (_holds(cells, known) or (purpose.predictions and chosen == LABEL_KEY and _is_output(str(name))))
        and (purpose.predictions or _differs_within(cells, found))
    ]
    if rivals:
        what = "predictions" if purpose.predictions else "votes"
        raise Unclear(
            f"The {what} in {found.table.name} could be in {' or '.join([*rivals[:5], chosen])}",
            "label",
            [*rivals, chosen],
        )


def _is_output(name: str) -> bool:
    """Whether a column is named for what a model gave, in whatever spelling that is."""
    return (
        bool(re.search(r"(^|_)(model|llm|gpt|output|guess|generated|completion)", name)) and name != "model"
    )


def _keys(cells: pd.Series) -> set[str]:
    return {label_key(cell[:200]) for cell in cells.unique() if not means_no_label(cell[:20])}


def _holds(cells: pd.Series, known: set[str]) -> bool:
    """Whether most of a column's filled cells are among these labels."""
    counts = cells.value_counts()
    keys = {cell: label_key(cell[:200]) for cell in map(str, counts.index) if not means_no_label(cell[:20])}
    alike = sum(counts[cell] for cell, key in keys.items() if key in known or same_truth(key, known))
    return bool(2 * alike > sum(counts[cell] for cell in keys))


def _differs_within(cells: pd.Series, found: Found) -> bool:
    """Whether a column has different cells for one item, as votes do and known labels do not."""
    whole = found.answers.iloc[:, 0] if cells.name in found.answers else found.others[cells.name]
    pairs = pd.DataFrame({"item": found.votes["item"], "cell": whole})[whole != ""].drop_duplicates()
    return bool(pairs["item"].duplicated().any())
