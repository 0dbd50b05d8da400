"""A question as a worker would see it, in words; and the reply as an answer."""

import re
from collections.abc import Mapping
from typing import Any

from annotation.fields.rendering import as_words
from annotation.models import Item, Study
from annotation.questions.base import Question
from annotation.questions.showing import AS_GIVEN, BY_TEXT, REVERSED, Showing
from annotation.work.items import showing
from annotation.work.wording import item_in_words

# A reply that is cut off may never close it.
THINKING = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)


def orders_of(study: Study, item: Item, question: Question) -> list[Showing]:
    """The item in each order that it is asked in: both for a pair, else one that says nothing of its columns."""
    is_pair = len(question.shuffled(showing(study, item))) == 2
    return [
        showing(study, item, draw) for draw in ((AS_GIVEN, REVERSED) if is_pair else (BY_TEXT + item.key,))
    ]


def prompt_for(study: Study, item: Item, shown: Showing, question: Question, given: Mapping[str, Any]) -> str:
    """`given` has the model's earlier answers on this item."""
    *lead, last = item_in_words(study, item, shown, question)
    if question.help and question.worded(question.help, shown):
        last = f"{lead.pop()}\n\n{last}"
    between = [*_other_panes(study, question, shown), *_earlier_answers(study, question, shown, given)]
    parts = [study.instructions.strip(), "---", *lead, *between, last, question.describe(shown)]
    return "\n\n".join(filter(None, parts))


def leads_up_to(study: Study, question: Question) -> list[Question]:
    """The earlier questions whose answers it needs: those in its `when`, and for a text such as "Why?", all."""
    earlier = study.task.questions[: list(study.task.by_key).index(question.key)]
    return [each for each in earlier if each.key in question.when or question.is_written()]


def read_reply(reply: str, question: Question, shown: Showing) -> Any:
    """The answer, or None. Only a plain one is read: a guess could be the wrong one."""
    try:
        return question.read_reply(THINKING.sub("", reply).strip(), shown)
    except ValueError:
        return None


def _other_panes(study: Study, question: Question, shown: Showing) -> list[str]:
    """The texts that other questions compare or rank, which a worker sees too. They stay unnamed."""
    if question.panes():
        return []
    every = dict.fromkeys(panes for each in study.task.questions if (panes := each.panes()))
    texts = []
    for panes in every:
        own = {column: text for column, text in shown.texts(list(panes.columns)).items() if text.strip()}
        texts += [as_words(own[column], panes.format, shown.mask) for column in shown.order(own)]
    return [f"Text {number}:\n{text}" for number, text in enumerate(texts, 1)]


def _earlier_answers(study: Study, question: Question, shown: Showing, given: Mapping[str, Any]) -> list[str]:
    lines = [
        f"- {each.worded(each.prompt, shown)} {each.in_words(given[each.key], shown)}"
        for each in leads_up_to(study, question)
        if given.get(each.key) is not None
    ]
    return ["\n".join(["Your earlier answers:", *lines])] if lines else []
