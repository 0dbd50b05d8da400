"""What models learn from: a frame with `key`, `thread`, `prior`, `text`, `label` and `split`.

An empty label means that the example is only to be predicted.
The questions of an AMA also have `asked_at`, and `facts` as JSON text.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from annotation.models import Dataset, Study
from annotation.questions.pair import OPTIONS, TIE
from annotation.studies.frames import as_study_labels, counted_votes, crowd_labels, final_labels, frame_of
from annotation.studies.sharing import Role, studies_of
from errors import UserError
from jobs.current_user import current_user
from modeling.holdout import plain


class Examples(NamedTuple):
    frame: pd.DataFrame
    # Where the labels came from, in words, and the study that gave any of them.
    taught_by: str = "the dataset's labels"
    study: Study | None = None


def examples_of(dataset: Dataset, labelled: bool = True) -> Examples:
    """A dataset's examples. With `labelled`, those that came without a label get their crowd's."""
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
        labels = questions["label"].astype(int).astype(str)
        return Examples(questions.assign(label=labels, prior="", split=""), "the hosts' replies")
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
        mirrored="mirrored",
    )
    items["prior"] = [prior_of(json.loads(context)) for context in items["prior"]]
    found = (
        _with_crowd_labels(dataset, items) if labelled and (items["label"] == "").any() else Examples(items)
    )
    frame = _sides(found.frame) if dataset.kind == Dataset.Kind.PAIRS else found.frame
    return found._replace(frame=frame.drop(columns=["options", "mirrored"]))


def _sides(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each text of a pair as an example: "1" if it was chosen, "0" if the other was.

    They come in an order that does not depend on their columns, so that the trained model does not either.
    """
    options = pairs["options"].map(json.loads)
    threads = pairs["thread"].where(pairs["thread"] != "", _linked(pairs, options))
    chosen = pairs["label"].map({value: place for place, value in enumerate(OPTIONS)})
    sides = []
    for places in (pairs["mirrored"].astype(int), 1 - pairs["mirrored"].astype(int)):
        texts = [pair[place] for pair, place in zip(options, places, strict=True)]
        sides.append(
            pairs.assign(
                key=[text["id"] for text in texts],
                text=[text["text"] for text in texts],
                label=(chosen == places).map({True: "1", False: "0"}).where(chosen.notna(), ""),
                thread=threads,
            )
        )
    return pd.concat(sides, ignore_index=True)


def _linked(pairs: pd.DataFrame, options: pd.Series) -> pd.Series:
    """For each pair, the key of the first that it is linked to by shared texts, as a prompt's outputs are."""
    wordings = [
        f"{plain(prior)}\n{plain(side['text']) or side['text']}"
        for prior, pair in zip(pairs["prior"], options, strict=True)
        for side in pair
    ]
    numbers, texts = pd.factorize(pd.Series(wordings))
    links = coo_array(([True] * len(pairs), (numbers[::2], numbers[1::2])), shape=(len(texts), len(texts)))
    _, group = connected_components(links, directed=False)
    return pairs["key"].groupby(group[numbers[::2]]).transform("first")


def prior_of(context: Sequence[Sequence[str]]) -> str:
    return "\n".join(text for _, text in context)


def _with_crowd_labels(dataset: Dataset, items: pd.DataFrame) -> Examples:
    """Fill in missing labels from the study that has most of them, among those that the researcher runs."""
    missing = items["label"] == ""
    best, most = Examples(items), 0
    for study in studies_of(current_user(), Role.COLLABORATOR).filter(dataset=dataset).order_by("id"):
        known = as_study_labels(study, items["label"])
        # A study that asks something else has labels of another kind. A few odd ones do not make it so.
        fits = known[~missing].isin([*study.label_values, *([TIE] if study.kind == "pair" else [])])
        if 2 * fits.sum() < len(fits):
            continue
        voted = items["id"].map(final_labels(study, crowd_labels(study, counted_votes(study)))).where(missing)
        if voted.count() > most:
            own = "" if missing.all() else "the dataset's labels and "
            simulated = ", with simulated votes" if study.workers.filter(simulated=True).exists() else ""
            labelled = items.assign(label=voted.astype(object).fillna(known))
            best, most = (
                Examples(labelled, f"{own}the crowd's labels in {study}{simulated}", study),
                voted.count(),
            )
    if missing.all() and not most:
        raise UserError(
            f"The dataset {dataset} has no labels to learn from: import some, or collect votes first."
        )
    return best
