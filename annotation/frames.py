"""A study's items and votes as data frames, for reports and models."""

from typing import Any

import pandas as pd
from django.db import connection
from django.db.models import QuerySet

from agreement import Votes, majority
from annotation.models import Study, Vote


def frame_of(rows: QuerySet[Any], **columns: str) -> pd.DataFrame:
    """A frame with these fields under these names. Values are the driver's own: JSON is still text."""
    statement, values = rows.values_list(*columns.values()).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return pd.DataFrame(cursor.fetchall(), columns=list(columns))


def study_item_ids(study: Study) -> list[int]:
    return sorted(item for page in study.work_pages.values_list("item_ids", flat=True) for item in page)


def counted_votes(study: Study) -> Votes:
    counted = study.votes.filter(status=Vote.Status.COUNTED)
    return Votes.of(frame_of(counted, item="item_id", worker="worker_id", label="label"))


def crowd_labels(study: Study, votes: Votes) -> pd.DataFrame:
    """The crowd's verdict on each item that has a vote, by item id."""
    return majority(votes, study.discard_label or None)


def as_study_labels(study: Study, labels: pd.Series) -> pd.Series:
    """Respell labels from a file or a model: "rq" and "Rhetorical" both mean the label RQ."""
    spellings = {label[key].casefold(): label["value"] for key in ("name", "value") for label in study.labels}
    exact = set(study.label_values)
    return labels.map({s: s if s in exact else spellings.get(s.casefold(), s) for s in labels.unique()})
