"""MQM files as WMT publishes them: a row for each error, or one that says that a rater found none.

This is what a ranking of their systems and a reading of their spans have in common.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from errors import UserError
from tabular.files import open_bytes
from tabular.loading import read_parts
from tabular.reading import TEXT, Reading
from tabular.table import Table, column_name

NAME = "MQM"
# The key of the question that lists, a line each, the errors that a vote's spans cannot hold.
UNMARKED = "errors_without_span"
NEEDED = ("category", "severity")
TAGS = re.compile("</?v>")
# Each year names them its own way. Some count through all documents, and some start anew in each.
SEGMENTS = (
    *("seg_id", "segment_id", "segid", "docsegid", "doc_seg_id", "globalsegid", "global_seg_id", "doc_id"),
    "segment",
)
DOCUMENTS = ("doc", "document", "docid", "doc_name")
LANGUAGES = ("lp", "lang_pair", "language_pair")
# The columns of a file that has no header.
IN_ORDER = ("system", "doc", "doc_id", "seg_id", "rater", "source", "target", *NEEDED, "metadata")
NO_ERROR, ATTENTION_CHECK = "no_error", "hotw_test"
SEVERITIES = {"major", "minor", "neutral", "critical", "trivial", NO_ERROR, ATTENTION_CHECK}


def read_any(paths: Sequence[str | Path], expected: Collection[str], reading: Reading) -> list[Table]:
    """A table for each file or sheet of votes. An MQM file among them gets its quotes and its header right."""
    parts = _unquoted(list(map(Path, paths)), expected, reading)
    parts = parts or read_parts(paths, expected, reading, alike_sheets=True)
    for part in parts:
        _name_columns(part)
    return parts


def _unquoted(paths: Sequence[Path], expected: Collection[str], reading: Reading) -> list[Table] | None:
    """The tables, if these are MQM files whose every line is a row. Their quotes, paired or not, are text."""
    if reading.quotes or not all(path.is_file() and _has_bare_header(path) for path in paths):
        return None
    with suppress(UserError):
        parts = read_parts(paths, expected, replace(reading, quotes=TEXT))
        if all(map(_is_whole, parts)):
            return parts
    return None


def _has_bare_header(path: Path) -> bool:
    with open_bytes(path) as (stream, _):
        headings = stream.readline(10_000).decode("utf-8", "replace").split("\t")
    return {"system", *NEEDED} <= set(map(column_name, headings))


def _is_whole(table: Table) -> bool:
    """Whether no line was cut short by a line break in a quoted cell, or shifted by a tab."""
    severities = set(map(column_name, set(table.column("severity"))))
    if "" in severities and "rater" in table.header:
        rows = zip(*map(table.column, ("rater", *NEEDED)), strict=True)
        return not any(rater and not (category or severity) for rater, category, severity in rows)
    return severities <= SEVERITIES


def _name_columns(table: Table) -> None:
    """Give an MQM file that has no header the usual one."""
    is_nameless = table.header[8:9] == ["column_9"] and len(table.header) <= len(IN_ORDER)
    if is_nameless and set(map(column_name, table.column("column_9"))) <= SEVERITIES:
        table.header = table.headings = list(IN_ORDER[: len(table.header)])


def segment_columns(table: Table, system: str) -> list[str]:
    """Of the numberings that tell each system's segments apart, the one on which the systems agree best."""
    document = [name for name in LANGUAGES if name in table.header]
    document += [name for name in DOCUMENTS if name in table.header][:1]
    if not (numbers := [name for name in SEGMENTS if name in table.header]):
        return []
    columns = {name: list(map(str.strip, table.column(name))) for name in (*document, *numbers)}
    columns[system] = table.column(system) if system in table.header else table.row_files

    def count(*names: str) -> int:
        return len(set(zip(*map(columns.__getitem__, names), strict=True)))

    keys = [[name] if count(name) == count(*document, name) else [*document, name] for name in numbers]
    keys.append([*document, *numbers])
    finest = count(system, *keys[-1])
    return min((key for key in keys if count(system, *key) == finest), key=lambda key: count(*key))


def are_errors(table: Table) -> list[bool]:
    """For each row, whether it reports an error. A note counts the attention checks, which do not."""
    name = cache(column_name)
    said = [set(map(name, cells)) - {""} for cells in zip(*map(table.column, NEEDED), strict=True)]
    if checks := sum(ATTENTION_CHECK in each for each in said):
        table.notes.append(f"Attention checks (HOTW-test) were not counted as errors: {checks:,}.")
    return [bool(each) and each.isdisjoint((NO_ERROR, ATTENTION_CHECK)) for each in said]
