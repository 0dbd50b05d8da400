"""JSON of the shape {rater: {item: label}} or {rater: [labels]}. It is read as a tool's export is."""

from typing import Any

from errors import UserError
from tabular.reading import VoteReading
from tabular.table import Table
from tabular.votes.columns import ABOUT_ITEM, ITEM, LABEL
from tabular.votes.tools.answers import answer_of
from tabular.votes.tools.building import Vote, export_of
from tabular.votes.tools.export import Export

NAME = "labels by rater"


def fits(table: Table) -> bool:
    is_one_to_a_file = 0 < len(table.records) == max(len(set(table.row_files)), 1)
    return is_one_to_a_file and all(
        isinstance(labels, dict | list) for record in table.records for labels in record.values()
    )


def read(table: Table, reading: VoteReading) -> Export:
    if set(table.header) & {*ITEM, *LABEL, "id", *ABOUT_ITEM["text"]}:
        raise UserError(f"{table.name} holds a table column by column: save it with orient='records'.")
    votes = []
    for row, by_rater in enumerate(table.records):
        if len({len(labels) for labels in by_rater.values() if isinstance(labels, list)}) > 1:
            raise table.mistake(row, "the raters' lists differ in length; put null where one gave no label")
        votes += [
            Vote(row, {"item": item}, {"rater": rater}, {"label": answer_of(label, table)})
            for rater, labels in by_rater.items()
            for item, label in _by_item(labels).items()
        ]
    return export_of(table, votes, {"label": "choice"})


def _by_item(labels: dict[str, Any] | list[Any]) -> dict[Any, Any]:
    return labels if isinstance(labels, dict) else dict(enumerate(labels, 1))
