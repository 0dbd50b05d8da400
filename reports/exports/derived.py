"""The exported tables that are worked out from the votes."""

import json

import pandas as pd

import agreement
from annotation.models import Dataset, Study, Vote
from annotation.questions.pair import MIRROR, OPTIONS
from annotation.studies.frames import (
    counted_votes,
    crowd_labels,
    final_labels,
    frame_of,
    mirrored,
    mirrored_items,
    study_item_ids,
)
from reports.figures.report import MIN_COMMON_ITEMS, study_votes
from reports.figures.workers import worker_rows
from tabular.writing import Sheet


def labels_table(study: Study, name_field: str) -> Sheet:
    items, votes = _items(study), counted_votes(study)
    inference = crowd_labels(study, votes)
    crowd, turned = inference.labels.reindex(items.index), mirrored_items(study)
    ruled = items.index.isin(study.rulings.values_list("item_id", flat=True))
    table = items[["item"]].assign(
        label=final_labels(study, inference),
        outcome=crowd["outcome"].astype(object).fillna("no votes").mask(ruled, "adjudicated"),
        crowd_label=mirrored(crowd["label"], crowd.index, turned),
        probability=crowd["probability"].astype(float).round(4),
    )
    table[["votes", "agreeing"]] = crowd[["votes", "agreeing"]].fillna(0).astype(int)
    counts = _by_label(pd.DataFrame(votes.counts, index=votes.items, columns=votes.labels), turned)
    table = table.join(
        counts.reindex(index=items.index, columns=study.label_values, fill_value=0)
        .astype(int)
        .add_prefix("votes_")
    )
    if study.method != "majority":
        table = table.join(_by_label(inference.probabilities, turned).round(4).add_prefix("probability_"))
    simulated = study.votes.filter(status=Vote.Status.COUNTED, worker__simulated=True)
    table["simulated"] = table.index.isin(simulated.values_list("item_id", flat=True))
    for field in ("id", "text") if study.dataset.kind == Dataset.Kind.PAIRS else ():
        table[f"chosen_{field}"] = items[f"{field}_A"].where(
            table["label"] == "A", items[f"{field}_B"].where(table["label"] == "B")
        )
    return Sheet.of(table.join(items.drop(columns="item")))


def _by_label(table: pd.DataFrame, turned: list[int]) -> pd.DataFrame:
    """A table of items by labels, with the mirrored pairs turned back to how files have them."""
    if not turned:
        return table
    is_turned = table.index.isin(turned)
    return (
        pd.concat([table[~is_turned], table[is_turned].rename(columns=MIRROR)]).fillna(0).sort_index(axis=1)
    )


def workers_table(study: Study, name_field: str) -> Sheet:
    # A flag may name a submission, whose id leads to the worker, so only their number is given.
    rows = [
        {
            **row,
            "worker": row["outside_id" if name_field == "outside_id" else "worker"],
            "flags": len(row["flags"]),
        }
        for row in worker_rows(study)
    ]
    header = [
        name for name in (rows[0] if rows else ["worker"]) if name not in ("id", "outside_id", "submissions")
    ]
    return Sheet(header, [[row[name] for name in header] for row in rows])


def pairs_table(study: Study, name_field: str) -> Sheet:
    threads = frame_of(study.dataset.items.all(), id="id", thread="thread").set_index("id")["thread"]
    names = dict(study.workers.values_list("id", name_field))
    pairs = agreement.worker_pairs(study_votes(study, threads)[2], min(MIN_COMMON_ITEMS, study.item_count))
    return Sheet(
        ["first", "second", "items", "agreement", "kappa", "low", "high"],
        [
            [names[a], names[b], p.kappa.n, p.agreement.value, p.kappa.value, p.kappa.low, p.kappa.high]
            for a, b, p in pairs
        ],
    )


def _items(study: Study) -> pd.DataFrame:
    """The study's items by id, with their texts in columns."""
    fields = {
        name: name for name in ("id", "truth", "thread", "split", "context", "text", "options", "gap_seconds")
    }
    items = frame_of(study.dataset.items.order_by("id"), item="key", **fields).set_index("id")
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
