"""Spreadsheet files: xlsx and ods."""

import zipfile
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from errors import UserError
from tabular.cells import width
from tabular.files import DAMAGE
from tabular.grid import Merged, from_rows
from tabular.header import likely_header
from tabular.limits import check_size
from tabular.per_file import read_one
from tabular.reading import ALL, Reading, Unclear
from tabular.sheet_size import check_sheets
from tabular.table import Table, column_name


class Sheet(NamedTuple):
    rows: list[list[str]]
    merged: list[Merged]


def read_sheets(
    name: str,
    sheets: dict[str, Sheet],
    expected: Collection[str],
    reading: Reading,
    is_alone: bool,
    alike: bool,
) -> list[Table]:
    """A table for each of a workbook's sheets that is read. With `alike`, several that fit are read unasked."""
    if not sheets:
        raise UserError(f"{name} is empty.")
    if reading.sheet:
        titles = _named(name, sheets, reading.sheet)
    elif len(titles := likely_sheets(sheets, expected)) > 1 and not alike:
        raise Unclear(f"{name} has tables on the sheets {' and '.join(titles)}", "sheet", [*titles, ALL])
    tables, is_only = [], len(titles) == 1
    for title in titles:
        own = name if is_only else f"{name}, sheet {title}"
        read = partial(from_rows, own, sheets[title].rows, expected, merged=sheets[title].merged)
        table = read_one(own, replace(reading, sheet=",".join(titles)), is_alone and is_only, read)
        table.sheets, table.source = list(sheets), "" if is_only else title
        tables.append(table)
    if unread := [title for title in sheets if title not in titles]:
        tables[0].notes.append(f"These sheets of {name} were not read: {', '.join(unread)}.")
    return tables


def load_sheets(path: Path, max_bytes: int) -> dict[str, Sheet]:
    """By title, each sheet that is not hidden and holds something."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise UserError(f"{path.name} unpacks to more than {max_bytes // 10**6} MB: split it.")
            check_sheets(path.name, archive)
            is_xlsx = "mimetype" not in archive.namelist()
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = _visible_sheets(path.name, book, is_xlsx)
    # zipfile raises RuntimeError for a password or a packing that it does not know.
    except (*DAMAGE, RuntimeError, CalamineError):
        raise UserError(
            f"{path.name} is a damaged workbook, or another kind of document: save it as xlsx or CSV."
        ) from None
    return {title: sheet for title, sheet in sheets.items() if any(map(width, sheet.rows))}


def _visible_sheets(name: str, book: CalamineWorkbook, is_xlsx: bool) -> dict[str, Sheet]:
    """The sheets that are not hidden. Their cells count together towards the limit."""
    sheets = {}
    cells = 0
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=is_xlsx)
            last_row, last_column = sheet.end or (0, 0)
            cells += last_row * (last_column + 1)
            check_size(name, last_row, last_column + 1, cells)
            rows = [list(map(as_typed, row)) for row in sheet.to_python(skip_empty_area=False)]
            ranges = (is_xlsx and sheet.merged_cell_ranges) or []
            sheets[about.name] = Sheet(rows, [(left, top, low) for (top, left), (low, _) in ranges])
    return sheets


def likely_sheets(sheets: dict[str, Sheet], expected: Collection[str]) -> list[str]:
    """The titles of the sheet that fits best, and of those that are like it. Notes and legends are not."""
    headers, scores = {}, {}
    for title, sheet in sheets.items():
        index, hits = likely_header(sheet.rows, expected)
        headers[title] = list(filter(None, map(column_name, sheet.rows[index])))
        has_rows = any(map(width, sheet.rows[index + 1 :]))
        scores[title] = (has_rows and len(headers[title]) > 1, hits, has_rows)
    best = max(scores, key=lambda title: (scores[title][1:], scores[title]))
    return [
        title
        for title in sheets
        if scores[title] == scores[best] or (scores[title][0] and _are_alike(headers[title], headers[best]))
    ]


def _are_alike(header: list[str], best: list[str]) -> bool:
    """Whether a sheet has most of the best one's columns, or as many and the same first one."""
    return 2 * len(set(header) & set(best)) > len(best) or (
        len(header) == len(best) and header[:1] == best[:1]
    )


def _named(name: str, sheets: dict[str, Sheet], given: str) -> list[str]:
    """The titles that the user gave, in any capitals."""
    titles = {title.strip().casefold(): title for title in sheets}
    whole = given.strip().casefold()
    wanted = [whole] if whole in titles else [each.strip() for each in whole.split(",")]
    if wanted == [ALL] and ALL not in titles:
        return list(sheets)
    if unknown := [each for each in wanted if each not in titles]:
        raise Unclear(f"{name} has no sheet named {unknown[0]!r}", "sheet", [*sheets, ALL])
    return [titles[each] for each in dict.fromkeys(wanted)]


def as_typed(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        # A spreadsheet keeps 15 digits. Longer numbers come out as 1.2e+18, so the loss can be seen.
        return f"{cell:.15g}"
    return str(cell)
