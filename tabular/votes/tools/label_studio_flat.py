"""Label Studio's JSON-MIN and CSV exports: a row for each annotation, its answers among the task's data."""

from dataclasses import replace

from tabular.json_rows import as_typed
from tabular.nested import objects, parsed
from tabular.reading import VoteReading
from tabular.spans.shapes import are_spans
from tabular.table import Table, column_name
from tabular.votes.columns import ABOUT_ITEM, ITEM
from tabular.votes.tools.answers import answer_of, is_prose
from tabular.votes.tools.building import Vote, export_of, file_of, marks_at
from tabular.votes.tools.export import Cells, Export
from tabular.votes.tools.label_studio import task_data, with_local_ids
from tabular.votes.tools.label_studio_spans import is_on_text

NAME = "Label Studio"
OWN = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement", "history"}
USUAL_DATA = {"image", "audio", "video", "html", "url", *ITEM, *(n for ns in ABOUT_ITEM.values() for n in ns)}
# The kind of question, by the only key of an answer.
STATED = {"rating": "scale", "number": "number", "text": "text"}
# A column that is the same on so many second annotations of a task is taken for the task's data.
ENOUGH_REPEATS = 20


def fits(table: Table) -> bool:
    return {"id", "annotator", "annotation_id"} <= set(table.header)


def read(table: Table, reading: VoteReading) -> Export:
    columns = {
        heading: [row[place] for row in table.rows]
        for place, heading in enumerate(table.headings)
        if table.header[place] and table.header[place] not in OWN
    }
    data = _data_columns(table, columns, reading)
    questions = [name for name in columns if name not in data]
    marked = [name for name in questions if _has_spans(columns, name, data)]
    questions = [name for name in questions if name not in marked]
    ids, workers = table.column("id"), table.column("annotator")
    seconds, stamps = table.column(table.find("lead_time")), table.column(table.find("created_at"))
    votes = []
    kinds: dict[str, str] = {}
    for row, annotation in enumerate(table.column("annotation_id")):
        if not annotation and not workers[row]:
            continue
        values = {name: parsed(columns[name][row]) for name in questions}
        for name, value in values.items():
            for part in objects(value if isinstance(value, list) else [value]):
                if kind := STATED.get(" ".join(part)):
                    kinds[name] = kind
        answers = {name: answer_of(value, table) for name, value in values.items()}
        fields = task_data({name: columns[name][row] for name in data})
        spans = {name: marks_at(table, row, name, parsed(columns[name][row] or "[]")) for name in marked}
        who = {"annotator": workers[row]}
        votes.append(Vote(row, {"id": ids[row]}, who, answers, fields, seconds[row], stamps[row], spans))
    export = export_of(table, votes, kinds)
    named = {name: [columns[name][row] for row in export.rows] for name in _named(columns, reading.worker)}
    return with_local_ids(table, replace(export, workers=export.workers | named))


def _has_spans(columns: Cells, name: str, data: list[str]) -> bool:
    """Whether a column holds regions of a text among the task's data."""
    return any(
        is_on_text(region, {key: columns[key][row] for key in data})
        for row, cell in enumerate(columns[name])
        if cell.startswith("[{")
        for region in objects(parsed(cell))
    )


def _data_columns(table: Table, columns: Cells, reading: VoteReading) -> list[str]:
    """The columns that hold the task's data. Where the export leaves that open, a column is a question."""
    firsts: dict[tuple[str, str], int] = {}
    first = [firsts.setdefault((file_of(table, row), id_), row) for row, id_ in enumerate(table.column("id"))]
    repeats = len(first) - len(firsts)
    # JSON-MIN writes the task's data before its id, and the answers after it.
    before_id = set(table.headings[: table.header.index("id")]) if table.records else set()
    if "annotator" in before_id:
        before_id = set()

    regions = [cells for name, cells in columns.items() if are_spans(name, cells)]
    # The words of each row's first span show which column is the text.
    quotes = [
        "".join(as_typed(region.get("text")) for region in objects(parsed(cell))[:1])
        for cell in next(iter(regions), [""] * len(first))
    ]

    def is_data(name: str, cells: list[str]) -> bool:
        if any(cell != cells[row] for cell, row in zip(cells, first, strict=True)):
            return False
        if column_name(name) in USUAL_DATA or name in before_id:
            return True
        if any(
            cell[:1] != "[" and quote in cell
            for cell, quote in zip(cells, quotes, strict=True)
            if len(quote) > 2
        ):
            return True
        own = [cells[row] for row in firsts.values()]
        if any(cell.startswith(("[{", "{")) for cell in own):
            return False
        is_file = all(cell.startswith(("/data/", "http:", "https:", "s3:", "gs:")) for cell in own)
        return is_file or (all(own) and is_prose(own)) or (repeats >= ENOUGH_REPEATS and not before_id)

    keys, asked = _named(columns, f"{reading.item},{reading.worker}"), _named(columns, reading.label)
    data = [name for name in columns if name in keys or (name not in asked and is_data(name, columns[name]))]
    if len(data) == len(columns):
        # Everyone agreed on every task.
        return [name for name in data if name in keys or column_name(name) in USUAL_DATA]
    if unusual := [name for name in data if column_name(name) not in USUAL_DATA and name not in before_id]:
        table.notes.append(f"These columns were read as the tasks' data: {', '.join(unusual)}.")
    return data


def _named(columns: Cells, listed: str) -> list[str]:
    names = {column_name(name) for name in [listed, *listed.split(",")]}
    return [name for name in columns if column_name(name) in names]
