"""Sorts the files, folders and zip archives of an import into tables and media. An archive is not unpacked."""

import os
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.media.kinds import MAX_FILES, is_media_name
from annotation.media.sources import Source, problem_with
from errors import UserError
from tabular import files
from tabular.hub_layout import NOT_DATA

UTF8_NAMES = 0x800


@dataclass
class Bundle:
    given: list[Path]
    media: list[Source] = field(default_factory=list)
    # Empty where there is no media, as the table reader then opens what was given.
    tables: list[Source] = field(default_factory=list)
    # Whether the media's folders hold further files that might be tables.
    passes_over: bool = False

    @contextmanager
    def table_paths(self) -> Iterator[list[Path]]:
        """What to give the table reader. A table in an archive is unpacked for as long as the block lasts."""
        if not self.media:
            yield self.given
            return
        with TemporaryDirectory(prefix="turnout-") as scratch:
            yield [_on_disk(table, Path(scratch, str(n))) for n, table in enumerate(self.tables)]


def bundle_of(paths: Iterable[str | Path]) -> Bundle:
    bundle = Bundle(list(map(Path, paths)))
    apart: dict[tuple[str, ...], Source] = {}
    among_media: dict[tuple[str, ...], Source] = {}
    media: dict[tuple[str, ...], Source] = {}
    for path in bundle.given:
        found = list(islice(_sources(Path(os.path.abspath(path))), MAX_FILES + 1))  # noqa: PTH100
        own = {each.parts: each for each in found if is_media_name(each.parts[-1])}
        media |= own
        if max(len(found), len(media)) > MAX_FILES:
            raise UserError(
                f"An import takes up to {MAX_FILES:,} files, and {path.name} brings it past that."
            )
        others = (e for e in found if e.parts not in own and not NOT_DATA.fullmatch(e.parts[-1]))
        (among_media if own else apart).update({each.parts: each for each in others})
    if media:
        bundle.media = [media[parts] for parts in sorted(media)]
        # A table that was given by itself is the one meant, and what lies among the media is captions or notes.
        bundle.tables = list((apart or among_media).values())
        bundle.passes_over = bool(apart and among_media.keys() - apart.keys())
    if len(bundle.tables) > files.MAX_FILES:
        raise UserError(
            f"More than {files.MAX_FILES:,} other files lie among the media: give the table apart."
        )
    return bundle


def _sources(given: Path) -> Iterator[Source]:
    if not given.is_dir():
        yield from _in_file(given, 1)
        return
    root = given.resolve()
    for folder, folders, names in os.walk(given):
        folders[:] = [name for name in folders if not files.LITTER.fullmatch(name)]
        for path in (Path(folder, name) for name in names if not files.LITTER.fullmatch(name)):
            depth = len(path.parts) - len(given.parts)
            if is_media_name(path.name) and path.is_symlink() and not path.resolve().is_relative_to(root):
                yield Source(path.parts, depth, problem="is a link that leads out of its folder")
            elif path.is_file():
                yield from _in_file(path, depth)


def _in_file(path: Path, depth: int) -> Iterator[Source]:
    if is_media_name(path.name) or not files.is_archive(path):
        yield Source(path.parts, depth, path, problem=problem_with(path.name, path.stat().st_size))
        return
    # It stays open for its members, and closes with the last of them.
    archive = zipfile.ZipFile(path)
    members = [member for member in archive.infolist() if not member.is_dir()]
    limit = min(
        files.MAX_UNPACKED_BYTES, max(files.SMALL_ZIP_BYTES, files.MAX_ZIP_RATIO * path.stat().st_size)
    )
    if sum(member.file_size for member in members) > limit:
        raise UserError(f"{path.name} unpacks to more than {limit // 10**6:,} MB: unpack it yourself.")
    for member in members:
        inner = tuple(part for part in _name_of(member).split("/") if part not in ("", ".", ".."))
        if inner and not any(map(files.LITTER.fullmatch, inner)):
            problem = problem_with(inner[-1], member.file_size)
            yield Source((*path.parent.parts, path.stem, *inner), len(inner), member, archive, problem)


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and some Windows programs write backslashes."""
    name = member.filename
    if not member.flag_bits & UTF8_NAMES:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _on_disk(table: Source, scratch: Path) -> Path:
    """The table's path. One from an archive keeps its folder's name, which may be that of its split."""
    if isinstance(table.place, Path):
        return table.place
    path = scratch.joinpath(*table.parts[-2:])
    try:
        path.parent.mkdir(parents=True)
        with table.open() as packed, path.open("wb") as copy:
            shutil.copyfileobj(packed, copy)
    except (*files.DAMAGE, OSError, RuntimeError):
        raise UserError(
            f"{table.name} cannot be unpacked: its archive is damaged, or needs a password."
        ) from None
    return path
