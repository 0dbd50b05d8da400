"""JSON of the shape {rater: {item: label}}. It is read as a tool's export is."""

from errors import UserError
from tabular.json_rows import as_typed
from tabular.reading import VoteReading
from tabular.table import Table
from tabular.votes.tools.answers import answer_of, as_cells
from tabular.votes.tools.export import Export

NAME = "JSON by rater"


def fits(table: Table) -> bool:
    is_one_to_a_file = 0 < len(table.records) == max(len(set(table.row_files)), 1)
    return is_one_to_a_file and all(
        isinstance(each, dict) for record in table.records for each in record.values()
    )


def read(table: Table, reading: VoteReading) -> Export:
    if {"item", "label"} <= set(table.records[0]):
        raise UserError(f"{table.name} holds a table column by column: save it with orient='records'.")
    votes = [
        (row, as_typed(item), as_typed(rater), answer_of(label, table))
        for row, by_rater in enumerate(table.records)
        for rater, labels in by_rater.items()
        for item, label in labels.items()
    ]
    rows, items, raters, answers = ([vote[place] for vote in votes] for place in range(4))
    cells, kind = as_cells("label", answers, "choice")  # type: ignore[arg-type]
    return Export(rows, {"item": items}, {"rater": raters}, {"label": cells}, {"label": kind})  # type: ignore[arg-type,dict-item]
