"""Makes cells of the answers that annotation tools save, and tells what kind of question they answer."""

import json
import re
from collections.abc import Sequence
from typing import Any

from tabular.json_rows import as_typed
from tabular.labels import as_number
from tabular.table import Table

# One label, or the options that were ticked. Ticking none is an answer only where several may be ticked.
Answer = str | list[str]
# An answer whatever the question, such as that a text has no spans.
NOTHING_CHOSEN = "(none)"
REGIONS = "Spans and regions were read as the labels that they carry, without their positions."
MARKS_A_REGION = {"start", "startOffset", "start_offset", "points", "x", "left", "vertices", "ranges"}
LABEL_KEYS = ("label", "choices", "rating", "number", "taxonomy", "selected", "datetime", "ranker", "text")
REMARK = re.compile(r"comment|feedback|reason(?!abl)|explanation|submit|(^|_)notes?$|_flag$", re.IGNORECASE)
RATING = re.compile(r"rating|likert|slider|scale", re.IGNORECASE)
# A scale from 0 to 10.
MOST_POINTS = 11


def answer_of(value: Any, table: Table) -> Answer:
    """The labels in an answer that was saved as JSON."""
    if isinstance(value, list):
        return [label for part in value for label in labels_in(answer_of(part, table))]
    if not isinstance(value, dict):
        return as_typed(value)
    if MARKS_A_REGION & set(value):
        note_regions(table)
    keys = [key for key in value if key.endswith("labels")] + [key for key in LABEL_KEYS if key in value]
    if not keys:
        _note_once(table, "Answers that have no label in them were left out.")
        return ""
    if keys[0] == "taxonomy" and isinstance(paths := value["taxonomy"], list):
        return [" > ".join(labels_in(answer_of(path, table))) for path in paths]
    # A ranking is one label, since its order matters.
    return as_typed(value["ranker"]) if keys[0] == "ranker" else answer_of(value[keys[0]], table)


def note_regions(table: Table) -> None:
    _note_once(table, REGIONS)


def _note_once(table: Table, note: str) -> None:
    if note not in table.notes:
        table.notes.append(note)


def as_cells(question: str, answers: Sequence[Answer], stated: str = "") -> tuple[list[str], str]:
    """A question's cells and its kind. `stated` is the kind that the export gives it, if any."""
    if stated == "text":
        return ["\n".join(labels_in(answer)) for answer in answers], stated
    ticks = [sorted({label.strip() for label in labels_in(answer)}) for answer in answers]
    if stated == "multi" or any(len(labels) > 1 for labels in ticks):
        lists = (
            json.dumps([x for x in labels if x != NOTHING_CHOSEN], ensure_ascii=False) for labels in ticks
        )
        return ["" if answer == "" else cell for answer, cell in zip(answers, lists, strict=True)], "multi"
    cells = ["".join(labels) for labels in ticks]
    if stated in ("scale", "number") and not all(as_number(cell) for cell in set(cells) if cell):
        return cells, "choice"
    return cells, stated or _kind_of(question, cells)


def is_prose(cells: Sequence[str]) -> bool:
    """Whether the cells look written and not chosen: hardly any repeats, and most have several words."""
    filled = [cell for cell in cells if cell]
    distinct = set(filled)
    wordy = sum(len(cell.split(maxsplit=3)) > 3 for cell in distinct)
    return len(distinct) > 0.8 * len(filled) and wordy > len(distinct) / 2


def _kind_of(question: str, cells: list[str]) -> str:
    """Whole numbers stay a choice unless the name says more, since they may be codes for options."""
    if REMARK.search(question) or is_prose(cells):
        return "text"
    numbers = {as_number(cell) or "" for cell in set(cells) if cell}
    if not numbers or "" in numbers:
        return "choice"
    if any("." in number for number in numbers):
        return "number"
    if RATING.search(question):
        return "scale" if len(numbers) <= MOST_POINTS else "number"
    return "choice"


def labels_in(answer: Answer) -> list[str]:
    """The labels of an answer, however many it has."""
    return [label for label in ([answer] if isinstance(answer, str) else answer) if label.strip()]
