"""How large a table may be. It is held in memory whole, where a cell takes far more than in the file."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from errors import UserError

MAX_ROWS = 5_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000


def within_limits(rows: int = 0, columns: int = 0, cells: int = 0) -> bool:
    """Whether a table of this size may be read."""
    return not _excess(rows, columns, cells)


def check_size(name: str, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    """Refuse a table that is too large. It has at least `cells` cells, and at least rows × columns."""
    if excess := _excess(rows, columns, cells):
        raise UserError(f"{name} has more than {excess}.")


@contextmanager
def without_collecting() -> Iterator[None]:
    """Pause the search for cycles, which would go through all rows again and again as they are made."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _excess(rows: int, columns: int, cells: int) -> str:
    if rows > MAX_ROWS:
        return f"{MAX_ROWS:,} rows: remove any empty ones, or import it in parts"
    if columns > MAX_COLUMNS:
        return f"{MAX_COLUMNS:,} columns: leave some out, or give each vote or item a row of its own"
    if max(cells, rows * columns) > MAX_CELLS:
        return f"{MAX_CELLS:,} cells, counting empty ones: leave out some columns, or import it in parts"
    return ""
