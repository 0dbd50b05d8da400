"""Writes tables that are safe to open in a spreadsheet."""

import io
import re
from collections.abc import Callable, Sequence
from operator import itemgetter
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple

import msgspec

from errors import UserError

# What a spreadsheet would run as a formula. A signed number is only a number.
FORMULA = r"'*(?:[=@\t\r]|[+-](?!\d+(?:\.\d+)?$))"
GUARDED = re.compile(f"'(?={FORMULA})")
XLSX_ROWS, XLSX_CHARACTERS = 1_048_575, 32_767


class Sheet(NamedTuple):
    """Cells are text, numbers, booleans, None or lists. A format that has no lists writes them as JSON."""

    header: list[str]
    rows: Sequence[Sequence[Any]]

    @classmethod
    def of(cls, frame: Any) -> "Sheet":
        """From a pandas DataFrame."""
        return cls(list(frame), frame.astype(object).where(frame.notna(), None).to_numpy().tolist())

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]


def columns_of(rows: Sequence[Sequence[Any]], count: int) -> list[list[Any]]:
    """As `zip(*rows)`, whose iterator for each row keeps the garbage collector busy."""
    return [list(map(itemgetter(place), rows)) for place in range(count)]


def as_csv(sheet: Sheet, card: str = "") -> bytes:
    """UTF-8. A cell that would run as a formula gets an apostrophe in front."""
    columns = [_csv_cells(column) for column in columns_of([sheet.header, *sheet.rows], len(sheet.header))]
    # A lone empty cell is quoted, or its row would be a blank line.
    lines = [line or '""' for line in map(",".join, zip(*columns, strict=True))]
    return "\r\n".join([*lines, ""]).encode()


def _csv_cells(column: Sequence[Any]) -> list[str]:
    """A column as text. An item's cells come again with each vote, so each distinct one is written once."""
    types = set(map(type, column)) - {str, NoneType}
    # As keys, True and 1 are the same, and a list is none.
    if len(types) > 1 or types & {list, dict}:
        return list(map(_csv_cell, column))
    written = {cell: _csv_cell(cell) for cell in set(column)}
    return list(map(written.__getitem__, column))


def _csv_cell(cell: Any) -> str:
    if not isinstance(cell, str):
        if not isinstance(cell, list | dict):
            return "" if cell is None else str(cell)
        cell = msgspec.json.encode(cell).decode()
    if cell[:1] in "'=@\t\r+-" and re.match(FORMULA, cell):
        cell = f"'{cell}"
    # Some readers drop the spaces at the start of a cell that has no quotes.
    if "," in cell or '"' in cell or "\n" in cell or "\r" in cell or cell[:1] == " ":
        return '"' + cell.replace('"', '""') + '"'
    return cell


def as_json_lines(sheet: Sheet, card: str = "") -> bytes:
    return msgspec.json.Encoder().encode_lines(
        dict(zip(sheet.header, row, strict=True)) for row in sheet.rows
    )


def as_xlsx(sheet: Sheet, card: str = "") -> bytes:
    """Text is stored as text, so long ids keep their digits. The card is a second sheet."""
    import xlsxwriter

    if len(sheet.rows) > XLSX_ROWS:
        raise UserError(f"A workbook holds {XLSX_ROWS:,} rows, and this table has more: write CSV.")
    file = io.BytesIO()
    plain = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    with xlsxwriter.Workbook(file, plain) as book:
        pages: dict[str, list[Sequence[Any]]] = {
            "Data": _without_lists([sheet.header, *sheet.rows]),
            "Data card": [[line] for line in card.splitlines()],
        }
        for name, rows in filter(lambda page: page[1], pages.items()):
            page = book.add_worksheet(name)
            page.add_write_handler(str, lambda page, *cell: page.write_string(*cell))
            page.freeze_panes(1, 0)
            for number, row in enumerate(rows):
                if page.write_row(number, 0, row):
                    raise UserError(
                        f"A workbook's cell holds {XLSX_CHARACTERS:,} characters, and one has more: write CSV."
                    )
    return file.getvalue()


def as_parquet(sheet: Sheet, card: str = "") -> bytes:
    """Lists stay lists, and numbers numbers."""
    from tabular.parquet_writing import parquet_bytes

    return parquet_bytes(sheet.header, columns_of(sheet.rows, len(sheet.header)))


def _without_lists(rows: list[Sequence[Any]]) -> list[Sequence[Any]]:
    encode = msgspec.json.encode
    return [
        [encode(cell).decode() if isinstance(cell, list | dict) else cell for cell in row] for row in rows
    ]


FORMATS: dict[str, Callable[[Sheet, str], bytes]] = {
    "csv": as_csv,
    "xlsx": as_xlsx,
    "jsonl": as_json_lines,
    "parquet": as_parquet,
}


def write_table(sheet: Sheet, path: Path, card: str = "") -> None:
    """Outside a workbook, the card goes into a file beside the table."""
    suffix = path.suffix.lower()[1:]
    if suffix not in FORMATS:
        raise UserError(f"Cannot write {path.name}: give a name that ends in .{', .'.join(FORMATS)}.")
    path.write_bytes(FORMATS[suffix](sheet, card))
    if card and suffix != "xlsx":
        path.with_suffix(".card.md").write_text(card, encoding="utf-8")
