"""The labels and figures that `agreement` gives for each type of label.

Each function takes all votes, for the labels by item; the sample of them, for the figures; and the method
and discarding label, which only single choices use.
"""

import json
from dataclasses import asdict
from typing import Any

import pandas as pd

import agreement
from errors import UserError

Found = tuple[pd.DataFrame, dict[str, Any]]
NOMINAL = ("observed_agreement", "fleiss_kappa", "cohen_kappa", "krippendorff_alpha", "gwet_ac1")


def _choice(frame: pd.DataFrame, sample: pd.DataFrame, method: str, discard: str | None) -> Found:
    votes = agreement.Votes.of(frame)
    figures = agreement.summarise(votes if sample is frame else sample)
    return agreement.infer(votes, method, discard).labels, {**figures, "method": method}


def _multi(frame: pd.DataFrame, sample: pd.DataFrame, method: str, discard: str | None) -> Found:
    lists = {cell: json.loads(cell) for cell in frame["label"].unique()}
    frame, ticked = (votes.assign(label=votes["label"].map(lists.get)) for votes in (frame, sample))
    figures = _nominal(sample) | agreement.summarise_sets(ticked)
    return agreement.majority_sets(frame), {**figures, "method": "majority"}


def _number(frame: pd.DataFrame, sample: pd.DataFrame, method: str, discard: str | None) -> Found:
    labels = agreement.item_means(frame)
    labels.insert(1, "outcome", "mean")
    return labels, {**agreement.summarise_numbers(sample), "method": "mean"}


def _scale(frame: pd.DataFrame, sample: pd.DataFrame, method: str, discard: str | None) -> Found:
    labels, figures = _number(frame, sample, method, discard)
    return labels, _nominal(sample) | figures


def _nominal(sample: pd.DataFrame) -> dict[str, Any]:
    """The figures that take each distinct answer as a label, undefined where there are too many."""
    try:
        return agreement.summarise(sample)
    except UserError:
        undefined = agreement.Estimate(None, 0, "there are too many different answers")
        return {key: asdict(undefined) for key in NOMINAL} | {"label_kappa": {}}


FIGURES = {"choice": _choice, "multi": _multi, "scale": _scale, "number": _number}
