"""An item's shown fields, cut to a length that a list can hold."""

from collections.abc import Sequence
from typing import Any

from annotation.media.addresses import file_of
from annotation.models import Item, Study
from annotation.questions.base import Question
from annotation.questions.shown import Shown
from annotation.work.items import showing
from annotation.work.wording import fields_in_words
from reports.systems.naming import titled

READABLE = 400


def cut(text: str, length: int = READABLE) -> str:
    text = text.strip()
    return text if len(text) <= length else text[:length].rstrip() + "…"


def shown_texts(
    study: Study, item: Item, questions: Sequence[Question], panes: bool = True
) -> list[tuple[Shown, str]]:
    """Each field that these questions are asked about, and its text in words."""
    shown = showing(study, item)
    fields = [*(study.task.show or []), *(field for question in questions for field in question.show)]
    for each in filter(None, [question.panes() for question in questions if panes]):
        fields += [Shown(column, column, each.format, each.language) for column in each.columns]
    return list({field.column: (field, text) for field, text in fields_in_words(fields, shown)}.values())


def item_texts(
    study: Study, item: Item, questions: Sequence[Question], panes: bool = True, without: str = ""
) -> list[Any]:
    """The `title`, `text` and `is_context` of each of those fields, cut short. An item with none has its id."""
    described = []
    for field, text in shown_texts(study, item, questions, panes):
        # A report that stands alone loads no file, and has its name.
        file = file_of(study.dataset, item, field.column) if item.media else None
        text = cut(item.fields[field.column] if file else text)
        if text and field.column != without:
            entry = {
                "title": titled(study, item, field.column, field.heading),
                "text": text,
                "is_context": field.format == "context",
            }
            described.append(entry | {"file": file} if file else entry)
    if described or without:
        return described
    return [{"title": "", "text": f"Item {item.key}", "is_context": False}]
