"""A study's data as tables: a row for each vote, or a row for each item."""

import json

import pandas as pd

from annotation.frames import counted_votes, crowd_labels, frame_of, study_item_ids
from annotation.kinds.pair import OPTIONS
from annotation.models import Dataset, Remark, Study, Vote
from crowds.models import Entry
from reports.workers import worker_rows


def votes_table(study: Study, real_ids: bool = False) -> pd.DataFrame:
    table = frame_of(
        study.votes.exclude(item__dataset=None).order_by("item_id", "id"),
        item="item__key",
        worker=_name_field("worker", real_ids),
        label="label",
        status="status",
        simulated="worker__simulated",
        thread="item__thread",
        shown="shown",
        seconds="seconds",
        submitted_at="assignment__submitted_at",
        item_id="item_id",
    )
    table["simulated"] = table["simulated"].astype(bool)
    table["submitted_at"] = _iso(table["submitted_at"])
    if study.dataset.kind == Dataset.Kind.PAIRS:
        _name_the_choice(table, _items(study).loc[table["item_id"]].reset_index())
    return table.drop(columns="item_id")


def labels_table(study: Study, real_ids: bool = False) -> pd.DataFrame:
    items, votes = _items(study), counted_votes(study)
    crowd = crowd_labels(study, votes).reindex(items.index)
    table = pd.DataFrame(
        {"item": items["item"], "label": crowd["label"], "outcome": crowd["outcome"].fillna("no votes")}
    )
    table[["votes", "agreeing"]] = crowd[["votes", "agreeing"]].fillna(0).astype(int)
    counts = pd.DataFrame(votes.counts, index=votes.items, columns=votes.labels)
    counts = counts.reindex(index=items.index, columns=study.label_values, fill_value=0).astype(int)
    table = table.join(counts.add_prefix("votes_"))
    simulated = study.votes.filter(status=Vote.Status.COUNTED, worker__simulated=True)
    table["simulated"] = table.index.isin(simulated.values_list("item_id", flat=True))
    if study.dataset.kind == Dataset.Kind.PAIRS:
        _name_the_choice(table, items)
    return table.join(items.drop(columns="item"))


def ledger_table(study: Study, real_ids: bool = False) -> pd.DataFrame:
    table = frame_of(
        Entry.objects.filter(publication__study=study).order_by("id"),
        crowd="publication__crowd",
        key="key",
        action="action",
        state="state",
        worker=_name_field("submission__worker", real_ids),
        amount="amount",
        fee="fee",
        reason="reason",
        error="error",
        created_at="created_at",
    )
    return table.assign(currency=study.currency, created_at=_iso(table["created_at"]))


def workers_table(study: Study, real_ids: bool = False) -> pd.DataFrame:
    rows = worker_rows(study)
    for row in rows:
        # A flag may name a submission, whose id leads to the worker.
        row["flags"] = len(row["flags"])
        row["worker"] = row["outside_id"] if real_ids else row["worker"]
        del row["id"], row["outside_id"], row["submissions"]
    return pd.DataFrame(rows, columns=None if rows else ["worker"])


def checks_table(study: Study, real_ids: bool = False) -> pd.DataFrame:
    answers = study.votes.filter(item__dataset=None).order_by("id")
    return frame_of(
        answers, check="item__key", worker=_name_field("worker", real_ids), label="label", truth="item__truth"
    )


def remarks_table(study: Study, real_ids: bool = False) -> pd.DataFrame:
    remarks = Remark.objects.filter(worker__study=study).order_by("id")
    return frame_of(
        remarks, item="item__key", worker=_name_field("worker", real_ids), flag="flag", comment="text"
    )


TABLES = {
    "votes": votes_table,
    "labels": labels_table,
    "workers": workers_table,
    "checks": checks_table,
    "remarks": remarks_table,
    "ledger": ledger_table,
}


def _name_field(worker: str, real_ids: bool) -> str:
    return f"{worker}__{'outside_id' if real_ids else 'pseudonym'}"


def _iso(times: pd.Series) -> pd.Series:
    return pd.to_datetime(times, utc=True).dt.strftime("%Y-%m-%dT%H:%M:%SZ")


def _items(study: Study) -> pd.DataFrame:
    """The study's items by id, with their texts in columns."""
    items = frame_of(
        study.dataset.items.order_by("id"),
        id="id",
        item="key",
        truth="truth",
        thread="thread",
        split="split",
        context="context",
        text="text",
        options="options",
        gap_seconds="gap_seconds",
    ).set_index("id")
    items = items[items.index.isin(study_item_ids(study))]
    if study.dataset.kind == Dataset.Kind.PAIRS:
        options = items["options"].map(json.loads)
        texts = {
            f"{field}_{value}": [pair[position][field] for pair in options]
            for position, value in enumerate(OPTIONS)
            for field in ("id", "text")
        }
        return items[["item", "truth", "thread", "gap_seconds"]].assign(**texts)
    prior = ["\n".join(text for _, text in json.loads(context)) for context in items["context"]]
    return items[["item", "truth", "thread", "split"]].assign(prior=prior, text=items["text"])


def _name_the_choice(table: pd.DataFrame, items: pd.DataFrame) -> None:
    """Put the chosen question's own id and text beside its label."""
    for place, field in enumerate(("id", "text"), list(table).index("label") + 1):
        chosen = items[f"{field}_A"].where(
            table["label"] == "A", items[f"{field}_B"].where(table["label"] == "B")
        )
        table.insert(place, f"chosen_{field}", chosen)
