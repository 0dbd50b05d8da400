"""Turns a table with a column for each worker into one with a row for each vote."""

from dataclasses import replace

import msgspec

from errors import UserError
from tabular.systems.cells import Cells
from tabular.systems.reading import SystemsReading
from tabular.systems.roles import usual_pair
from tabular.table import Table, column_name
from tabular.votes.columns import named_among

WORKER, ANSWER = "column_heading", "vote"


def by_vote(table: Table, reading: SystemsReading) -> tuple[Table, SystemsReading]:
    """The table and its reading, where `worker` lists several columns. Their cells are scores, or winners."""
    columns = named_among(table, "worker", reading.worker, table.header)
    if reading.score or reading.winner or reading.rank or reading.systems:
        raise UserError("With a column for each worker, those hold the votes: name no other that does.")
    kept = [place for place, name in enumerate(table.header) if name not in (*columns, ANSWER)]
    places = {name: table.header.index(name) for name in columns}
    header = [*(table.header[place] for place in kept), WORKER, ANSWER]
    long = replace(
        table,
        header=header,
        headings=header,
        rows=[
            [*(row[at] for at in kept), name, row[place]]
            for name, place in places.items()
            for row in table.rows
        ],
        row_numbers=table.row_numbers * len(columns),
        row_files=table.row_files * len(columns),
    )
    has_pairs = reading.a or (not reading.system and usual_pair(Cells(table), reading))
    return long, msgspec.structs.replace(
        reading, worker=WORKER, **{"winner" if has_pairs else "score": ANSWER}
    )


def has_columns(table: Table, reading: SystemsReading) -> bool:
    """Whether the user named a column for each worker."""
    return "," in reading.worker and column_name(reading.worker) not in table.header
