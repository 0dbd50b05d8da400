"""Reads the table that came with media. Media that came without one is listed as a table."""

from collections.abc import Collection

from annotation.datasets.table_reader import TableReader
from annotation.media.bundle import Bundle
from annotation.media.kinds import IMAGE, kind_of
from annotation.media.sources import Source
from tabular import Table
from tabular.hub_layout import SPLITS


def read_bundle(bundle: Bundle, reader: TableReader, expected: Collection[str]) -> Table:
    if bundle.media and not bundle.tables:
        return _table_of(bundle.media)
    with bundle.table_paths() as paths:
        return reader.read(paths, expected, splits=True)


def _table_of(files: list[Source]) -> Table:
    """A row for each file. It has a `folder` where those differ, and a `split` where each lies under one."""
    kinds = [kind_of(file.parts[-1]) or IMAGE for file in files]
    columns = {
        kind: [file.name if own == kind else "" for file, own in zip(files, kinds, strict=True)]
        for kind in dict.fromkeys(kinds)
    }
    folders = [file.parts[-2] for file in files]
    splits = [next((part for part in file.name.split("/") if part.lower() in SPLITS), "") for file in files]
    if len(set(folders)) > 1 and folders != splits:
        columns["folder"] = folders
    if all(splits) and len(set(splits)) > 1:
        columns["split"] = splits
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Table("The list of files", list(columns), rows, list(range(1, len(rows) + 1)))
