"""Fits a design's table `systems` to its dataset, and keeps the systems' names from workers."""

from collections.abc import Collection

from msgspec.structs import replace

from annotation.datasets.columns import Columns
from annotation.questions.ranked import ranked_questions
from annotation.questions.systems import ITEM, Systems, metric_column
from annotation.questions.task import Task
from annotation.validation import BadDesign
from tabular.table import column_name


def filled(systems: Systems | None, columns: Columns) -> Systems | None:
    """The settings, with what they leave to a dataset of outputs. Any other dataset has nothing to add."""
    if not columns.systems:
        return systems
    systems = systems or Systems()
    return replace(systems, names=systems.names or columns.systems, prompt=systems.prompt or columns.prompt)


def naming_columns(systems: Systems | None, columns: Columns) -> list[str]:
    """The columns that name a system. Those of a dataset of outputs do, whatever the study says."""
    return list(dict.fromkeys([*columns.systems.values(), *(systems.names.values() if systems else ())]))


def require_blind(task: Task, columns: Columns) -> None:
    """Raise BadDesign where a worker would see a column that names a system."""
    for column in naming_columns(task.systems, columns):
        problem = f"the column {column} names a system, so workers must not see it"
        for number, question in enumerate(task.questions):
            if column in question.columns():
                raise BadDesign(f"questions[{number}]", problem)
        if column in task.columns:
            raise BadDesign("show", problem)
    if task.systems and not task.systems.names:
        outputs = {
            o
            for parts in ranked_questions(task, task.systems).values()
            for p in parts
            for o in p.judging.outputs
        }
        for field in [*(task.show or []), *(field for question in task.questions for field in question.show)]:
            if field.column in outputs and field.title is None:
                raise BadDesign(
                    "show", f"the column {field.column} is named after its system, so give it a title"
                )


def require_columns(systems: Systems, tasks: Collection[Task], columns: Columns) -> None:
    """Raise BadDesign for a column that the dataset lacks. `tasks` are those whose options may stand for outputs."""
    known = ", ".join(columns.names[:30])
    named = {"prompt": [*filter(None, [systems.prompt])], "names": systems.names.values(), "by": systems.by}
    for setting, names in named.items():
        for name in names:
            if name not in columns.names:
                raise BadDesign(f"systems.{setting}", f"there is no column {name}, only {known}")
    if systems.prompt in systems.names.values():
        raise BadDesign("systems.prompt", f"{systems.prompt} cannot name both the prompt and a system")
    options = {column_name(label) for task in tasks for q in task.questions for label in q.labels()}
    for output in systems.names:
        if output not in (ITEM, *columns.names, *options):
            raise BadDesign("systems.names", f"there is no column of outputs {output}, only {known}")
    outputs = list(systems.names) or [c for task in tasks for c in task.columns]
    for metric in systems.metrics:
        if not any(metric_column(metric, output, columns.names, len(outputs) == 1) for output in outputs):
            each = f", or a column for each output, such as {metric}_{outputs[-1]}" if outputs[1:] else ""
            raise BadDesign("systems.metrics", f"there is no column {metric}{each}: there are {known}")


def require_directions(systems: Systems | None, keys: Collection[str]) -> None:
    """Raise BadDesign where `lower_is_better` names no question and no metric. A slip would turn a ranking over."""
    if systems and (unknown := set(systems.lower_is_better) - {*keys, *systems.metrics}):
        wanted = ", ".join([*keys, *systems.metrics])
        raise BadDesign("systems.lower_is_better", f"{min(unknown)} is no question or metric: name {wanted}")
