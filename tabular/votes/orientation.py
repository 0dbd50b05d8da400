"""Tells whether the rows of a wide table are items or workers, or asks."""

import re

import pandas as pd

from tabular.cells import are_sentences
from tabular.reading import ROWS_ARE, Unclear
from tabular.table import Table, column_name
from tabular.votes.columns import ABOUT_ITEM, ITEM
from tabular.votes.raters import RATER, as_keys, series_of

# What survey tools call the person who answered, the most telling first.
RESPONDENT = ("respondent", "respondent_id", "email_address", "email", "username", "observer")
JUDGES = ("worker", "annotator", "rater", "coder", "judge", "labeler", "labeller", "expert")
ITEM_NUMBER = re.compile(r"(item|task|unit|q|question|text|sentence|doc|stimulus)_?\d+")
# How much better the other way round must agree, to be worth a question.
MARGIN = 0.05
SAMPLE = 300


def rows_are(table: Table, cells: pd.DataFrame, key: list[str], columns: list[str]) -> str:
    """Names decide where they can. Else it goes by the shape, unless the votes make more sense the other way."""
    has_text = any(name in cells for name in ABOUT_ITEM["text"])
    if has_text or len(key) > 1 or set(key) & set(ITEM) or sum(bool(RATER.fullmatch(n)) for n in columns) > 1:
        return "items"
    headings = dict(zip(table.header, table.headings, strict=True))
    names = [column_name(name) for name in cells[key[0]].head(SAMPLE)] if key else []
    if are_raters(names) or are_sentences([headings[name] for name in columns]):
        return "workers"
    is_long_series = len(set(map(series_of, columns))) == 1 and len(columns) > len(cells)
    way = "workers" if is_long_series or all(map(ITEM_NUMBER.fullmatch, columns)) else "items"
    check_way_round(table, cells[columns], way)
    return way


def are_raters(names: list[str]) -> bool:
    """Whether several are called what only people who judge are, as rater1 and coder_b."""
    return sum(bool(RATER.fullmatch(name)) and name.startswith(JUDGES) for name in names) > 1


def check_way_round(table: Table, cells: pd.DataFrame, way: str) -> None:
    """Ask if these votes agree clearly better the other way round."""
    labels = as_keys(cells.iloc[:SAMPLE, :SAMPLE])
    spread = {"items": _disagreement(labels), "workers": _disagreement(labels.T)}
    if min(spread.values()) < spread[way] - MARGIN:
        raise Unclear(
            f"It is not clear which way round {table.name} lies",
            "rows_are",
            {name: ROWS_ARE[name] for name in sorted(spread, key=spread.__getitem__)},
        )


def _disagreement(labels: pd.DataFrame) -> float:
    """How much the cells of a row differ, from 0 for not at all to about 1 for as much as any cells do."""
    votes = labels.set_axis(range(len(labels))).stack()
    votes = votes[votes != ""].droplevel(1)
    if (numbers := pd.to_numeric(votes, errors="coerce")).notna().all():
        # By ranks, so that a 999 for a missing rating does not decide.
        within, overall = numbers.rank().groupby(level=0).var().mean(), numbers.rank().var()
    else:
        sizes, counts = votes.groupby(level=0).size(), votes.groupby(level=0).value_counts()
        within = 1 - (counts * (counts - 1)).sum() / max((sizes * (sizes - 1)).sum(), 1)
        overall = 1 - (votes.value_counts(normalize=True) ** 2).sum()
    return float(within / overall) if overall > 0 and pd.notna(within) else 1.0
