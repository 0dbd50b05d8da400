"""The Hugging Face layout of a folder: which files are data, and which split each is named for."""

import re
from collections.abc import Sequence
from pathlib import Path

from tabular.table import Table

SPLITS = {"train", "training", "validation", "valid", "val", "dev", "test", "testing", "eval", "evaluation"}
SHARD = re.compile(r"(\w+)-\d{5}-of-\d{5}\b")
# What a dataset's repository holds beside its data. READMEs and hidden files are skipped in any folder.
NOT_DATA = re.compile(
    r"dataset_(infos?|dict)\.json|(CITATION|NOTICE|CHANGELOG)(\.\w+)?|requirements\.txt"
    r"|.*\.(py|pyc|ipynb|sh|ya?ml|toml|lock|cff|bib|pdf|html|png|jpe?g|gif|svg|webp)",
    re.IGNORECASE,
)


def splits_of(files: Sequence[Path]) -> list[str]:
    """The split that each file, or its folder, is named for, or nothing. A folder that all share says nothing."""
    by_folder = len({path.parent for path in files}) > 1
    return [
        folder if by_folder and (folder := path.parent.name.lower()) in SPLITS else _split_in_name(path)
        for path in files
    ]


def _split_in_name(path: Path) -> str:
    # A shard under `data` may give its split any name.
    if path.parent.name == "data" and (shard := SHARD.match(path.name)):
        return shard[1].lower()
    words = SPLITS.intersection(re.findall(r"[^\W\d_]+", path.name.lower()))
    return words.pop() if len(words) == 1 else ""


def data_files(files: list[Path]) -> list[Path]:
    """A folder's files, without scripts, pictures and metadata if the others are named for splits."""
    data = [path for path in files if not NOT_DATA.fullmatch(path.name)]
    return data if any(splits_of(data)) else files


def add_splits(tables: Sequence[Table], files: Sequence[Path]) -> None:
    """Give each table a `split` column from its file's name, unless it has one.

    Every file must be named for a split. A lone `test.csv` is not taken for one, but a shard is.
    """
    splits = splits_of(files)
    if len(set(splits) - {""}) < 2 and not all(SHARD.match(path.name) for path in files):
        return
    lacking = [
        (table, split) for table, split in zip(tables, splits, strict=True) if "split" not in table.header
    ]
    if not lacking or not any(splits):
        return
    if not all(splits):
        tables[0].notes.append(
            f"No splits were taken from the files' names, as {files[splits.index('')].name} names none."
        )
        return
    for table, split in lacking:
        table.header, table.headings = [*table.header, "split"], [*table.headings, "split"]
        table.rows = [[*row, split] for row in table.rows]
    named = ", ".join(sorted({split for _, split in lacking}))
    tables[0].notes.append(f"The splits were taken from the files' names: {named}.")
