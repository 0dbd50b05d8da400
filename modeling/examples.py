"""What models learn from: a frame with `key`, `thread`, `prior`, `text`, `label` and `split`.

An empty label means that the example is only to be predicted.
The questions of an AMA also have `asked_at`, and `facts` as JSON text.
"""

import json
from collections.abc import Sequence

import pandas as pd

from annotation.models import Dataset
from annotation.questions.pair import OPTIONS
from annotation.studies.frames import counted_votes, crowd_labels, final_labels, frame_of
from errors import UserError


def examples_of(dataset: Dataset, labelled: bool = True) -> tuple[pd.DataFrame, str]:
    """The examples, and where their labels came from."""
    if dataset.kind == Dataset.Kind.PAIRS and dataset.questions.exists():
        questions = frame_of(
            dataset.questions.order_by("id"),
            key="key",
            thread="thread",
            text="text",
            label="answered",
            asked_at="asked_at",
            facts="facts",
        )
        return questions.assign(
            label=questions["label"].astype(int).astype(str), prior="", split=""
        ), "the hosts' replies"
    items = frame_of(
        dataset.items.order_by("id"),
        id="id",
        key="key",
        thread="thread",
        prior="context",
        text="text",
        label="truth",
        split="split",
        options="options",
    )
    items["prior"] = [prior_of(json.loads(context)) for context in items["prior"]]
    source = "the dataset's labels"
    if labelled and (items["label"] == "").all():
        labels, source = _crowd_labels(dataset)
        items["label"] = items["id"].map(labels).fillna("")
    return (_sides(items) if dataset.kind == Dataset.Kind.PAIRS else items).drop(columns="options"), source


def _sides(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each text of a pair as an example: "1" if it was chosen, "0" if the other was."""
    options, threads = (
        pairs["options"].map(json.loads),
        pairs["thread"].where(pairs["thread"] != "", pairs["key"]),
    )
    sides = [
        pairs.assign(
            key=[pair[place]["id"] for pair in options],
            text=[pair[place]["text"] for pair in options],
            label=pairs["label"].map({value: "1", OPTIONS[1 - place]: "0"}).fillna(""),
            thread=threads,
        )
        for place, value in enumerate(OPTIONS)
    ]
    return pd.concat(sides, ignore_index=True)


def prior_of(context: Sequence[Sequence[str]]) -> str:
    return "\n".join(text for _, text in context)


def _crowd_labels(dataset: Dataset) -> tuple[pd.Series, str]:
    """The labels of the study that has most of them."""
    labelled = [
        (final_labels(s, crowd_labels(s, counted_votes(s))), s) for s in dataset.studies.order_by("id")
    ]
    if not any(len(labels) for labels, _ in labelled):
        raise UserError(
            f"The dataset {dataset} has no labels to learn from: import some, or collect votes first."
        )
    labels, study = max(labelled, key=lambda found: len(found[0]))
    simulated = ", with simulated votes" if study.workers.filter(simulated=True).exists() else ""
    return labels, f"the crowd's labels in {study}{simulated}"
