"""An item and its answers, as the table of items and an item's page put them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from annotation.fields.markable import markable
from annotation.fields.rendering import as_html
from annotation.media.addresses import file_of
from annotation.models import Item, Study
from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.questions.shown import RICH_FORMATS, Shown
from annotation.questions.span_page import in_shown
from annotation.work.items import showing
from reports.items.answers import NO_ANSWER
from reports.render.items import shown_texts
from reports.systems.naming import titled
from tabular.spans.record import spans_in


class Field(NamedTuple):
    column: str
    title: str
    text: str
    is_context: bool = False
    # What templates/console/file.html needs, for an image or a sound.
    file: dict[str, str] | None = None
    # For Markdown, code or a chat.
    html: str = ""


class Piece(NamedTuple):
    """A stretch of a marked text."""

    text: str
    is_marked: bool
    # The labels of the spans that end here.
    labels: str


def seen_fields(study: Study, item: Item, withheld: set[str], as_page: bool = False) -> list[Field]:
    """The fields that workers saw, as they saw them. Only `as_page` are Markdown, code and chats rendered."""
    task, shown = study.task, showing(study, item)
    texts = {field.column: (field, text) for field, text in shown_texts(study, item, task.questions)}
    # A text to mark, or one that stands in a prompt or among the options.
    for column in task.columns:
        if column not in texts and column in shown.fields:
            texts[column] = Shown(column=column, title=column), shown.mask(shown.fields[column])
    fields = []
    for column, (field, text) in texts.items():
        if column in withheld or not text.strip():
            continue
        file, cell = file_of(study.dataset, item, column), item.fields[column]
        is_rich = as_page and field.format in RICH_FORMATS
        html = as_html(cell, field.format, field.language, shown.mask) if is_rich else ""
        fields.append(
            Field(
                column,
                titled(study, item, column, field.heading),
                cell if file else text.strip(),
                field.format == "context",
                file,
                html,
            )
        )
    return fields


def in_words(
    study: Study, question: Question, answer: Any, item: Showing, systems: Mapping[str, str] | None = None
) -> str:
    """An answer in a few words. Texts that stand apart from their question go by their names, or their `systems`."""
    try:
        panes, labels = question.panes(), question.labels()
        if systems:
            names = labels | dict(systems)
            return " › ".join(names[each] for each in answer) if isinstance(answer, list) else names[answer]
        if panes in study.task.panes and question.is_categorical():
            return labels[answer]
        if panes in study.task.panes and isinstance(answer, list):
            return " › ".join(labels[each] for each in answer)
        return question.in_words(_rounded(answer), item)
    except NO_ANSWER:
        return str(answer)


def marked_text(question: Question, answer: Any, item: Showing) -> Sequence[Piece]:
    """The text that an answer marks, cut at the ends of its spans. Empty for any other answer."""
    if not (question.marked_column() and answer):
        return []
    text = markable(item.fields.get(question.marked_column(), ""), item.masks_handles, False)
    try:
        spans = in_shown(spans_in(answer), text)
    except ValueError:
        return []
    names = question.labels() if len(question.labels()) > 1 else {}
    cuts = sorted({0, len(text.text), *(span.start for span in spans), *(span.end for span in spans)})
    return [
        Piece(
            text.text[start:end],
            any(span.start <= start < span.end for span in spans),
            ", ".join(names[span.label] for span in spans if span.end == end and span.label in names),
        )
        for start, end in pairwise(cuts)
    ]


def _rounded(answer: Any) -> Any:
    """A mean, without its endless digits."""
    if not isinstance(answer, float):
        return answer
    return (
        int(answer)
        if answer.is_integer()
        else round(answer, 3)
        if abs(answer) > 1
        else float(f"{answer:.4g}")
    )
