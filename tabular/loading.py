"""Recognises a table's format from its content, and reads it."""

import codecs
import json
import re
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from errors import UserError
from tabular.class_labels import name_classes
from tabular.decoding import CODE_PAGES, decode, decode_exactly, with_plain_line_ends
from tabular.delimited import header_in, keep_exact_cells, read_delimited
from tabular.files import gather, open_bytes
from tabular.grid import from_rows
from tabular.header import likely_header
from tabular.hub_layout import add_splits
from tabular.json_rows import JSON_START, LISTS_START, json_grid, read_json_rows
from tabular.kinds import first_objects, is_parquet, refuse_other_kinds
from tabular.parquet import parquet_header, read_parquet
from tabular.per_file import read_one
from tabular.reading import UNSAID, Reading
from tabular.spans.brat import is_brat, read_brat
from tabular.spans.columns import has_offsets, remove_guards, remove_nul
from tabular.spans.conll import is_conll, read_conll, read_tag_lists
from tabular.spans.item_spans import add_spans
from tabular.spans.shapes import OPENING
from tabular.table import Table, collected, column_name, joined
from tabular.workbook import likely_sheets, load_sheets, read_sheets

# A table is held in memory whole.
MAX_BYTES = 200 * 10**6
# A comment, or the fence of a block of code.
BEFORE_JSON = re.compile(r"\s*(?://|#|```).*\n")
FENCE = "```"
WORKBOOK = b"PK\x03\x04"
ENDINGS = re.compile(
    r"(?i)(\.(csv|tsv|txt|jsonl?|ndjson|xlsx|ods|parquet|conll\w*|bio|bioes|iob\d?|gz|bz2|xz|zst))+$"
)
ACCENTED_WORD = re.compile(r"[a-zA-Z]{0,15}[^\0-\x7f]\w{0,15}")


def read_tables(
    paths: Iterable[str | Path],
    expected: Collection[str] = (),
    splits: bool = False,
    reading: Reading = UNSAID,
) -> Table:
    """Read CSV, TSV, xlsx, Parquet, JSON, CoNLL or brat. Several files, a folder or a zip archive make one table.

    `expected` names columns that the caller hopes for. They help to find the header, separator and sheet.
    With `splits`, files such as `train.csv` and `test.csv` get a `split` column from their names.
    `reading` has what the user said of the files, and the table's own `reading` has all that was used.
    """
    parts = read_parts(paths, expected, reading)
    if splits:
        add_splits(parts, [part.path for part in parts])
    for part in parts:
        remove_guards(part)
    table = joined(parts)
    read_tag_lists(table)
    add_spans(table)
    return table


def read_table(path: str | Path, expected: Collection[str] = (), reading: Reading = UNSAID) -> Table:
    return read_tables([path], expected, reading=reading)


def read_parts(
    paths: Iterable[str | Path], expected: Collection[str], reading: Reading, alike_sheets: bool = False
) -> list[Table]:
    """A table for each file, and for each sheet that is read. Each has a `name` and a `source` of its own."""
    names = {column_name(name) for name in expected}
    with gather(paths) as files:
        if is_brat(files):
            return collected(read_brat(files, partial(_standoff_text, reading.encoding)))
        by_folder = _share_a_name(files)
        parts = collected(
            part
            for path in files
            for part in _read_file(
                path, _Batch(names, reading.of_tables(), len(files) == 1, by_folder, alike_sheets)
            )
        )
    name_classes(parts)
    return parts


class _Batch(NamedTuple):
    """What holds for all the files that are read together."""

    expected: Collection[str]
    reading: Reading
    is_one_file: bool
    # Whether they go by their folders.
    by_folder: bool
    alike_sheets: bool


def _share_a_name(files: Sequence[Path]) -> bool:
    """Whether files of one name lie in several folders, as when each annotator has a folder."""
    stems = {ENDINGS.sub("", path.name) for path in files}
    return len(stems) < len(files) and len({path.parent.name for path in files}) > 1


def _read_file(path: Path, batch: _Batch) -> list[Table]:
    name = f"{path.parent.name}/{path.name}" if batch.by_folder else path.name
    expected, reading = batch.expected, batch.reading
    for record in first_objects(path):
        refuse_other_kinds(name, record, expected)
    with path.open("rb") as file:
        is_workbook = file.read(4) == WORKBOOK
    if is_workbook:
        of_sheets = Reading(sheet=reading.sheet, header=reading.header, skip_rows=reading.skip_rows)
        sheets = load_sheets(path, MAX_BYTES)
        tables = read_sheets(name, sheets, expected, of_sheets, batch.is_one_file, batch.alike_sheets)
        for table in (table for table in tables if not has_offsets(table)):
            table.rows = [[cell.replace("\r\n", "\n") for cell in row] for row in table.rows]
    elif is_parquet(path):
        tables = [read_parquet(path, MAX_BYTES)]
        tables[0].name = name
    else:
        tables = [read_one(name, reading, batch.is_one_file, partial(_read_text, path, name, expected))]
    for table in tables:
        table.path = path
        if not (table.source and batch.is_one_file):
            table.source = path.parent.name if batch.by_folder else ENDINGS.sub("", path.name)
        refuse_other_kinds(name, dict.fromkeys(table.header), expected, is_header=True)
    return tables


def table_header(path: Path, expected: Collection[str]) -> list[str]:
    """The likely column names, from the start of the file alone where that is possible. It asks nothing."""
    if is_parquet(path):
        return parquet_header(path)
    if records := first_objects(path):
        return [column_name(key) for record in records for key in record]
    with open_bytes(path) as (stream, _):
        start = stream.read(1_000_000)
    if not start.startswith(WORKBOOK):
        return header_in(start.decode(json.detect_encoding(start), "replace"), expected)
    sheets = load_sheets(path, MAX_BYTES)
    rows = sheets[likely_sheets(sheets, expected)[0]].rows if sheets else [[]]
    return list(map(column_name, rows[likely_header(rows, expected)[0]]))


def whole_text(path: Path, encoding: str = "") -> tuple[str, str]:
    """A file's text, and the encoding that it was read in."""
    return decode(path.name, _content(path), encoding)


def _standoff_text(encoding: str, path: Path) -> str:
    """The text of one of brat's files, with any byte order mark, since that is counted."""
    content = _content(path)
    mark = "\ufeff" if content.startswith(codecs.BOM_UTF8) else ""
    return mark + decode_exactly(path.name, content, encoding or "utf-8")[0]


def _content(path: Path) -> bytes:
    with open_bytes(path) as (stream, _):
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise UserError(f"{path.name} holds more than {MAX_BYTES // 10**6} MB of text: split it.")
    return content


def _read_text(path: Path, name: str, expected: Collection[str], reading: Reading) -> Table:
    exact, encoding = decode_exactly(path.name, _content(path), reading.encoding)
    # PostgreSQL cannot store NUL, so it is dropped for every database alike.
    had_nul = "\0" in exact
    text = with_plain_line_ends(exact).replace("\0", "")
    if text.startswith(FENCE):
        # The opening one passes for a title, and the closing one would pass for a row.
        text = text.rstrip().removesuffix(f"\n{FENCE}")
    if JSON_START.match(text):
        table = read_json_rows(
            name, exact.replace("\0", "\ufffd") if had_nul and OPENING.search(text) else text
        )
        had_nul |= "\\u0000" in text and remove_nul(table)
    elif (heading := BEFORE_JSON.match(text)) and JSON_START.match(text, heading.end()):
        # It would pass for a table of one column.
        raise UserError(f"{name}, line 1: this is not valid JSON; remove what stands before the first row.")
    elif LISTS_START.match(text) and (rows := json_grid(name, text.replace("\\u0000", ""))):
        table = from_rows(name, rows, expected, Reading(header=reading.header, skip_rows=reading.skip_rows))
    elif not reading.separator and is_conll(name, text):
        table = read_conll(name, text)
    else:
        table = read_delimited(name, text, expected, replace(reading, sheet=""))
        if has_offsets(table):
            keep_exact_cells(table, exact)
    table.reading = replace(table.reading, encoding="utf-8" if encoding == "ascii" else encoding)
    if encoding in CODE_PAGES and (word := ACCENTED_WORD.search(text)):
        table.notes.append(f"{name} was read as {encoding}, giving {word[0]!r}.")
    if had_nul:
        table.notes.append(f"NUL characters were removed from {name}.")
    return table
