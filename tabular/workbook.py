"""Spreadsheet files: xlsx and ods."""

import zipfile
from collections.abc import Collection
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from errors import UserError
from tabular.files import DAMAGE
from tabular.limits import check_size
from tabular.sheet_size import check_sheets
from tabular.table import Table, find_header, from_rows, width


def read_workbook(path: Path, expected: Collection[str], max_bytes: int) -> Table:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise UserError(f"{path.name} unpacks to more than {max_bytes // 10**6} MB: split it.")
            check_sheets(path.name, archive)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = visible_sheets(path.name, book)
    # zipfile raises RuntimeError for a password or a packing that it does not know.
    except (*DAMAGE, RuntimeError, CalamineError):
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


def visible_sheets(name: str, book: CalamineWorkbook) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden. Their cells count together towards the limit."""
    sheets = {}
    cells = 0
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            cells += last_row * (last_column + 1)
            check_size(name, last_row, last_column + 1, cells)
            sheets[about.name] = [list(map(as_typed, row)) for row in sheet.to_python(skip_empty_area=False)]
    return sheets


def as_typed(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        # A spreadsheet keeps 15 digits. Longer numbers come out as 1.2e+18, so the loss can be seen.
        return f"{cell:.15g}"
    return str(cell).replace("\r\n", "\n")
