"""What stands in the way of reading an upload, as a question with answers to click."""

import json
from typing import Any

import msgspec

from console.uploading.wording import QUESTIONS, Words, problem_of
from errors import UserError
from tabular.kinds import OtherKind
from tabular.reading import ANY_OTHER, NONE, Unclear, Unmatched

# The name of the buttons that change a preview and store nothing, and how an answer's value starts.
ACTION, ANSWER = "do", "answer "
ANSWERS_OFFERED, LABELS_OFFERED = 24, 40


class Answer(msgspec.Struct):
    words: str
    # When it is the right one.
    when: str
    # What it says of the reading, by part.
    parts: dict[str, Any]

    def action(self) -> str:
        return ANSWER + json.dumps(self.parts)


class Doubt(msgspec.Struct):
    problem: str
    # The part of the reading that would settle it, if any would.
    part: str = ""
    answers: list[Answer] = []
    choices: list[str] = []
    # The labels that need a meaning, and whether they may keep their own.
    labels: list[str] = []
    may_stay: bool = True
    # What else the file seems to hold: items, votes, reddit or tweets.
    reader: str = ""

    def needs_selects(self) -> bool:
        """Whether the answers' buttons cannot say all that the labels may stand for."""
        return len(self.labels) > 1 or (bool(self.labels) and len(self.choices) > ANSWERS_OFFERED)

    def question(self) -> str:
        """The heading above the problem."""
        if self.reader:
            return "What kind of file is this?"
        if self.part:
            return QUESTIONS.get(self.part, f"Which column is the {self.part.replace('_', ' ')}?")
        return "This cannot be stored as it is read"


def doubt_of(error: UserError, words: Words) -> Doubt:
    problem = words.say(problem_of(error))
    if isinstance(error, Unmatched):
        # One more than is offered shows that there are more.
        labels = error.labels[: LABELS_OFFERED + 1]
        return Doubt(problem, error.part, _meanings(error, words), [*error.choices], labels, error.may_stay)
    if not isinstance(error, Unclear):
        reader = error.command.removeprefix("import_") if isinstance(error, OtherKind) else ""
        return Doubt(problem, reader=reader)
    choices = error.choices | ({NONE: ""} if error.part == "id" else {})
    answers = [
        Answer(words.value(error.part, value), words.say(when), {error.part: value})
        for value, when in list(choices.items())[:ANSWERS_OFFERED]
    ]
    if error.otherwise:
        said = ", ".join(words.value(part, value) for part, value in error.otherwise.items())
        answers.append(Answer(said, "if that is as it should be", dict(error.otherwise)))
    return Doubt(problem, error.part, answers, list(error.choices))


def _meanings(error: Unmatched, words: Words) -> list[Answer]:
    """The answers that settle all of the labels at once."""
    labels = error.labels if len(error.labels) <= LABELS_OFFERED else [ANY_OTHER]
    is_one = len(error.labels) == 1
    answers = [
        Answer(f"It means {choice}", "", {"match": {labels[0]: choice}})
        for choice in (list(error.choices)[:ANSWERS_OFFERED] if is_one else [])
    ]
    dropped = words.say("It is no vote" if is_one else "They are no votes")
    answers.append(Answer(dropped, "", {"match": dict.fromkeys(labels, "")}))
    if error.may_stay:
        kept = "Keep it as a label" if is_one else "Keep them as labels"
        answers.append(Answer(kept, "", {"match": {label: label for label in labels}}))
    return answers


def answer_in(action: str) -> dict[str, Any]:
    """What the button that was pressed says of the reading."""
    try:
        return msgspec.json.decode(action.removeprefix(ANSWER), type=dict[str, Any])
    except msgspec.MsgspecError:
        return {}
