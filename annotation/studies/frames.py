"""A study's items and votes as data frames, for reports and models."""

from typing import Any

import msgspec
import numpy as np
import pandas as pd
from django.db.models import QuerySet

from agreement import Votes, infer
from agreement.truth import Inference
from annotation import sql
from annotation.models import Study, Vote
from annotation.questions.pair import MIRROR


def frame_of(rows: QuerySet[Any], **columns: str) -> pd.DataFrame:
    """A frame with these fields under these names."""
    return pd.DataFrame(sql.plain_values(rows, *columns.values()), columns=list(columns))


def study_item_ids(study: Study) -> list[int]:
    pages = sql.plain_values(study.work_pages, "item_ids")
    return sorted(msgspec.json.decode("[" + ",".join(page.strip("[]") for (page,) in pages) + "]"))


def mirrored_items(study: Study) -> list[int]:
    """The ids of the pairs whose A the figures count as B."""
    if not set(MIRROR) <= set(study.label_values):
        return []
    return list(study.dataset.items.filter(mirrored=True).values_list("id", flat=True))


def mirrored(labels: pd.Series, items: pd.Index | pd.Series, which: list[Any]) -> pd.Series:
    """Turn labels as files have them into labels as the figures count them, or back again."""
    return labels.mask(np.asarray(items.isin(which)), labels.replace(MIRROR)) if which else labels


def votes_frame(study: Study, votes: QuerySet[Vote], **more: str) -> pd.DataFrame:
    """`item`, `worker`, and `label` and `shown` as the figures count them, with these further fields."""
    frame = frame_of(votes, item="item_id", worker="worker_id", label="label", shown="shown", **more)
    if which := mirrored_items(study):
        frame["label"] = mirrored(frame["label"], frame["item"], which)
        frame["shown"] = frame["shown"].mask(frame["item"].isin(which), frame["shown"].str[::-1])
    return frame


def counted_votes(study: Study) -> Votes:
    return Votes.of(votes_frame(study, study.votes.filter(status=Vote.Status.COUNTED)))


def crowd_labels(study: Study, votes: Votes) -> Inference:
    """The crowd's verdict on each item that has a vote, by the study's own rule."""
    return infer(votes, study.method, study.discard_label or None)


def final_labels(study: Study, crowd: Inference) -> pd.Series:
    """By item id: the adjudicator's label, else the crowd's, as files have it. Ties and discarded items have none."""
    rulings = pd.Series(dict(study.rulings.values_list("item_id", "label")), dtype=object)
    labels = crowd.labels["label"].dropna().drop(rulings.index, errors="ignore").astype(object)
    return pd.concat([mirrored(labels, labels.index, mirrored_items(study)), rulings])


def as_study_labels(study: Study, labels: pd.Series) -> pd.Series:
    """Respell labels from a file or a model: "rq" and "Rhetorical" both mean the label RQ."""
    spellings = {label[key].casefold(): label["value"] for key in ("name", "value") for label in study.labels}
    exact = set(study.label_values)
    return labels.map({s: s if s in exact else spellings.get(s.casefold(), s) for s in labels.unique()})
