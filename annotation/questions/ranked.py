"""Which of a study's questions give a ranking of systems, and of which outputs."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from annotation.questions.base import FIELD_IN_PROMPT, Question
from annotation.questions.systems import ITEM, Judging, Systems
from annotation.questions.task import Task

# What tells "How fluent is answer A?" from the same question about answer B.
WHICH_OUTPUT = re.compile(r"\b(?:[A-Z]|\d+|[Ff]irst|[Ss]econd|[Tt]hird|[Ff]ourth|[Ll]eft|[Rr]ight)\b")

NOTHING_TO_RANK = (
    "no question ranks systems: that takes a scale, a number, a choice of two or spans about one output, "
    "or a comparison or a ranking of several"
)
NOTHING_RANKED = f"{NOTHING_TO_RANK.capitalize()}."


class Part(NamedTuple):
    """A question, with the outputs that it is about filled in."""

    question: Question
    judging: Judging


def ranked_questions(task: Task, systems: Systems) -> dict[str, list[Part]]:
    """By key, the questions of each ranking. Those that ask the same of different outputs share the first's."""
    groups: list[list[Part]] = []
    for question in task.questions:
        if not (judging := question.judging(systems.names)):
            continue
        if outputs := _outputs(question, judging, task, systems):
            part = Part(question, judging._replace(outputs=outputs))
            if group := next((group for group in groups if _continues(part, group)), None):
                group.append(part)
            else:
                groups.append([part])
    # Where columns name themselves, it takes two of them to make a ranking.
    return {
        group[0].question.key: group
        for group in groups
        if systems.names or len(group) > 1 or len(group[0].judging.outputs) > 1
    }


def _outputs(question: Question, judging: Judging, task: Task, systems: Systems) -> tuple[str, ...]:
    """The outputs that a question is about. Empty where they are no system's, or it is not clear which."""
    names = systems.names
    if judging.outputs:
        if not names or any(output in names for output in judging.outputs):
            return judging.outputs
        return judging.outputs if ITEM in names and len(judging.outputs) == 1 else ()
    own = dict.fromkeys(column for column in question.columns() if column in names or not names)
    outputs = tuple(own or [column for column in task.columns if column in names] or names)
    return outputs if len(outputs) == 1 else ()


def _continues(part: Part, group: list[Part]) -> bool:
    """Whether it puts the group's question to one more output."""
    is_new = all(part.judging.outputs != other.judging.outputs for other in group)
    return is_new and len(part.judging.outputs) == 1 and _asked(part) == _asked(group[0])


def _asked(part: Part) -> object:
    question, judging = part
    wording = WHICH_OUTPUT.sub("", FIELD_IN_PROMPT.sub("", question.prompt))
    answers = question.labels() or question.answer_space()
    return question.type, len(judging.outputs), wording.split(), answers


def mixes_systems(question: Question, systems: Systems) -> bool:
    """Whether its answers name columns whose system changes from item to item. A tally of those says nothing."""
    judging = question.judging(systems.names)
    return bool(
        judging and judging.outputs[1:] and any(output in systems.names for output in judging.outputs)
    )


def systems_in(systems: Systems, fields: Mapping[str, str]) -> dict[str, str]:
    """By output, the system that an item names for it."""
    return {
        output: name for output, column in systems.names.items() if (name := fields.get(column, "").strip())
    }


def winner_and_loser(
    judging: Judging, answer: str, systems: Systems, fields: Mapping[str, str]
) -> list[str | None]:
    """The systems of the output that a comparison's answer chose, and of the other. None for a tie or no answer."""
    won = (judging.scores or {}).get(answer)
    if won not in (0, 1):
        return [None, None]
    outputs = judging.outputs if won else judging.outputs[::-1]
    return [
        fields.get(systems.names[each], "").strip() if each in systems.names else each for each in outputs
    ]


def comparisons_in(questions: Iterable[Question], systems: Systems | None) -> dict[str, Judging]:
    """By key, each of these questions that chooses between two systems which the items name."""
    return {
        question.key: judging
        for question in questions
        if systems
        and mixes_systems(question, systems)
        and (judging := question.judging(systems.names))
        and judging.kind == "comparisons"
    }
