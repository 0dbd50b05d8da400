"""An item's shown fields, cut to a length that a list can hold."""

from collections.abc import Sequence
from typing import Any

from annotation.fields.rendering import as_words
from annotation.media.addresses import file_of
from annotation.models import Item, Study
from annotation.questions.base import Question
from annotation.work.items import showing
from annotation.work.wording import fields_in_words

READABLE = 400


def cut(text: str, length: int = READABLE) -> str:
    text = text.strip()
    return text if len(text) <= length else text[:length].rstrip() + "…"


def item_texts(
    study: Study, item: Item, questions: Sequence[Question], panes: bool = True, without: str = ""
) -> list[Any]:
    """The `title`, `text` and `is_context` of each field that these questions are asked about, cut short."""
    shown = showing(study, item)
    fields = [*(study.task.show or []), *(field for question in questions for field in question.show)]
    texts = {
        field.column: (field.heading, text, field.format == "context")
        for field, text in fields_in_words(fields, shown)
        if field.column != without
    }
    for each in filter(None, [question.panes() for question in questions if panes]):
        texts |= {
            column: (column, as_words(text, each.format, shown.mask), False)
            for column, text in shown.texts(list(each.columns)).items()
            if text
        }
    described = []
    for column, (title, text, back) in texts.items():
        # A report that stands alone loads no file, and has its name.
        file = file_of(study.dataset, item, column) if item.media else None
        field = {"title": title, "text": cut(item.fields[column] if file else text), "is_context": back}
        described.append(field | {"file": file} if file else field)
    return described
