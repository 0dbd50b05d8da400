"""Finds the columns that plainly name a study's systems and its prompts."""

from collections.abc import Collection

from annotation.questions.ranked import ranked_questions
from annotation.questions.systems import ITEM, Systems
from annotation.questions.task import Task
from tabular.systems.outputs_columns import OUTPUTS
from tabular.systems.roles import PROMPTS

# The likeliest first.
NOUNS = ("system", "system_name", "sys", "model", "model_name", "system_id", "model_id")


def guessed(task: Task, columns: Collection[str]) -> Systems | None:
    """Settings that rank the task's systems, where columns that workers do not see have the usual names."""
    hidden = [name for name in columns if name not in task.columns]
    names = {output: name for output in outputs_of(task) if (name := _system_of(output, hidden))}
    if not names and (name := next((noun for noun in NOUNS if noun in hidden), "")):
        shown = (output for group in OUTPUTS for output in group if output in task.columns)
        names = {next(shown, ITEM): name}
    systems = Systems(names=names, prompt=prompt_among(columns))
    return systems if names and ranked_questions(task, systems) else None


def compared_in(task: Task) -> list[str]:
    """The columns that questions set against each other."""
    judgings = filter(None, (question.judging(()) for question in task.questions))
    return list(dict.fromkeys(output for each in judgings if each.outputs[1:] for output in each.outputs))


def outputs_of(task: Task) -> list[str]:
    """Those columns, or else the ones that different questions are about."""
    own = [
        judging.outputs or question.columns()
        for question in task.questions
        if (judging := question.judging(()))
    ]
    single = list(dict.fromkeys(columns[0] for columns in own if len(columns) == 1))
    return compared_in(task) or (single if single[1:] else [])


def prompt_among(columns: Collection[str]) -> str:
    return next((name for names in PROMPTS for name in names if name in columns), "")


def _system_of(output: str, columns: Collection[str]) -> str:
    """`model_a` for `answer_a`, and `left_system` for `left`."""
    ending = output.rpartition("_")[2]
    names = (name for noun in NOUNS for name in (f"{noun}_{ending}", f"{output}_{noun}"))
    return next((name for name in names if name in columns), "")
