"""MQM files as WMT publishes them: a row for each error, or one that says that a rater found none."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec.structs import replace

from errors import UserError
from tabular.files import open_bytes
from tabular.loading import read_parts
from tabular.reading import TEXT, Reading
from tabular.systems.cells import Cells, count_groups, group_numbers, labels_of, spread
from tabular.systems.reading import SystemsReading
from tabular.systems.roles import SYSTEMS, WORKERS, names_in, unused, usual_column, usual_prompt
from tabular.table import Table, column_name
from tabular.votes.columns import must_choose
from tabular.votes.mqm import TAGS

NEEDED = ("category", "severity")
# Each year names them its own way. Some count through all documents, and some start anew in each.
SEGMENTS = (
    *("seg_id", "segment_id", "segid", "docsegid", "doc_seg_id", "globalsegid", "global_seg_id", "doc_id"),
    "segment",
)
DOCUMENTS = ("doc", "document", "docid", "doc_name")
# The columns of a file that has no header.
IN_ORDER = ("system", "doc", "doc_id", "seg_id", "rater", "source", "target", *NEEDED, "metadata")
NO_ERROR, ATTENTION_CHECK = "no_error", "hotw_test"
SEVERITIES = {"major", "minor", "neutral", "critical", "trivial", NO_ERROR, ATTENTION_CHECK}


def fits(cells: Cells, reading: SystemsReading) -> bool:
    is_other = reading.score or reading.rank or reading.systems or reading.a or reading.winner
    return set(NEEDED) <= set(cells.header) and not is_other


def read_unquoted(paths: Sequence[Path], expected: Sequence[str], reading: Reading) -> list[Table] | None:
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
    return set(NEEDED) <= set(map(column_name, headings))


def _is_whole(table: Table) -> bool:
    """Whether no line was cut short by a line break in a quoted cell, or shifted by a tab."""
    severities = set(map(column_name, set(table.column("severity"))))
    if "" in severities and "rater" in table.header:
        rows = zip(*map(table.column, ("rater", *NEEDED)), strict=True)
        return not any(rater and not (category or severity) for rater, category, severity in rows)
    return severities <= SEVERITIES


def name_columns(table: Table) -> None:
    """Give an MQM file that has no header the usual one."""
    is_nameless = table.header[8:9] == ["column_9"] and len(table.header) <= len(IN_ORDER)
    if is_nameless and set(map(column_name, table.column("column_9"))) <= SEVERITIES:
        table.header = table.headings = list(IN_ORDER[: len(table.header)])


def settled(cells: Cells, reading: SystemsReading) -> SystemsReading:
    """The reading, with the system, the rater, and the columns that tell segments apart as the prompt."""
    reading = replace(reading, system=reading.system or usual_column(cells, reading, "system", SYSTEMS))
    if not reading.system:
        raise must_choose(cells.table, "system", unused(cells, reading))
    reading = replace(reading, worker=reading.worker or usual_column(cells, reading, "worker", WORKERS))
    prompt = reading.prompt or ",".join(_segment_columns(cells, reading)) or usual_prompt(cells, reading)
    if not names_in(cells, prompt):
        raise must_choose(cells.table, "prompt", unused(cells, reading))
    return replace(reading, prompt=prompt)


def _segment_columns(cells: Cells, reading: SystemsReading) -> list[str]:
    """Of the numberings that tell each system's segments apart, the one on which the systems agree best."""
    document = [name for name in DOCUMENTS if name in cells.header][:1]
    if not (numbers := [name for name in SEGMENTS if name in cells.header]):
        return []
    columns = {name: cells.labels(name) for name in (reading.system, *document, *numbers)}

    def count(*names: str) -> int:
        return count_groups([columns[name] for name in names])

    keys = [[name] if count(name) == count(*document, name) else [*document, name] for name in numbers]
    keys.append([*document, *numbers])
    finest = count(reading.system, *keys[-1])
    return min((key for key in keys if count(reading.system, *key) == finest), key=lambda key: count(*key))


def errors_in(cells: Cells, reading: SystemsReading) -> pd.DataFrame:
    """A row for each error. One without a category and a severity says that there was none.

    The rows of one rater and segment share a `vote`, whatever the intervals take for workers and prompts.
    """
    category, severity = (cells.labels(name) for name in NEEDED)
    if (is_check := _says(ATTENTION_CHECK, category, severity)).any():
        cells.notes.append(f"Attention checks (HOTW-test) were not counted as errors: {is_check.sum():,}.")
    is_none = _says(NO_ERROR, category, severity) | is_check
    segment = cells.ids(_segment_columns(cells, reading) or names_in(cells, reading.prompt))
    if (is_nameless := segment == "").any():
        raise cells.mistake(is_nameless, "the row has no segment")
    rater = names_in(cells, reading.worker) or [name for name in cells.header if name in WORKERS[0]]
    raters = [cells.ids(rater, "worker")] if rater else []
    votes = pd.DataFrame({"system": cells.ids([reading.system]), "vote": group_numbers([segment, *raters])})
    for name, labels in zip(NEEDED, (category, severity), strict=True):
        votes[name] = labels.astype("str").mask(is_none, "")
    if "target" in cells.header and not reading.output:
        codes, targets = cells.coded("target")
        votes["length"] = np.array([len(TAGS.sub("", target).strip()) for target in targets], float)[codes]
    # A row may only carry a metric's score or a reference.
    is_empty = (category == "") & (severity == "") & (raters[0] == "" if raters else False)
    return cells.without(votes, is_empty, "Rows with no rater and no error")


def _says(word: str, *columns: pd.Series) -> np.ndarray:
    """For each row, whether any of these columns has the word."""
    found = [spread(each, [column_name(label) == word for label in labels_of(each)]) for each in columns]
    return np.logical_or.reduce(found)
