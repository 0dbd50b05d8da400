"""A study's items and votes as data frames, for reports and models."""

from typing import Any

import msgspec
import pandas as pd
from django.db.models import QuerySet

from agreement import Votes, infer
from agreement.truth import Inference
from annotation import sql
from annotation.models import Study, Vote


def frame_of(rows: QuerySet[Any], **columns: str) -> pd.DataFrame:
    """A frame with these fields under these names."""
    return pd.DataFrame(sql.plain_values(rows, *columns.values()), columns=list(columns))


def study_item_ids(study: Study) -> list[int]:
    pages = sql.plain_values(study.work_pages, "item_ids")
    return sorted(msgspec.json.decode("[" + ",".join(page.strip("[]") for (page,) in pages) + "]"))


def counted_votes(study: Study) -> Votes:
    counted = study.votes.filter(status=Vote.Status.COUNTED)
    return Votes.of(frame_of(counted, item="item_id", worker="worker_id", label="label"))


def crowd_labels(study: Study, votes: Votes) -> Inference:
    """The crowd's verdict on each item that has a vote, by the study's own rule."""
    return infer(votes, study.method, study.discard_label or None)


def final_labels(study: Study, crowd: Inference) -> pd.Series:
    """By item id: the adjudicator's label, else the crowd's. Ties and discarded items have none."""
    rulings = pd.Series(dict(study.rulings.values_list("item_id", "label")), dtype=object)
    return pd.concat(
        [crowd.labels["label"].dropna().drop(rulings.index, errors="ignore").astype(object), rulings]
    )


def as_study_labels(study: Study, labels: pd.Series) -> pd.Series:
    """Respell labels from a file or a model: "rq" and "Rhetorical" both mean the label RQ."""
    spellings = {label[key].casefold(): label["value"] for key in ("name", "value") for label in study.labels}
    exact = set(study.label_values)
    return labels.map({s: s if s in exact else spellings.get(s.casefold(), s) for s in labels.unique()})
