"""Recognises a table's format from its content, and reads it."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from errors import UserError
from tabular.class_labels import name_classes
from tabular.decoding import decode
from tabular.delimited import header_in, read_delimited
from tabular.files import gather, open_bytes
from tabular.hub_layout import add_splits
from tabular.json_rows import JSON_START, read_json_rows
from tabular.kinds import first_objects, is_parquet, refuse_other_kinds
from tabular.parquet import parquet_header, read_parquet
from tabular.table import Table, collected, column_name, joined
from tabular.workbook import read_workbook

# A table is held in memory whole.
MAX_BYTES = 200 * 10**6
# A comment, or the fence of a block of code.
BEFORE_JSON = re.compile(r"\s*(?://|#|```).*\n")
WORKBOOK = b"PK\x03\x04"


def read_tables(paths: Iterable[str | Path], expected: Collection[str] = (), splits: bool = False) -> Table:
    """Read CSV, TSV, xlsx, Parquet, JSON or JSON lines. Several files, a folder or a zip archive make one table.

    `expected` names columns that the caller hopes for. They help to find the header, separator and sheet.
    With `splits`, files such as `train.csv` and `test.csv` get a `split` column from their names.
    """
    with gather(paths) as files:
        tables = collected(read_file(path, {column_name(name) for name in expected}) for path in files)
    name_classes(tables)
    if splits:
        add_splits(tables, files)
    return joined(tables)


def read_table(path: str | Path, expected: Collection[str] = ()) -> Table:
    return read_tables([path], expected)


def read_file(path: Path, expected: Collection[str]) -> Table:
    for record in first_objects(path):
        refuse_other_kinds(path.name, record, expected)
    with path.open("rb") as file:
        is_workbook = file.read(4) == WORKBOOK
    if is_parquet(path):
        table = read_parquet(path, MAX_BYTES)
    else:
        table = read_workbook(path, expected, MAX_BYTES) if is_workbook else read_text_table(path, expected)
    refuse_other_kinds(path.name, dict.fromkeys(table.header), expected, is_header=True)
    return table


def table_header(path: Path, expected: Collection[str]) -> list[str]:
    """The column names, from the start of the file alone where that is possible."""
    if is_parquet(path):
        return parquet_header(path)
    if records := first_objects(path):
        return [column_name(key) for record in records for key in record]
    with open_bytes(path) as (stream, _):
        start = stream.read(1_000_000)
    if start.startswith(WORKBOOK):
        return read_workbook(path, expected, MAX_BYTES).header
    return header_in(path.name, start.decode(json.detect_encoding(start), "replace"), expected)


def whole_text(path: Path) -> tuple[str, list[str]]:
    """A file's text, and notes on how it was read."""
    with open_bytes(path) as (stream, _):
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise UserError(f"{path.name} holds more than {MAX_BYTES // 10**6} MB of text: split it.")
    return decode(path.name, content)


def read_text_table(path: Path, expected: Collection[str]) -> Table:
    text, notes = whole_text(path)
    # PostgreSQL cannot store NUL, so it is dropped for every database alike.
    had_nul = "\0" in text
    text = text.replace("\0", "")
    if JSON_START.match(text):
        table = read_json_rows(path.name, text)
        if any("\0" in cell for row in table.rows for cell in row):
            had_nul = True
            table.rows = [[cell.replace("\0", "") for cell in row] for row in table.rows]
    elif (heading := BEFORE_JSON.match(text)) and JSON_START.match(text, heading.end()):
        # It would pass for a table of one column.
        raise UserError(
            f"{path.name}, line 1: this is not valid JSON; remove what stands before the first row."
        )
    else:
        table = read_delimited(path.name, text, expected)
    table.notes += notes
    if had_nul:
        table.notes.append(f"NUL characters were removed from {path.name}.")
    return table
