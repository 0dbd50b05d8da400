"""Makes cells of the answers that annotation tools save, and tells what kind of question they answer."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from errors import UserError
from tabular.json_rows import DECODER, as_typed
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
        return [label for part in value for label in _ticks(answer_of(part, table))]
    if not isinstance(value, dict):
        return as_typed(value)
    if MARKS_A_REGION & set(value):
        note_regions(table)
    keys = [key for key in value if key.endswith("labels")] + [key for key in LABEL_KEYS if key in value]
    if not keys:
        if MARKS_A_REGION & set(value):
            return []
        raise UserError(f"{table.name} has an answer with no label in it, only {', '.join(value)[:100]}.")
    if keys[0] == "taxonomy" and isinstance(paths := value["taxonomy"], list):
        return [" > ".join(_ticks(answer_of(path, table))) for path in paths]
    return answer_of(value[keys[0]], table)


def note_regions(table: Table) -> None:
    if REGIONS not in table.notes:
        table.notes.append(REGIONS)


def parsed(cell: str) -> Any:
    """The list or object that a cell holds, as JSON or as Python prints it. Any other cell stays as it is."""
    if not cell.startswith(("[", "{")):
        return cell
    with suppress(ValueError, RecursionError):
        return DECODER.decode(cell)
    mistakes = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
    with suppress(*mistakes), warnings.catch_warnings(action="ignore"):
        return json.loads(json.dumps(ast.literal_eval(cell)))
    return cell


def objects(value: Any) -> list[dict[str, Any]]:
    """The objects in a list."""
    return [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []


def as_cells(question: str, answers: Sequence[Answer], stated: str = "") -> tuple[list[str], str]:
    """A question's cells and its kind. `stated` is the kind that the export gives it, if any."""
    if stated == "text":
        return ["\n".join(_ticks(answer)) for answer in answers], stated
    ticks = [sorted({label.strip() for label in _ticks(answer)}) for answer in answers]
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


def _ticks(answer: Answer) -> list[str]:
    return [label for label in ([answer] if isinstance(answer, str) else answer) if label.strip()]
