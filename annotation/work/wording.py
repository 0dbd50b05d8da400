"""An item as a worker would see it, in plain text, for a language model, a terminal or a list."""

from collections.abc import Sequence

from annotation.fields.rendering import as_words
from annotation.models import Item, Study
from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.questions.shown import Shown
from annotation.work.display import thread_of


def fields_in_words(show: Sequence[Shown] | None, item: Showing) -> list[tuple[Shown, str]]:
    """Each of these fields that the item has, and its text."""
    return [
        (field, as_words(text, field.format, item.mask))
        for field in show or []
        if field.format != "thread" and (text := item.fields.get(field.column))
    ]


def item_in_words(study: Study, item: Item, shown: Showing, question: Question) -> list[str]:
    """The paragraphs that lead up to a question, and its prompt."""
    parts = []
    if thread := thread_of(study, item):
        parts += [f"Thread: {shown.mask(thread.title)}", shown.mask(thread.intro).strip()]
    questions = study.task.questions
    above = [field for each in questions[: questions.index(question) + 1] for field in each.show]
    fields = fields_in_words([*study.task.shown_above(shown), *above], shown)
    parts += [f"{field.heading or 'Text'}: {text}" for field, text in fields]
    parts += [question.worded(question.prompt, shown), question.worded(question.help, shown)]
    return list(filter(None, parts))
