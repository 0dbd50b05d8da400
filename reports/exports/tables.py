"""A study's data as tables. Those that need no statistics load no pandas, which would take longer than they do."""

from collections.abc import Collection
from typing import NamedTuple

from django.utils.module_loading import import_string

from annotation.models import Study
from annotation.studies.scopes import of_round
from errors import UserError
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
    "skips": ("an item that a worker skipped", "reports.exports.records.skips_table"),
    "discussion": ("a line of an item's discussion", "reports.exports.records.discussion_table"),
    "ledger": ("a ledger entry", "reports.exports.records.ledger_table"),
}
# It gives the checks' answers away.
NOT_FOR_VIEWERS = {"checks"}
# Their rows belong to no round.
OF_NO_ROUND = {"workers", "surveys", "ledger"}


class Reader(NamedTuple):
    """What the person who gets a table may see, and wants to."""

    # The field of Worker that names one.
    name_field: str
    # The items' columns that they do not get.
    withheld: Collection[str]
    # The one round that they asked for.
    round: int | None = None


def export_table(
    study: Study,
    name: str,
    real_ids: bool = False,
    withheld: Collection[str] = (),
    round: int | None = None,
) -> Sheet:
    """One of TABLES, of every round or of one. Workers are named by pseudonym, unless real ids are asked for."""
    if round is not None:
        if name in OF_NO_ROUND:
            raise UserError(f"The table {name} is of the whole study: ask for it without a round.")
        of_round(study, round)  # Refuses one that the study lacks.
    reader = Reader("outside_id" if real_ids else "pseudonym", withheld, round)
    return import_string(TABLES[name][1])(study, reader)
