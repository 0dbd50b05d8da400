"""Writes tables that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from errors import UserError

# What a spreadsheet would run as a formula. A signed number is only a number.
FORMULA = r"'*(?:[=@\t\r]|[+-](?!\d+(?:\.\d+)?$))"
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


def as_csv(sheet: Sheet, card: str = "") -> bytes:
    """UTF-8. A cell that would run as a formula gets an apostrophe in front."""
    is_formula = re.compile(FORMULA).match
    rows = [sheet.header, *sheet.rows]
    try:
        cells = set().union(*rows)
    except TypeError:
        # Searching every table for lists first would take as long as writing it.
        rows = _without_lists(rows)
        cells = set().union(*rows)
    risky = {cell: f"'{cell}" for cell in cells if isinstance(cell, str) and is_formula(cell)}
    text = io.StringIO()
    csv.writer(text).writerows(([risky.get(cell, cell) for cell in row] for row in rows) if risky else rows)
    return text.getvalue().encode()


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


def _without_lists(rows: list[Sequence[Any]]) -> list[Sequence[Any]]:
    encode = msgspec.json.encode
    return [
        [encode(cell).decode() if isinstance(cell, list | dict) else cell for cell in row] for row in rows
    ]


FORMATS: dict[str, Callable[[Sheet, str], bytes]] = {"csv": as_csv, "xlsx": as_xlsx, "jsonl": as_json_lines}


def write_table(sheet: Sheet, path: Path, card: str = "") -> None:
    """Outside a workbook, the card goes into a file beside the table."""
    suffix = path.suffix.lower()[1:]
    if suffix not in FORMATS:
        raise UserError(f"Cannot write {path.name}: give a name that ends in .{', .'.join(FORMATS)}.")
    path.write_bytes(FORMATS[suffix](sheet, card))
    if card and suffix != "xlsx":
        path.with_suffix(".card.md").write_text(card, encoding="utf-8")
