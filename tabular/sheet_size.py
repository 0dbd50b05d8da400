"""Measures the sheets of an xlsx file before they are loaded.

The library sets memory aside for every cell up to the farthest, so one stray cell can take it all.
"""

import re
import zipfile

from tabular.limits import check_size, within_limits

SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
DECLARED = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
# A cell that has only a style closes its own tag.
FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*? r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>(?!</)')


def check_sheets(name: str, archive: zipfile.ZipFile) -> None:
    """Refuse a workbook with a sheet that is too large."""
    for member in filter(SHEET.fullmatch, archive.namelist()):
        with archive.open(member) as sheet:
            xml = sheet.read(4096)
            declared = DECLARED.search(xml)
            if declared and within_limits(int(declared[2]) - 1, column_number(declared[1])):
                continue
            # The declared size also covers cells that have only a style.
            rows = columns = 0
            while xml:
                if cells := FILLED_CELL.findall(xml):
                    letters, numbers = zip(*cells, strict=True)
                    rows = max(rows, *map(int, set(numbers)))
                    columns = max(columns, *map(column_number, set(letters)))
                    check_size(name, rows - 1, columns)
                more = sheet.read(1_000_000)
                xml = xml[-500:] + more if more else b""


def column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number
