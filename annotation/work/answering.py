"""Between a form's fields and the answers to a page's questions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from annotation.questions.base import BadAnswer, Question, Sent
from annotation.questions.compare import SIDES
from annotation.questions.showing import Showing
from errors import UserError

Form = Mapping[str, Any]


class BadAnswers(UserError):
    """The page cannot be stored as it is. `problems` has, by field, what to tell the worker."""

    def __init__(self, message: str, problems: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.problems = problems or {}


class Answered(NamedTuple):
    """One item's answers and traces, as a vote stores them."""

    answers: dict[str, Any]
    traces: dict[str, str]


def item_field(position: int) -> str:
    """The start of an item's fields' names. It goes by position, so that it says nothing about the item."""
    return f"q{position + 1}"


def named(questions: Sequence[Question], start: str) -> Iterator[tuple[str, Question]]:
    """Each question with its field's name: q1, q1-2, q1-3 and so on."""
    for number, question in enumerate(questions, 1):
        yield f"{start}-{number}" if number > 1 else start, question


def sent_in(form: Form, name: str) -> Sent:
    return lambda ending: form.get(name + ending) or ""


def is_asked(
    question: Question, by_key: Mapping[str, Question], item: Showing, answers: Mapping[str, Any]
) -> bool:
    """Whether a question follows from the answers before it, and the item has what it is about."""
    follows = all(by_key[key].meets(answers.get(key), values) for key, values in question.when.items())
    return follows and question.is_about(item)


def read_answers(
    questions: Sequence[Question],
    items: Mapping[str, Showing],
    form: Form,
    orders: Mapping[str, list[str]] | None = None,
    insist: bool = True,
) -> list[Answered]:
    """The answers for each item, by the start of its fields' names, or BadAnswers with all that is wrong.

    `orders` has by field how things stood, where the page itself shuffled them. One that it lacks is unknown.
    Without `insist`, a required question may be left blank.
    """
    by_key = {question.key: question for question in questions}
    page, problems, messages = [], {}, []
    for position, (start, item) in enumerate(items.items(), 1):
        page.append(found := Answered({}, {}))
        for name, question in named(questions, start):
            if not is_asked(question, by_key, item, found.answers):
                continue
            sent = sent_in(form, name)
            try:
                answer = found.answers[question.key] = question.read(item, sent)
                if answer is None and question.required and insist:
                    raise BadAnswer("needs_answer")
            except BadAnswer as bad:
                problems[name] = item.words.say(bad.words, **bad.values)
                messages.append(f"Item {position}, {question.key}: {problems[name]}")
                continue
            if answer is not None and question.has_trace():
                order = item.order(question.shuffled(item)) if orders is None else orders.get(name, [])
                if trace := question.trace(item, sent, order):
                    found.traces[question.key] = trace
    if problems:
        raise BadAnswers(messages[0], problems)
    return page


def as_form(
    questions: Sequence[Question], item: Showing, start: str, answers: Mapping[str, Any]
) -> dict[str, str]:
    """The fields that would give these answers."""
    form: dict[str, str] = {}
    for name, question in named(questions, start):
        if question.key in answers:
            answer = answers[question.key]
            fields = question.left_blank() if answer is None else question.as_form(answer, item)
            form |= {name + ending: value for ending, value in fields.items()}
    return form


def has_answers(questions: Sequence[Question], items: Mapping[str, Showing], form: Form) -> bool:
    """Whether the worker has entered anything, right or not, that the blank page did not have."""
    for start, item in items.items():
        for name, question in named(questions, start):
            blank = {name: question.context(item, sent_in({}, name)).get("value", "")}
            given, untouched = (
                _read_or_refused(question, item, sent_in(each, name)) for each in (form, blank)
            )
            if given not in (None, untouched):
                return True
    return False


def _read_or_refused(question: Question, item: Showing, sent: Sent) -> Any:
    try:
        return question.read(item, sent)
    except BadAnswer as bad:
        return bad.words, sent("")


def letters_as_places(form: Form, orders: Sequence[str]) -> dict[str, Any]:
    """A form from release 0.1.0, which named a pair's texts A and B, as it would be sent today.

    `orders` has for each item the letters in the order of their places.
    """
    form, shown = dict(form.items()), form.get("shown", "").split(",")
    for position, order in enumerate(orders):
        places = str.maketrans(order, "12") if sorted(order) == list(SIDES) else {}
        if form.get(item_field(position)) in list(SIDES):
            form[item_field(position)] = form[item_field(position)].translate(places)
        shown[position : position + 1] = [each.translate(places) for each in shown[position : position + 1]]
    return form | {"shown": ",".join(shown)}


def graded(
    by_key: Mapping[str, Question], answers: Mapping[str, Any], references: Mapping[str, Any]
) -> dict[str, bool]:
    """For each question that a check has an answer to, whether the worker's was right."""
    return {
        key: answers.get(key) is not None and by_key[key].is_right(answers[key], reference)
        for key, reference in references.items()
    }
