"""Finds the rows that hold a table's headings, or asks."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest

from tabular.cells import SAMPLE, SENTENCE_WORDS, are_sentences, likeness, values_in, width
from tabular.labels import as_number
from tabular.reading import NONE, Unclear
from tabular.table import column_name

Rows = Sequence[list[str]]

# How many rows are searched for the header.
TOP_ROWS = 50
TITLE_ROWS = 3
# As in "Exported 2024-03-01" or "Project:". A heading seldom has both a year and several words.
TITLE = re.compile(r"(?s)(?=.*\s).*\b(19|20)\d\d\b.*|.*:")
# A survey tool's further rows of headings are left to the reader of its exports.
SURVEY_ID = "responseid"


def likely_header(rows: Rows, expected: Collection[str]) -> tuple[int, int]:
    """The index of the row that looks most like the header, and how many expected names it has.

    With none of them in sight, it is the first row as wide as most rows are: a title is often narrower.
    """
    top = rows[:TOP_ROWS]
    widths = [width(row) for row in top]
    usual = max(Counter(filter(None, widths)).items(), key=lambda seen: seen[::-1], default=(0, 0))[0]
    first = next((index for index, size in enumerate(widths) if size >= usual), 0)
    hits = [len({column_name(cell) for cell in row if len(cell) < 200} & set(expected)) for row in top]
    if not any(hits):
        return first, 0
    best = hits.index(max(hits))
    if best > first and _is_data(top, first, best, hits[best]):
        return first, hits[first]
    return best, hits[best]


def _is_data(top: Rows, first: int, later: int, hits: int) -> bool:
    """Whether a row only happens to say "text" or "label", under a first row that is as wide."""
    size = width(top[first])
    if likeness(top[later], top[later + 1 :]).like or not _are_names(top[later], in_full=False):
        return width(top[later]) <= size
    if width(top[later]) > size or not _are_names(top[first]) or not width(top[later - 1]):
        return False
    if size == 1:
        # In a single column a title is as wide as the header, but is short of rows and is no single word.
        return later - first > TITLE_ROWS or len(top[first][0].split()) == 1
    return hits < size and not (later == first + 1 and likeness(top[later], top[later + 1 :]).unlike)


def _are_names(row: list[str], in_full: bool = True) -> bool:
    """Headings are short and are no numbers. `in_full`, they also differ, and only an index column has none."""
    cells = [cell.strip() for cell in row[: width(row)]]
    if not all(len(cell) < 100 and any(map(str.isalpha, cell)) for cell in cells if cell):
        return False
    return bool(cells) and (not in_full or (len(set(cells)) == len(cells) and all(cells[1:])))


def find_header(name: str, rows: Rows, expected: Collection[str]) -> tuple[range, int]:
    """The indexes of the rows of headings, of which there may be none, and the index at which the data starts."""
    rows = rows[: TOP_ROWS + SAMPLE]
    if SURVEY_ID in expected and _is_survey(rows):
        return range(1), 1
    start, hits = likely_header(rows, expected)
    if not hits and _is_without_header(name, rows, start):
        # A row whose last cells are empty is narrow, but is no title.
        while start and (above := likeness(rows[start - 1], rows[start:])).like and not above.unlike:
            start -= 1
        # A header is narrow too where its last column has no name.
        is_header = start and likeness(rows[start - 1], rows[start:]).unlike > 1
        return range(start - 1, start) if is_header else range(0), start
    while (second := _next_headings(rows, start)) is not None:
        upper, lower = rows[start], rows[second]
        if _is_group(upper, lower) and second == start + 1:
            return range(start, second + 1), second + 1
        is_title = _has_gaps(upper, width(lower)) or second > start + 1 or _has_title(upper)
        if is_title and not hits and _are_names(lower):
            start = second
        elif _is_doubtful(upper, likeness(lower, rows[second + 1 :]).unlike, hits):
            raise _two_headers(name, start + 1, second + 1)
        else:
            break
    first = start - 1 if start and _is_group(rows[start - 1], rows[start]) else start
    return range(first, start + 1), start + 1


def _is_survey(rows: Rows) -> bool:
    named = rows[1] if len(rows) > 1 and rows[0][:1] == ["V1"] else rows[0]
    has_import_ids = len(rows) > 2 and '"ImportId"' in "".join(rows[2][:1])
    return has_import_ids or SURVEY_ID in map(column_name, named)


def _is_without_header(name: str, rows: Rows, start: int) -> bool:
    """Whether the row that looks most like the header is data. A row that could be either is a question."""
    cells, below = [cell.strip() for cell in rows[start][: width(rows[start])]], rows[start + 1 :]
    found = likeness(cells, below)
    sentences = [
        len(cell.split()) >= SENTENCE_WORDS and are_sentences(values_in(below, place))
        for place, cell in enumerate(cells[:SAMPLE])
    ]
    if found.unlike or not (found.like or any(sentences)) or _next_headings(rows, start) is not None:
        return False
    known = found.like + sum(sentences)
    numbers = [as_number(cell) for cell in (cells if as_number(cells[0]) else cells[1:])]
    # pandas and R number the columns that have no names.
    if len(numbers) > 1 and any(numbers == [str(n + k) for k in range(len(numbers))] for n in (0, 1)):
        if known < len(cells):
            return False
    elif found.like and (2 * known > len(cells) or all(map(as_number, filter(None, cells)))):
        return True
    raise Unclear(
        f"Row {start + 1} of {name} looks like the rows below it",
        "header",
        {NONE: "if it is data", str(start + 1): "if it holds the headings"},
    )


def _next_headings(rows: Rows, start: int) -> int | None:
    """The index of the row below the header, if that too stands out from the rest."""
    second = next((index for index in range(start + 1, len(rows)) if width(rows[index])), None)
    if second is None or rows[second] == rows[start] or any(map(as_number, rows[second][:SAMPLE])):
        return None
    found = likeness(rows[second], rows[second + 1 :])
    return second if found.unlike and not found.like else None


def _has_gaps(row: list[str], size: int) -> bool:
    return width(row) < size or not all(cell.strip() for cell in row[1:size])


def _has_title(row: list[str]) -> bool:
    return any(TITLE.fullmatch(cell.strip()[:200]) for cell in row)


def _is_group(upper: list[str], lower: list[str]) -> bool:
    """Whether the upper row names groups of columns, and the lower is no whole header without it."""
    size = max(width(upper), width(lower))
    if sum(bool(cell.strip()) for cell in upper) < 2 or not _has_gaps(upper, size) or _has_title(upper):
        return False
    names = [cell.strip() for cell in lower[: width(lower)]]
    return len(names) == size and not (all(names) and len(set(names)) == size) and _are_names(lower, False)


def _is_doubtful(upper: list[str], unlike: int, hits: int) -> bool:
    """One odd cell under a plain header is only a short text or a rare label."""
    return unlike > 1 or (not hits and any(len(cell.split()) > 1 for cell in upper))


def _two_headers(name: str, upper: int, lower: int) -> Unclear:
    return Unclear(
        f"Rows {upper} and {lower} of {name} both look like headings",
        "header",
        {
            str(lower): f"if row {upper} is a title",
            f"{upper}-{lower}": "if both are headings",
            str(upper): f"if row {lower} is data",
        },
    )


def joined_headings(rows: Rows) -> list[str]:
    """One heading for each column. Where the first row names them all, the others only describe them."""
    headings = list(rows[0])
    for lower in rows[1:]:
        size = max(width(headings), width(lower))
        if not _has_gaps(headings, size) and len(set(headings[:size])) == size:
            break
        counts, group, joined = Counter(cell.strip() for cell in lower), "", []
        for above, below in zip_longest(headings, lower, fillvalue=""):
            group, below = above.strip() or group, below.strip()
            joined.append(f"{group} {below}".strip() if below and counts[below] > 1 else below or above)
        headings = joined
    return headings[: width(headings)]
