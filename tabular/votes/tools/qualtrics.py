"""Qualtrics's exports: a row for each respondent, under one or two further rows of headings."""

import re
from collections import defaultdict

from errors import UserError
from tabular.labels import as_number
from tabular.reading import VoteReading
from tabular.table import Table
from tabular.votes.columns import ITEM, LABEL
from tabular.votes.tools.answers import MOST_POINTS
from tabular.votes.tools.building import Vote, export_of, file_of, note_left_out
from tabular.votes.tools.export import Export
from tabular.votes.tools.qualtrics_columns import Column, answer_columns
from tabular.votes.tools.qualtrics_items import layout_of

NAME = "Qualtrics"
DATES = ("startdate", "recordeddate", "enddate")
# The statuses of previews, tests and spam, as text and as numbers.
NOT_A_RESPONSE = re.compile(r"(?i).*(preview|test|spam).*|1|2|8|9|12|17")
IMPORT_ID = re.compile(r"""\{["']ImportId""")
COLUMNS_NAMED = 8


def fits(table: Table) -> bool:
    if not table.rows:
        return False
    if _is_legacy(table) or any(IMPORT_ID.match(row[0]) for row in table.rows[:2]):
        return True
    names = set(table.header)
    if "responseid" in names and table.rows[0][table.header.index("responseid")].casefold() == "response id":
        return True
    # Without its rows of headings, it may have been reshaped to a row for each vote.
    has_own = "distributionchannel" in names or ("responseid" in names and bool(names & set(DATES)))
    return has_own and not names & {*ITEM, *LABEL}


def read(table: Table, reading: VoteReading) -> Export:
    ids, dates = _own(table, "responseid"), _own(table, *DATES)
    texts: dict[str, list[str]] = {}
    import_ids = blank = [""] * len(table.header)
    responses = []
    for row, cells in enumerate(table.rows):
        # A row of texts is in the survey's language, but has no number where the id and the date would be.
        about = ids[row] + dates[row]
        if IMPORT_ID.match(cells[0]):
            import_ids = cells
        elif about and not re.search(r"\d|^R_", about):
            texts[file_of(table, row)] = cells
        else:
            responses.append(row)
    states, channels = _own(table, "status"), _own(table, "distributionchannel")
    rows = [
        r
        for r in responses
        if not NOT_A_RESPONSE.fullmatch(states[r]) and channels[r] not in ("preview", "test")
    ]
    note_left_out(table, "Previews, tests and spam", len(responses) - len(rows))

    columns = answer_columns(table, next(iter(texts.values()), blank), import_ids, rows)
    workers = {
        "ResponseId": ids
        if any(ids)
        else [f"{file_of(table, r)}:{n}" for r, n in enumerate(table.row_numbers)]
    }
    if reading.worker and (named := table.find(reading.worker)):
        workers[reading.worker] = table.column(named)
        columns = [column for column in columns if table.header[column.place] != named]
    if not columns:
        raise UserError(f"{table.name} holds no votes.")
    layout = layout_of(table, columns, reading.label)
    items: dict[str, dict[str, Column]] = defaultdict(dict)
    for question, own in layout.items():
        for item, column in own.items():
            items[item][question] = column
    _note_others(table, columns, {column.place for own in layout.values() for column in own.values()})

    votes = []
    shown = {item: _shown(item, next(iter(own.values())), texts) for item, own in items.items()}
    for place, row in enumerate(rows):
        who = {name: cells[row] for name, cells in workers.items()}
        for item, own in items.items():
            answers = {question: column.answers[place] for question, column in own.items()}
            if any(answers.values()):
                name, text = shown[item].get(file_of(table, row), (item, ""))
                votes.append(Vote(row, {"column": name}, who, answers, {"text": text}))
    return export_of(table, votes, {name: _kind(list(own.values())) for name, own in layout.items()})


def _kind(columns: list[Column]) -> str:
    """A question's kind, if it shows. A few whole numbers may be the codes of options."""
    options = {option for column in columns for option in column.options}
    is_typed = all(column.is_text for column in columns)
    if all(map(as_number, options)):
        return "number" if is_typed or len(options) > MOST_POINTS else ""
    return "text" if is_typed else ""


def _is_legacy(table: Table) -> bool:
    return table.header[0] == "v1" and table.rows[0][0] == "ResponseID"


def _own(table: Table, *names: str) -> list[str]:
    """One of Qualtrics's own columns. The legacy format names those in its second row."""
    header = [cell.casefold() for cell in table.rows[0]] if _is_legacy(table) else table.header
    place = next((header.index(name) for name in names if name in header), None)
    return ["" if place is None else row[place].strip() for row in table.rows]


def _shown(item: str, column: Column, texts: dict[str, list[str]]) -> dict[str, tuple[str, str]]:
    """By file, an item's id and text. Two surveys may use one heading for different items."""
    firsts: dict[str, str] = {}
    for file, cells in texts.items():
        firsts.setdefault(cells[column.place], file)
    if len(firsts) <= 1:
        return dict.fromkeys(texts, (item, column.text))
    return {file: (f"{firsts[own[column.place]]}:{item}", own[column.place]) for file, own in texts.items()}


def _note_others(table: Table, columns: list[Column], used: set[int]) -> None:
    if others := list(dict.fromkeys(column.question for column in columns if column.place not in used)):
        more = f" and {len(others) - COLUMNS_NAMED:,} more" if len(others) > COLUMNS_NAMED else ""
        table.notes.append(f"These questions were not read: {', '.join(others[:COLUMNS_NAMED])}{more}.")
