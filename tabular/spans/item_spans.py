"""Gives items from doccano or Prodigy a column `spans` in the one form, for a study to start from or grade by."""

from errors import UserError
from tabular.nested import as_list, objects, records_of
from tabular.reading import Unclear
from tabular.spans.columns import set_column, span_columns
from tabular.spans.offsets import CHARACTERS, DOCCANO
from tabular.spans.placing import Marked, place
from tabular.spans.shapes import marks_of, prodigy_marks, stored_cell
from tabular.table import Table

OF_DOCCANO = {"id", "text", "data", "label", "labels", "entities", "relations", "comments", "meta", "split"}


def add_spans(table: Table) -> None:
    """The column takes the place of the tool's own, which would give known answers away under another name."""
    text = next((name for name in ("text", "data") if name in table.header), None)
    if not text or not table.records or len(lists := span_columns(table)) > 2:
        return
    is_prodigy = "spans" in lists and bool({"input_hash", "task_hash"} & set(table.header))
    column = "spans" if is_prodigy else _doccano_column(table, lists)
    if not column:
        return
    heading, votes = table.headings[table.header.index(column)], {}
    for row, (record, words) in enumerate(zip(records_of(table), table.column(text), strict=True)):
        try:
            if not is_prodigy:
                votes[row] = Marked(
                    row, words, marks_of(as_list(record.get(heading)), record.get("relations"))
                )
            elif record.get("answer", "accept") == "accept":
                votes[row] = Marked(
                    row, words, prodigy_marks(objects(record.get(heading)), record.get("relations"))
                )
        except ValueError as wanted:
            raise table.mistake(row, f"{heading} is not {wanted}") from None
    try:
        place(table, list(votes.values()), CHARACTERS if is_prodigy else DOCCANO, "")
    except Unclear as doubt:
        raise UserError(f"{doubt.problem}: count them in characters.") from None
    cells = [stored_cell(votes[row].marks) if row in votes else "" for row in range(len(table.rows))]
    set_column(table, "spans", cells, in_place_of=column)
    set_column(table, "text", table.column(text), in_place_of=text)
    if "relations" in table.header:
        set_column(table, "relations", [""] * len(cells))
    if column != "spans":
        table.notes.append(f"The spans in {heading} were read as doccano counts them, into the column spans.")
    if not is_prodigy and (blank := cells.count("[]")):
        table.notes.append(
            f"Texts with no spans, which as known answers would say that there is nothing to mark: {blank:,}."
        )
    if len(votes) < len(cells):
        table.notes.append(
            f"The spans of tasks that were not accepted were left out: {len(cells) - len(votes):,}."
        )


def _doccano_column(table: Table, lists: list[str]) -> str:
    if len(lists) != 1 or lists[0] not in ("label", "labels", "entities") or "spans" in table.header:
        return ""
    if "Comments" in table.headings or any('"start_offset"' in cell for cell in table.column(lists[0])):
        return lists[0]
    return lists[0] if lists[0] != "entities" and set(table.header) <= OF_DOCCANO else ""
