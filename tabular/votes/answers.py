"""Makes one label of an answer that an annotation tool has saved as JSON."""

from typing import Any

from errors import UserError
from tabular.json_rows import as_typed
from tabular.table import Table

NOTHING_CHOSEN = "(none)"
REGIONS = "Spans and regions were read as the labels that they carry, without their positions."
MARKS_A_REGION = {"start", "startOffset", "points", "x", "left", "vertices"}


def joined(labels: list[str]) -> str:
    """Several choices make one label, whatever their order."""
    return " + ".join(sorted({label.strip() for label in labels} - {""}))


def label_of(answer: Any, table: Table) -> str:
    if isinstance(answer, list):
        return joined([label_of(part, table) for part in answer])
    if not isinstance(answer, dict):
        return as_typed(answer)
    if MARKS_A_REGION & set(answer) and REGIONS not in table.notes:
        table.notes.append(REGIONS)
    keys = [key for key in answer if key.endswith("labels") or key in ("label", "choices", "rating")]
    keys = keys or [key for key in ("number", "taxonomy", "selected", "text") if key in answer]
    if not keys:
        raise UserError(f"{table.name} has an answer with no label in it, only {', '.join(answer)[:100]}.")
    return label_of(answer[keys[0]], table)
