"""Finds the columns that plainly name a study's systems and its prompts."""

from collections.abc import Collection

from annotation.questions.ranked import ranked_questions
from annotation.questions.systems import ITEM, Systems
from annotation.questions.task import Task
from tabular.systems.roles import PROMPTS

# The likeliest first.
NOUNS = ("system", "system_name", "sys", "model", "model_name", "system_id", "model_id")


def guessed(task: Task, columns: Collection[str]) -> Systems | None:
    """Settings that rank the task's systems, where columns that workers do not see have the usual names."""
    hidden = [name for name in columns if name not in task.columns]
    names = {output: name for output in outputs_of(task) if (name := _system_of(output, hidden))}
    if not names and (name := next((noun for noun in NOUNS if noun in hidden), "")):
        names = {ITEM: name}
    systems = Systems(names=names, prompt=prompt_among(columns))
    return systems if names and ranked_questions(task, systems) else None


def outputs_of(task: Task) -> list[str]:
    """The columns that questions set against each other, or that different questions are about."""
    judged = [(question, judging) for question in task.questions if (judging := question.judging(()))]
    compared = [output for _, judging in judged if judging.outputs[1:] for output in judging.outputs]
    alone = [own for question, judging in judged if len(own := judging.outputs or question.columns()) == 1]
    single = dict.fromkeys(own[0] for own in alone)
    return list(dict.fromkeys([*compared, *(single if compared or len(single) > 1 else ())]))


def prompt_among(columns: Collection[str]) -> str:
    return next((name for names in PROMPTS for name in names if name in columns), "")


def _system_of(output: str, columns: Collection[str]) -> str:
    """`model_a` for `answer_a`, and `left_system` for `left`."""
    ending = output.rpartition("_")[2]
    names = (name for noun in NOUNS for name in (f"{noun}_{ending}", f"{output}_{noun}"))
    return next((name for name in names if name in columns), "")
