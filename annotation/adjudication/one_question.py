"""An item with just one of its questions, as an adjudicator and the reader of an example get it."""

import copy
from typing import Any

import msgspec
from msgspec.structs import replace

from annotation.media.addresses import Addresses
from annotation.models import Item, Study
from annotation.questions.base import BadAnswer, Question
from annotation.questions.options import WithOptions
from annotation.questions.showing import AS_GIVEN, BY_TEXT, Showing
from annotation.questions.shown import Shown
from annotation.work.items import showing

# What an answer from a file may raise where it does not fit its item, such as a ranking of an empty text.
MISFITS = (BadAnswer, LookupError, StopIteration, TypeError, ValueError)


def asking_only(study: Study, question: Question, item: Item, **settings: Any) -> Study:
    """A copy of the study whose task is this question, under all that workers had seen by the time they met it."""
    task, show = study.task, list(study.task.show or [])
    for earlier in task.questions[: list(task.by_key).index(question.key)]:
        show += earlier.show
        if (panes := earlier.panes()) and panes != question.panes():
            shown = blind_showing(study, earlier, item)
            texts = earlier.shuffled(shown)
            named = [
                replace(panes.field(c), title=panes.name_of(c, texts, shown)) for c in shown.order(texts)
            ]
            show += [field for field in named if field not in show]
        if (column := earlier.marked_column()) and column not in [field.column for field in show]:
            show.append(Shown(column))
    alone = replace(question, when={}, heading="")
    words = task.words | {"pasting_noted": ""}
    task = replace(
        task, show=show, questions=[alone], survey_before=[], survey_after=[], words=words, **settings
    )
    view = copy.copy(study)
    view.task_json = msgspec.json.encode(task).decode()
    return view


def blind_showing(
    study: Study, question: Question, item: Item, addresses: Addresses | None = None
) -> Showing:
    """The item in an order that is the same at each visit, and says nothing of which column a text is from."""
    draw = BY_TEXT + item.key if question.panes() or question.recodes() else AS_GIVEN
    return showing(study, item, draw, addresses=addresses)


def form_of(question: Question, answer: Any, item: Showing) -> dict[str, str] | None:
    """As `Question.as_form`, or None where the question's page could not give that answer on this item."""
    try:
        form = question.as_form(answer, item)
        return form if question.read(item, lambda ending: form.get(ending, "")) is not None else None
    except MISFITS:
        return None


def answer_in_words(study: Study, answer: Any, item: Showing) -> str:
    """An answer to the only question of `asking_only`'s study. A text in a pane goes by its pane's name."""
    [question] = study.task.questions
    try:
        words, panes = question.in_words(answer, item), question.panes()
        if not (panes and isinstance(question, WithOptions)):
            return words
        offers = {offer.value: offer for offer in question.offers(item)}
        chosen = [offers[value] for value in ([answer] if question.is_categorical() else answer)]
        if not chosen[0].is_field:
            return words
        if panes in study.task.panes:
            words = " › ".join(f"{item.words[panes.noun]} {offer.slot}" for offer in chosen)
        # A comparison's grade stands where other options have their help.
        return f"{words} ({chosen[0].help})" if chosen[0].help else words or item.words["empty_text"]
    except MISFITS:
        return item.mask(str(answer))
