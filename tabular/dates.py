"""Columns of dates and times, however they are spelled."""

import re
from datetime import UTC, datetime, tzinfo

from dateutil import parser, tz

from tabular.table import Table

SECONDS = re.compile(r"[0-9]+(\.[0-9]+)?")
# 26/04/2021, 4/26/21 or 26-04-2021. In 21-04-26 the year could come first.
DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)(?:[/.] ?(\d\d?)[/.] ?\d\d(?:\d\d)?|-(\d\d?)-\d{4})(?!\d)")
CLEAR_ORDER = re.compile(r"^\d{4}[/.-]|[A-Za-z]{3}.*\d{4}|\d[ -][A-Za-z]{3,}[ -]\d")
# Read as seconds, a spreadsheet's count of days, or 20210426, would fall in 1970. Milliseconds lie beyond.
NOT_SECONDS = ((38_000, 60_000), (19_700_101, 21_000_101), (10**11, float("inf")))


def times(table: Table, column: str | None) -> list[float | None]:
    """Seconds since 1970, or None for an empty cell. A time is UTC unless it has an offset.

    01/02/2021 is read only where another date in the column, such as 26/04/2021, shows the order.
    """
    cells = [cell.strip() for cell in table.column(column)]
    pairs = [pair for cell in cells if (pair := day_and_month(cell))]
    day_first, month_first = (any(pair[side] > 12 for pair in pairs) for side in (0, 1))
    found: list[float | None] = []
    for index, cell in enumerate(cells):
        pair = day_and_month(cell)
        if pair and day_first == month_first and pair[0] != pair[1] and max(pair) <= 12:
            raise table.mistake(
                index,
                f"{column} is {cell[:40]!r}, where the day or the month could come first; "
                "write it like 2021-04-26 14:30",
            )
        try:
            found.append(seconds(cell, day_first and bool(pair)) if cell else None)
        except (ValueError, ArithmeticError):
            raise table.mistake(
                index, f"{column} is {cell[:40]!r}, and must be seconds since 1970 or like 2021-04-26 14:30"
            ) from None
    return found


def day_and_month(cell: str) -> tuple[int, int] | None:
    """The two numbers, in the order written, of a date that ends in its year."""
    date = DAY_AND_MONTH.search(cell)
    return (int(date[1]), int(date[2] or date[3])) if date else None


def seconds(cell: str, day_first: bool) -> float:
    if SECONDS.fullmatch(cell):
        if any(low <= float(cell) <= high for low, high in NOT_SECONDS):
            raise ValueError(cell)
        return float(cell)
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        # In GMT+2 the parser would turn the sign round, as POSIX does.
        spelled = re.sub(r"(GMT|UTC)(?=[+-])", "", cell[:100])
        # The parser fills in what a date lacks, which shows when it is given two sets of defaults.
        moment, other = (
            parser.parse(spelled, default=default, dayfirst=day_first, tzinfos=known_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
        if moment != other or not (day_and_month(cell) or CLEAR_ORDER.search(cell)):
            raise
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def known_zone(name: str | None, offset: int | None) -> tzinfo:
    """A name such as CST belongs to several zones."""
    if name and offset != 0:
        raise ValueError(name)
    return tz.tzoffset(None, offset or 0)
