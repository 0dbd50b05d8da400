"""A study's data as tables. Those that need no statistics load no pandas, which would take longer than they do."""

import json
from functools import cache
from typing import Any

from django.db.models import QuerySet
from django.utils.module_loading import import_string

from annotation.models import Dataset, Remark, Study, Vote
from annotation.questions.pair import OPTIONS
from annotation.sql import plain_values
from crowds.models import Entry
from tabular.writing import Sheet

# By name: what a row is, and the function that makes the table.
TABLES = {
    "votes": ("a vote", "reports.exports.tables.votes_table"),
    "labels": ("an item, with its final label", "reports.exports.derived.labels_table"),
    "workers": ("a worker, with their consent and figures", "reports.exports.derived.workers_table"),
    "pairs": ("two workers, with their kappa", "reports.exports.derived.pairs_table"),
    "checks": ("an answer to a check", "reports.exports.tables.checks_table"),
    "remarks": ("a flag or comment", "reports.exports.tables.remarks_table"),
    "ledger": ("a ledger entry", "reports.exports.tables.ledger_table"),
}
# It gives the checks' answers away.
NOT_FOR_VIEWERS = {"checks"}


def export_table(study: Study, name: str, real_ids: bool = False) -> Sheet:
    """One of TABLES. Workers are named by pseudonym, unless real ids are asked for."""
    return import_string(TABLES[name][1])(study, "outside_id" if real_ids else "pseudonym")


def votes_table(study: Study, name_field: str) -> Sheet:
    votes = plain_values(
        study.votes.exclude(status__in=["check", "practice", "quiz"]).order_by("id"),
        *(
            "item_id",
            "worker_id",
            "label",
            "status",
            "shown",
            "seconds",
            "assignment__submitted_at",
            "sampled",
        ),
    )
    is_pair = study.dataset.kind == Dataset.Kind.PAIRS
    items = {
        row[0]: row[1:]
        for row in plain_values(
            study.dataset.items.all(), "id", "key", "thread", "truth", "options", "text", "mirrored"
        )
    }
    workers = {
        id_: (name, bool(fake))
        for id_, name, fake in plain_values(study.workers.all(), "id", name_field, "simulated")
    }
    in_sample, options_of, truth_name = _in_sample(study, votes), cache(json.loads), study.dataset.truth_name
    header = ["item", "worker", "label", "status", "simulated", "thread", "shown", "seconds", "submitted_at"]
    header += [
        "truth",
        "truth_name",
        "discards",
        *(["chosen_id", "chosen_text"] if is_pair else ["text"]),
    ]
    has_mirrored = any(item[-1] for item in items.values())
    header += [name for name, wanted in (("in_sample", in_sample), ("mirrored", has_mirrored)) if wanted]
    rows = []
    for number, (item_id, worker_id, label, status, shown, seconds, at, _) in enumerate(votes):
        (key, thread, truth, options, text, mirrored), (worker, simulated) = (
            items[item_id],
            workers[worker_id],
        )
        row = [key, worker, label, status, simulated, thread, shown, seconds, _iso(at)]
        row += [truth, truth and truth_name, label == study.discard_label]
        if is_pair:
            chosen = dict(zip(OPTIONS, options_of(options), strict=True)).get(label, {})
            row += [chosen.get("id"), chosen.get("text")]
        else:
            row.append(text)
        if in_sample:
            row.append(in_sample[number])
        if has_mirrored:
            row.append(bool(mirrored))
        rows.append(row)
    return Sheet(header, rows)


def checks_table(study: Study, name_field: str) -> Sheet:
    answers = study.votes.filter(item__dataset=None)
    return _sheet(
        answers, check="item__key", worker=f"worker__{name_field}", label="label", truth="item__truth"
    )


def remarks_table(study: Study, name_field: str) -> Sheet:
    remarks = Remark.objects.filter(worker__study=study)
    return _sheet(remarks, item="item__key", worker=f"worker__{name_field}", flag="flag", comment="text")


def ledger_table(study: Study, name_field: str) -> Sheet:
    header, rows = _sheet(
        Entry.objects.filter(publication__study=study),
        crowd="publication__crowd",
        worker=f"submission__worker__{name_field}",
        currency="publication__study__currency",
        **{
            name: name
            for name in ("key", "action", "state", "amount", "fee", "reason", "error", "created_at")
        },
    )
    return Sheet(header, [[*row[:-1], _iso(row[-1])] for row in rows])


def _sheet(rows: QuerySet[Any], **columns: str) -> Sheet:
    """These fields of the rows, under these headings."""
    return Sheet(list(columns), plain_values(rows.order_by("id"), *columns.values()))


def _iso(time: Any) -> str | None:
    """A time in ISO 8601. Both databases give UTC."""
    return time and time.isoformat()[:19] + "Z"


def _in_sample(study: Study, votes: list[tuple[Any, ...]]) -> list[bool]:
    """For each vote, whether agreement figures may use it. Empty where they use every counted vote."""
    if not study.stop_early:
        return [bool(vote[-1]) for vote in votes] if any(vote[-1] is not None for vote in votes) else []
    import pandas as pd

    from annotation.work.adaptive import agreement_sample

    frame = pd.DataFrame([vote[:4] for vote in votes], columns=["item", "worker", "label", "status"])
    counted = frame[frame["status"] == Vote.Status.COUNTED]
    return frame.index.isin(counted.index[agreement_sample(study, counted)]).tolist()
