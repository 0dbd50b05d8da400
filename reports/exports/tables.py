"""A study's data as tables. Those that need no statistics load no pandas, which would take longer than they do."""

from collections.abc import Collection
from typing import NamedTuple

from django.utils.module_loading import import_string

from annotation.models import Study
from tabular.writing import Sheet

# By name: what a row is, and the function that makes the table.
TABLES = {
    "votes": ("a vote", "reports.exports.votes.votes_table"),
    "labels": ("an item, with its final answers", "reports.exports.labels.labels_table"),
    "workers": ("a worker, with their consent and figures", "reports.exports.workers.workers_table"),
    "pairs": ("two workers, with their kappa", "reports.exports.workers.pairs_table"),
    "surveys": ("a worker, with their answers to the surveys", "reports.exports.records.surveys_table"),
    "edits": ("answers that a worker later changed", "reports.exports.records.edits_table"),
    "checks": ("an answer to a check", "reports.exports.records.checks_table"),
    "remarks": ("a flag or comment", "reports.exports.records.remarks_table"),
    "ledger": ("a ledger entry", "reports.exports.records.ledger_table"),
}
# It gives the checks' answers away.
NOT_FOR_VIEWERS = {"checks"}


class Reader(NamedTuple):
    """What the person who gets a table may see."""

    # The field of Worker that names one.
    name_field: str
    # The items' columns that they do not get.
    withheld: Collection[str]


def export_table(study: Study, name: str, real_ids: bool = False, withheld: Collection[str] = ()) -> Sheet:
    """One of TABLES. Workers are named by pseudonym, unless real ids are asked for."""
    return import_string(TABLES[name][1])(study, Reader("outside_id" if real_ids else "pseudonym", withheld))
