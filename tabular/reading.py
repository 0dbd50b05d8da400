"""Recognises a table's format from its content, and reads it."""

from collections.abc import Collection, Iterable
from pathlib import Path

from mistakes import UserError
from tabular.delimited import read_delimited
from tabular.files import gather, open_text
from tabular.json_rows import JSON_START, read_json_rows
from tabular.table import Table, column_name, joined
from tabular.workbook import read_workbook

# A table is held in memory whole.
MAX_BYTES = 200 * 10**6


def read_tables(paths: Iterable[str | Path], expected: Collection[str] = ()) -> Table:
    """Read CSV, TSV, xlsx, JSON or JSON lines. Several files, a folder or a zip archive make one table.

    `expected` names columns that the caller hopes for. They help to find the header, separator and sheet.
    """
    with gather(paths) as files:
        return joined([read_file(path, {column_name(name) for name in expected}) for path in files])


def read_table(path: str | Path, expected: Collection[str] = ()) -> Table:
    return read_tables([path], expected)


def read_file(path: Path, expected: Collection[str]) -> Table:
    with path.open("rb") as file:
        start = file.read(4)
    if start == b"\xd0\xcf\x11\xe0":
        raise UserError(f"{path.name} is an old or password-protected Excel file: save it as plain xlsx.")
    if start == b"PK\x03\x04":
        return read_workbook(path, expected, MAX_BYTES)

    with open_text(path) as (stream, _):
        text = stream.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise UserError(f"{path.name} holds more than {MAX_BYTES // 10**6} MB of text: split it.")
    # PostgreSQL cannot store NUL, so it is dropped for every database alike.
    had_nul = "\0" in text
    text = text.replace("\0", "")
    if JSON_START.match(text):
        table = read_json_rows(path.name, text)
        if any("\0" in cell for row in table.rows for cell in row):
            had_nul = True
            table.rows = [[cell.replace("\0", "") for cell in row] for row in table.rows]
    else:
        table = read_delimited(path.name, text, expected)
    if had_nul:
        table.notes.append(f"NUL characters were removed from {path.name}.")
    return table
