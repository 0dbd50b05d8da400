"""Spreadsheet files: xlsx and ods."""

import zipfile
from collections.abc import Collection
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from errors import UserError
from tabular.table import Table, find_header, from_rows, width


def read_workbook(path: Path, expected: Collection[str], max_bytes: int) -> Table:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise UserError(f"{path.name} unpacks to more than {max_bytes // 10**6} MB: split it.")
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = {
            sheet.name: [
                [as_typed(cell) for cell in row]
                for row in book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
            ]
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except (zipfile.BadZipFile, CalamineError):
        raise UserError(
            f"{path.name} is a damaged workbook, or another kind of document: save it as xlsx or CSV."
        ) from None
    hits = {title: find_header(rows, expected)[1] for title, rows in sheets.items() if any(map(width, rows))}
    best = [title for title in hits if hits[title] == max(hits.values())]
    if len(best) > 1:
        raise UserError(f"{path.name} has tables on the sheets {' and '.join(best)}: save one by itself.")
    table = from_rows(path.name, sheets[best[0]] if best else [], expected)
    if len(hits) > 1:
        table.notes.append(f"Of the sheets in {path.name}, only {best[0]} was read.")
    return table


def as_typed(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        # A spreadsheet keeps 15 digits. Longer numbers come out as 1.2e+18, so the loss can be seen.
        return f"{cell:.15g}"
    return str(cell).replace("\r\n", "\n")
