"""Applies a stored run to new texts."""

from pathlib import Path

import pandas as pd

from annotation.item_table import read_items
from modeling.catalogue import build
from modeling.examples import prior_of
from modeling.models import Run


def predict_file(run: Run, path: Path) -> pd.DataFrame:
    """`id`, `label` and `score`: of two labels the score of the second, else that of the label given."""
    items, _ = read_items(path)
    examples = pd.DataFrame(
        {"text": [item.text for item in items], "prior": [prior_of(item.context) for item in items]}
    )
    model = build(run.model, run.seed)
    model.load(run.folder)
    scores = model.scores(examples)
    return pd.DataFrame(
        {
            "id": [item.key for item in items],
            "label": [run.labels[number] for number in scores.argmax(axis=1)],
            "score": (scores[:, 1] if len(run.labels) == 2 else scores.max(axis=1)).round(6),
        }
    )
