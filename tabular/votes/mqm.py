"""The MQM layout of WMT: a row for each error, whose span stands between <v> and </v> in the translation."""

import re

from tabular.spans.shapes import Mark, cell_of
from tabular.table import Table
from tabular.votes.keys import key_of

NAME = "MQM"
NEEDED = ("system", "seg_id", "rater", "target", "category", "severity")
TAGS = re.compile("</?v>")
SPAN = re.compile("<v>(.*?)</v>", re.DOTALL)


def fits(table: Table) -> bool:
    return set(NEEDED) <= set(table.header) and any("<v>" in cell for cell in table.column("target"))


def as_votes(table: Table) -> Table:
    """A table with a row for each rater's errors in one translation of a segment."""
    about = [name for name in ("system", "doc", "seg_id", "source") if name in table.header]
    header = ["item", "worker", "text", "spans", *about]
    votes = Table(table.name, header, [], [], table.notes, header, reading=table.reading, layout=NAME)
    rows = [dict(zip(table.header, row, strict=True)) for row in table.rows]
    # Some years number the segments anew in each document.
    parts = ["system", "seg_id"]
    if len({row["seg_id"] for row in rows}) < len({(row["seg_id"], row.get("doc")) for row in rows}):
        parts.insert(1, "doc")
    marks: dict[tuple[str, str, str], list[Mark]] = {}
    unplaced = 0
    for index, row in enumerate(rows):
        key = key_of([row[part] for part in parts]), row["rater"], TAGS.sub("", row["target"])
        if key not in marks:
            marks[key] = []
            votes.rows.append([*key, "", *(TAGS.sub("", row[name]) for name in about)])
            votes.row_numbers.append(table.row_numbers[index])
            votes.row_files += table.row_files[index : index + 1]
        if row["category"].casefold() != "no-error":
            found = [each for each in SPAN.finditer(row["target"]) if TAGS.sub("", each[1])]
            unplaced += not found
            for each in found:
                start = len(TAGS.sub("", row["target"][: each.start()]))
                marks[key].append(
                    Mark(start, start + len(TAGS.sub("", each[1])), row["category"], row["severity"])
                )
    for cells, own in zip(votes.rows, marks.values(), strict=True):
        cells[3] = cell_of(own)
    if unplaced:
        votes.notes.append(
            f"Errors with no span in the translation, such as omissions, were left out: {unplaced:,}."
        )
    return votes
