"""What Turnout's own export says of spans that its workers were given."""

from typing import Any

from annotation.imports.exported_design import COLUMN, design_in
from annotation.questions.showing import Showing
from annotation.questions.span_scheme import SpanScheme
from errors import UserError
from reports.figures.span_votes import fixed_spans
from tabular.table import column_name
from tabular.votes import VoteFile


def unlabelled_in(file: VoteFile) -> set[tuple[Any, int, int]] | None:
    """The item, start and end of each fixed span that came without a label. None if the spans were not fixed."""
    try:
        design = design_in(() if (cells := file.column(COLUMN)) is None else cells.unique())
    except ValueError as cause:
        raise UserError(f"The column {COLUMN} of {file.name} cannot be read, as {cause}.") from None
    questions = {column_name(each.key): each for each in design.task.questions} if design else {}
    scheme = questions.get(column_name(file.reading.label))
    if not (design and isinstance(scheme, SpanScheme) and scheme.fixed):
        return None
    brought = file.column(design.headings.get(scheme.prefill, scheme.prefill))
    if brought is None or "text" not in file.votes:
        return set()
    items = {
        item: Showing({scheme.field: text, scheme.prefill: cell}, design.task.said)
        for item, text, cell in zip(file.votes["item"], file.votes["text"], brought, strict=True)
    }
    return {(item, span.start, span.end) for item, span in fixed_spans(scheme, items) if not span.label}
