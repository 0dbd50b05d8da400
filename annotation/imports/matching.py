"""Matches the item keys and labels in a file to those that are stored."""

import json

import pandas as pd

from annotation.models import Dataset, Study
from annotation.questions.pair import OPTIONS
from annotation.studies.frames import as_study_labels, frame_of
from errors import UserError
from tabular.votes.cleaning import tidy_label


def item_ids(dataset: Dataset, keys: pd.Series) -> pd.Series:
    """The id for each key, or 0 where the dataset has no such item."""
    stored = frame_of(dataset.items.all(), key="key", id="id")
    return keys.map(stored.set_index("key")["id"]).fillna(0).astype(int)


def as_options(study: Study, ids: pd.Series, labels: pd.Series) -> pd.Series:
    """For pairs: A or B, given as such or as the chosen question's id. A tie only where the study has ties."""
    dataset = study.dataset
    if dataset.kind != Dataset.Kind.PAIRS:
        return labels
    stored = frame_of(dataset.items.all(), id="id", options="options")
    letters = {
        (item, option["id"]): letter
        for item, options in stored.itertuples(index=False)
        for letter, option in zip(OPTIONS, json.loads(options), strict=True)
    }
    spelled = {value.casefold(): value for value in (*OPTIONS, *study.label_values)}
    chosen = [
        letters.get((item, label)) or spelled.get(label.casefold())
        for item, label in zip(ids, labels, strict=True)
    ]
    for label, letter in zip(labels, chosen, strict=True):
        if not letter:
            raise UserError(f"{label!r} is neither A, B nor the id of a question in its pair.")
    return pd.Series(chosen, labels.index, dtype="str")


def respelled(study: Study, labels: pd.Series) -> pd.Series:
    """Labels as the study spells them. Reading a file has made 1 of 1.0, which a study may spell either way."""
    tidied = {tidy_label(value): value for value in study.label_values}
    labels = labels.map({label: tidied.get(label, label) for label in labels.unique()})
    return as_study_labels(study, labels)
