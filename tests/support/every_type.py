"""A study with a question of every type, and workers who answer it through its pages."""

import random

from annotation.models import Assignment
from annotation.work.answering import as_form
from annotation.work.items import as_drawn, load_items
from tests.support.studies import study_of

QUESTIONS = [
    {"key": "topic", "type": "choice", "prompt": "What is it about?", "options": ["Food", "Sport", "Other"]},
    {
        "key": "fluency",
        "type": "scale",
        "prompt": "How fluent?",
        "options": ["0 - not at all", 1, "2 - very"],
    },
    {
        "key": "faults",
        "type": "multi",
        "prompt": "What is wrong?",
        "options": ["Repeats", "Out of order", "Untrue"],
        "none": True,
        "when": {"fluency": [0, 1]},
    },
    {"key": "share", "type": "number", "prompt": "How much is true?", "min": 0, "max": 100, "slider": True},
    {
        "key": "better",
        "type": "compare",
        "prompt": "Which is better?",
        "fields": ["ours", "theirs"],
        "tie": True,
    },
    {
        "key": "order",
        "type": "rank",
        "prompt": "Rank the titles",
        "fields": ["title_1", "title_2", "title_3"],
    },
    {"key": "why", "type": "text", "prompt": "Why?", "required": False},
]
ANSWERS = {
    "topic": "Sport",
    "fluency": "0",
    "faults": ["Repeats", "Untrue"],
    "share": 40,
    "better": "B",
    "order": ["title_3", "title_1", "title_2"],
    "why": "It rambles.",
}


def rows(count):
    """`secret` is a column that no worker may see."""
    texts = {"article": "Article", "ours": "Apple", "theirs": "Berry", "secret": "Hidden"}
    texts |= {"title_1": "Red", "title_2": "Green", "title_3": "Blue"}
    return [{column: f"{text} {n}" for column, text in texts.items()} for n in range(count)]


def every_type_study(items=3, **design):
    return study_of(rows(items), *QUESTIONS, **{"show": ["article"], **design})


def random_answers(draw: random.Random):
    return {
        "topic": draw.choice(["Food", "Sport", "Other"]),
        "fluency": draw.choice("012"),
        "faults": [fault for fault in QUESTIONS[2]["options"] if draw.random() < 0.4],
        "share": draw.randint(0, 100),
        "better": draw.choice(["A", "B", "tie"]),
        "order": draw.sample(ANSWERS["order"], 3),
        "why": draw.choice([None, "Too long.", "Fine."]),
    }


def form_for(visitor, answers=ANSWERS):
    """The form that gives these answers on the visitor's page. `answers` may be a function of the item."""
    assignment = Assignment.objects.get(id=visitor.assignment)
    study, items = assignment.study, load_items(assignment.page.item_ids)
    form = {"assignment": visitor.assignment}
    for item, (start, shown) in zip(items, as_drawn(study, items, assignment.draws).items(), strict=True):
        form |= as_form(study.task.questions, shown, start, answers(item) if callable(answers) else answers)
    return form


def answer(visitor, answers=ANSWERS):
    assert visitor.send(form_for(visitor, answers)).status_code == 200
    return visitor


def answer_all(visitor, answers=ANSWERS):
    while visitor.assignment:
        answer(visitor, answers)
    return visitor
