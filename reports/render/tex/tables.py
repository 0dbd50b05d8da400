"""Lays a booktabs table out for a two-column paper: in one column if it fits, and in parts if it is too large."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from reports.render.tex.spelling import SPACE, Piece, joined, pieces_of, spelled, width_of

# In ems of \small in an 11 pt paper, a little under ACL's column of 7.7 cm and text of 16 cm.
COLUMN, PAGE, GAP = 21.6, 45.0, 0.8
# In one column of the paper, words are wrapped to no less than this.
NARROWEST_TEXT = 7.5
# The lines that a float may have with its caption, and one row before it goes on in the next.
MOST_LINES, ROW_LINES = 44, 16
FIGURE = re.compile(r"([-−–+e<>=\d\s.,%/()]|to|not run)*")
INTERVAL = re.compile(r"\((\S+?)%? to (\S+?)%?\)")
# So that a narrow paragraph is set loosely before it runs into the margin.
LOOSE = r"\emergencystretch=\linewidth"

Cell = list[Piece]


class Column(NamedTuple):
    # The header's first.
    cells: list[Cell]
    is_figures: bool

    @property
    def natural(self) -> float:
        return max(map(width_of, self.cells))

    @property
    def least(self) -> float:
        return max((piece.least for cell in self.cells for piece in cell), default=0)

    @property
    def easy(self) -> float:
        """The least width at which it reads well. A figure then stays on one line with its interval."""
        body = max(map(width_of, self.cells[1:]))
        return max(self.least, body if self.is_figures else min(body, NARROWEST_TEXT))


def floats(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]], notes: str = "") -> list[str]:
    """A table as one float, or as several if it needs them, or none if it has no rows."""
    body = list(rows)
    if not body:
        return []
    columns = [_column(name, texts) for name, texts in zip(header, zip(*body, strict=True), strict=True)]
    found: list[str] = []
    for part in _side_by_side(columns):
        is_narrow = _total(column.easy for column in part) <= COLUMN
        room = COLUMN if is_narrow else PAGE
        widths = _widths(part, room)
        head, *lines = _rows(part, widths)
        while lines:
            said = f"{caption.removesuffix('.')} (continued)." if found else f"{caption} {notes}".strip()
            count = _how_many(lines, widths, MOST_LINES - _lines(pieces_of(said), room))
            found.append(
                _float(said, part, widths, [head, *lines[:count]], "table" if is_narrow else "table*")
            )
            lines = lines[count:]
    return found


def _column(name: str, texts: Sequence[str]) -> Column:
    is_figures = all(FIGURE.fullmatch(text) and len(text) < 40 for text in texts)
    if is_figures:
        # An interval takes the short form that papers use. It is not broken, but may go under its figure.
        short = (INTERVAL.sub(r"[\1, \2]", text) for text in texts)
        texts = [re.sub(r" (?!\[)", "\N{NO-BREAK SPACE}", text) for text in short]
    return Column([pieces_of(text) for text in [name, *texts]], is_figures)


def _total(widths: Iterable[float]) -> float:
    return sum(width + GAP for width in widths) - GAP


def _side_by_side(columns: list[Column]) -> list[list[Column]]:
    """The columns in as many parts as the page needs, each with the first, which names the rows."""
    first, *others = columns
    parts = [[first]]
    for column in others:
        if parts[-1][1:] and _total([first.easy, *(each.least for each in [*parts[-1][1:], column])]) > PAGE:
            parts.append([first])
        parts[-1].append(column)
    return parts


def _widths(columns: list[Column], room: float) -> list[float]:
    """Give each column the least that it can have, and share out the rest, first to make each easy to read."""
    widths = [column.least for column in columns]
    for goals in ([column.easy for column in columns], [column.natural for column in columns]):
        # The smallest wants are met first, so that only long texts are wrapped.
        wants = sorted(
            (goal - width, place) for place, (goal, width) in enumerate(zip(goals, widths, strict=True))
        )
        for served, (want, place) in enumerate(wants):
            widths[place] += max(min(want, (room - _total(widths)) / (len(wants) - served)), 0)
    return widths


def _lines(cell: Cell, width: float) -> int:
    lines, used = 1, 0.0
    for piece in cell:
        if used and used + piece.width > width + 1e-6:
            lines, used = lines + 1, 0
        lines += max(math.ceil(piece.width / width - 1e-6) - 1, 0)
        used += piece.width + SPACE
    return lines


def _rows(columns: list[Column], widths: list[float]) -> Iterator[Sequence[Cell]]:
    """The header and the rows. A row that is too tall goes on in another, so that it can cross to the next float."""
    head, *body = zip(*(column.cells for column in columns), strict=True)
    yield head
    for row in body:
        yield from zip_longest(*map(_cut, row, widths), fillvalue=[])


def _cut(cell: Cell, width: float) -> list[Cell]:
    parts: list[Cell] = [[]]
    for piece in cell:
        if parts[-1] and _lines([*parts[-1], piece], width) > ROW_LINES:
            parts.append([])
        parts[-1].append(piece)
    return parts


def _how_many(rows: Sequence[Sequence[Cell]], widths: list[float], lines: int) -> int:
    """The rows that fit so many lines, and at least one."""
    for count, row in enumerate(rows):
        lines -= max(map(_lines, row, widths))
        if lines < 0:
            return max(count, 1)
    return len(rows)


def _float(
    caption: str, columns: list[Column], widths: list[float], rows: Sequence[Sequence[Cell]], kind: str
) -> str:
    layout, starts = "", []
    for column, width in zip(columns, widths, strict=True):
        if width < column.natural - 1e-6:
            layout += f"p{{{math.ceil(width * 10) / 10}em}}"
            starts.append(r"\raggedleft " if column.is_figures else r"\raggedright ")
        else:
            layout += "r" if column.is_figures else "l"
            starts.append("")
    # A ragged last cell takes \\ for a break in its own text.
    end = r" \tabularnewline" if starts[-1] else r" \\"
    head, *body = (
        " & ".join(start + joined(cell) for start, cell in zip(starts, row, strict=True)) + end
        for row in rows
    )
    lines = [
        rf"\begin{{{kind}}}[tp]",
        rf"\centering\small\setlength\tabcolsep{{{GAP / 2}em}}{LOOSE}",
        rf"\begin{{tabular}}{{@{{}}{layout}@{{}}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        rf"\caption[]{{{spelled(caption)}}}",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines)
