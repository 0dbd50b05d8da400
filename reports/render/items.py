"""An item's shown fields, cut to a length that a list can hold."""

from collections.abc import Sequence
from typing import Any

from annotation.fields.rendering import as_words
from annotation.models import Item, Study
from annotation.questions.base import Question
from annotation.work.items import showing
from annotation.work.wording import fields_in_words

READABLE = 400


def cut(text: str, length: int = READABLE) -> str:
    text = text.strip()
    return text if len(text) <= length else text[:length].rstrip() + "…"


def item_texts(study: Study, item: Item, questions: Sequence[Question], panes: bool = True) -> list[Any]:
    """The `title`, `text` and `is_context` of each field that these questions are asked about, cut short."""
    shown = showing(study, item)
    fields = [*(study.task.show or []), *(field for question in questions for field in question.show)]
    texts = {
        field.column: (field.heading, text, field.format == "context")
        for field, text in fields_in_words(fields, shown)
    }
    for each in filter(None, [question.panes() for question in questions if panes]):
        texts |= {
            column: (column, as_words(text, each.format, shown.mask), False)
            for column, text in shown.texts(list(each.columns)).items()
            if text
        }
    return [{"title": title, "text": cut(text), "is_context": back} for title, text, back in texts.values()]
