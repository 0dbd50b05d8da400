"""Tells the column of votes or predictions from a column about the item that stands beside it."""

import re

import pandas as pd

from tabular.labels import label_key, means_no_label
from tabular.reading import Unclear, VoteReading
from tabular.table import Table
from tabular.votes.columns import BOOKKEEPING, DESCRIBING, LABEL, OF_THE_VOTE, PREDICTION, choose
from tabular.votes.found import Found
from tabular.votes.panel import tells
from tabular.votes.purpose import Purpose

OTHER_LABELS = ("category", "class", "sentiment", "preference", "labels")
PROBABILITY = re.compile(r"(.*_)?(prob\w*|scores?|conf\w*|logits?)(_.*)?")
# What was worked out from a prediction, or stands for it without being its label.
ABOUT_PREDICTION = re.compile(rf"{PROBABILITY.pattern}|(.*_)?(correct|match|time|id|idx|index|text|true)")
OUTPUT = re.compile(r"(^|_)(model|llm|gpt|output|guess|generated|completion|pred)")
ROWS_COMPARED = 5000
FEWEST_ITEMS = 5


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
    """Ask where the column that was chosen by its name could be about the item, and another hold the answers."""
    chosen = found.reading.label
    if PREDICTION.fullmatch(chosen):
        return
    names = [
        name for name in map(str, found.others) if name not in DESCRIBING and not BOOKKEEPING.fullmatch(name)
    ]
    rivals = (
        _may_be_predictions(found, names, purpose) if purpose.predictions else _may_be_votes(found, names)
    )
    # Each person's file may have a column of their own.
    if len(own := [name for name in rivals if found.others[name].isna().any()]) > 1:
        rivals = [",".join(own), *(name for name in rivals if name not in own)]
    if rivals:
        what = "predictions" if purpose.predictions else "votes"
        raise Unclear(
            f"The {what} in {found.table.name} could be in {' or '.join([*rivals[:5], chosen])}",
            "label",
            [*rivals, chosen],
        )


def _may_be_votes(found: Found, names: list[str]) -> list[str]:
    """If the labels never differ on an item, the columns that do, or that only some files have."""
    items = found.votes["item"]
    names = [name for name in names if not OF_THE_VOTE.fullmatch(name)]
    if (
        not names
        or _differs_within(items, found.answers.iloc[:, 0])
        or items.duplicated().sum() < FEWEST_ITEMS
    ):
        return []
    few = [name for name in names if 2 * found.others[name].nunique() <= found.others[name].count()]
    return [
        name for name in few if _differs_within(items, found.others[name]) or found.others[name].isna().any()
    ]


def _differs_within(items: pd.Series, cells: pd.Series) -> bool:
    pairs = pd.DataFrame({"item": items.to_numpy(), "cell": cells.to_numpy()}).dropna()
    return bool(pairs[pairs["cell"] != ""].drop_duplicates()["item"].duplicated().any())


def _may_be_predictions(found: Found, names: list[str], purpose: Purpose) -> list[str]:
    """The columns that are named as a model's, hold the same labels, or go with them under other names."""
    labels, others = (
        found.answers.iloc[:ROWS_COMPARED, 0].fillna(""),
        found.others.iloc[:ROWS_COMPARED].fillna(""),
    )
    options = (option for asked in (purpose.questions or {}).values() for option in asked.options)
    known = {label_key(cell[:200]) for cell in (*labels.unique(), *options)}
    scores = [name for name in names if PROBABILITY.fullmatch(name)]
    rivals = [
        name
        for name in names
        if name not in scores
        and not name.endswith(("correct", "true"))
        and (OUTPUT.search(name) or _holds(others[name], known) or tells(others[name], labels))
    ]
    if len(scores) > 1:
        # With a probability for each label, the model's own label is the likeliest one.
        numbers = others[scores].apply(pd.to_numeric, errors="coerce").fillna(0)
        pairs = pd.DataFrame({"top": numbers.to_numpy().argmax(axis=1), "label": labels.to_numpy()})
        is_each = len(scores) >= labels.nunique()
        rivals += (
            scores
            if is_each and pairs.value_counts().groupby(level=0).max().sum() < 0.95 * len(pairs)
            else []
        )
    return rivals


def _holds(cells: pd.Series, known: set[str]) -> bool:
    """Whether most of a column's filled cells are among these labels."""
    counts = {
        str(cell): count for cell, count in cells.value_counts().items() if not means_no_label(str(cell)[:20])
    }
    return 2 * sum(count for cell, count in counts.items() if label_key(cell[:200]) in known) > sum(
        counts.values()
    )
