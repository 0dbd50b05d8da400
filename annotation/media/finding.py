"""Finds the columns whose cells name files, and the file that each cell names.

A cell is only ever looked up among the files that were given, so it can lead to no other, and to no URL.
"""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from annotation.media.bundle import Bundle
from annotation.media.kinds import IMAGE, is_media_name, kind_of
from annotation.media.sources import Source
from errors import UserError
from tabular import Table
from tabular.hub_layout import splits_of

ROWS_LOOKED_AT = 200
URL = re.compile(r"\s*(?!file:)[a-z]{2,10}://", re.IGNORECASE)
Parts = tuple[str, ...]


@dataclass
class Found:
    notes: list[str]
    # By column, IMAGE or AUDIO.
    kinds: dict[str, str] = field(default_factory=dict)
    # For each row and by column, its file. One that cannot be used says why.
    rows: list[dict[str, Source]] = field(default_factory=list)
    by_item: dict[str, dict[str, Source]] = field(default_factory=dict)

    def give(self, key: str, row: int) -> bool:
        """Give an item the files of a row. False if it already has others."""
        return not self.kinds or self.by_item.setdefault(key, self.rows[row]) == self.rows[row]


class Index:
    """Files by how their paths end, in any letter case."""

    def __init__(self, files: Sequence[Source]) -> None:
        self.by_ending: dict[Parts, list[Source]] = defaultdict(list)
        for file in files:
            parts = _folded(file.parts)
            for start in range(len(parts)):
                self.by_ending[parts[start:]].append(file)

    def fitting(self, parts: Parts, beside: Parts = ()) -> list[Source]:
        """The files that a path may mean. `beside` is the folder of the table that has it."""
        fits = self.by_ending.get(_folded(parts), [])
        for is_meant in (
            lambda file: _folded(file.parts) == _folded(beside + parts),
            lambda file: file.parts[-len(parts) :] == parts,
            lambda file: file.depth == len(parts),
        ):
            if len(fits) > 1:
                fits = list(filter(is_meant, fits)) or fits
        return fits


def names_files(cells: Sequence[str]) -> bool:
    """Whether most of the cells that are filled end as the name of an image, a sound or a video does."""
    filled = [cell for cell in cells if cell.strip()]
    return 2 * sum(map(is_media_name, filled)) > len(filled)


def find_files(table: Table, names: Sequence[str], bundle: Bundle | None, label: str, id_: str) -> Found:
    """`names` are those of the table's columns. The label is never a file, and the id only if no other is."""
    rows = table.rows if bundle and bundle.media else table.rows[:ROWS_LOOKED_AT]
    cells = {name: [row[at] for row in rows] for at, name in enumerate(names) if name and name != label}
    cells = {name: column for name, column in cells.items() if names_files(column)}
    if not (bundle and bundle.media):
        return Found(notes=[_stays_text(name, column) for name, column in cells.items()])
    index = Index(bundle.media)
    paths = {name: [_parts(cell) for cell in column] for name, column in cells.items()}
    moved = _moved_by([path for column in paths.values() for path in column if path], index)
    columns = [name for name in cells if any(path and index.fitting(path[moved:]) for path in paths[name])]
    columns = [name for name in columns if name != id_] or columns
    if not columns:
        _require_only_decoration(table, cells, bundle)
    folders = {name: each.parts[:-1] for each in bundle.tables for name in _table_names(each)}
    has_own_folders = len(bundle.tables) > 1 and len({each.parts[-1] for each in bundle.tables}) == 1
    found: list[dict[str, Source]] = [{} for _ in rows]
    for name in columns:
        for at, (cell, path) in enumerate(zip(cells[name], paths[name], strict=True)):
            if cell.strip():
                beside = folders.get(table.row_files[at] if table.row_files else table.name, ())
                fits = index.fitting(path[moved:], beside) if path else []
                if has_own_folders:
                    # train/1.png must not stand in for a test/1.png that is missing.
                    own = [file for file in fits if file.parts[: len(beside)] == beside]
                    fits = own or [f for f in fits if not _lies_in_any(f, list(folders.values()))]
                found[at][name] = _the_one(fits, cell.strip(), table.place(at))
    kinds = {name: _kind_of_column(name, cells[name]) for name in columns}
    notes = [_stays_text(name, cells[name]) for name in cells if name not in (*columns, id_)]
    return Found(notes, kinds, found)


def _parts(cell: str) -> Parts:
    """The folders and the name in a cell. Nothing for a URL."""
    path = posixpath.normpath(cell.strip().replace("\\", "/").removeprefix("file:"))
    return () if URL.match(cell) else tuple(part for part in path.split("/") if part not in ("", "."))


def _folded(parts: Parts) -> Parts:
    return tuple(unicodedata.normalize("NFC", part).casefold() for part in parts)


def _moved_by(paths: list[Parts], index: Index) -> int:
    """How many leading folders to drop from every path, as when the table was written on another machine.

    Only folders that all the paths share may go. Else b/1.png, if it were missing, would pass for a/1.png.
    """
    folders = [path[:-1] for path in paths if is_media_name(path[-1])]
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    return next(
        (n for n in range(shared + 1) if any(path[n:] and index.fitting(path[n:]) for path in paths)), 0
    )


def _table_names(table: Source) -> tuple[str, str]:
    """What the table reader may call it."""
    return table.parts[-1], "/".join(table.parts[-2:])


def _lies_in_any(file: Source, folders: list[Parts]) -> bool:
    return any(file.parts[: len(folder)] == folder for folder in folders)


def _the_one(fits: list[Source], cell: str, place: str) -> Source:
    if len(fits) > 1:
        raise UserError(
            f"{place}: {cell[:100]} could be {fits[0].name} or {fits[1].name}. Which is meant? "
            "Write its folder into the cell, or give only one of the two."
        )
    problem = "is a web address, and those are not fetched" if URL.match(cell) else "is not among the files"
    return fits[0] if fits else Source((cell,), problem=problem)


def _kind_of_column(name: str, cells: list[str]) -> str:
    if len(kinds := set(map(kind_of, cells)) - {""}) > 1:
        raise UserError(f"The column {name} names both images and audio: give each kind a column of its own.")
    return kinds.pop() if kinds else IMAGE


def _require_only_decoration(table: Table, cells: dict[str, list[str]], bundle: Bundle) -> None:
    """Refuse media that no cell names, unless it is a Hugging Face folder's pictures for its README."""
    local = [cell for column in cells.values() for cell in column if cell.strip() and not URL.match(cell)]
    with bundle.table_paths() as paths:
        if any(splits_of(paths)) and not (local or bundle.passes_over):
            return
    has = f"it has {local[0][:100]}" if local else "a cell must hold a file's name, with its ending"
    raise UserError(
        f"No column of {table.name} names the files that came with it, such as {bundle.media[0].name}: {has}."
    )


def _stays_text(name: str, cells: list[str]) -> str:
    if any(map(URL.match, cells)):
        return f"The column {name} holds web addresses, which are not fetched, so it stays text."
    return (
        f"The column {name} names files that did not come with the table, so it stays text. "
        "To show them, import it together with their folder or zip."
    )
