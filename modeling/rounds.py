"""Which of a study's runs answered a question as some of its rounds ask it."""

from collections.abc import Sequence

from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.task import read_task
from annotation.studies.scopes import of_round
from modeling.models import Run


def keys_answering(study: Study, question: Question, run: Run) -> list[str]:
    """The values of `Prediction.question` under which a run has its answers. Empty if it had other options."""
    task = read_task(run.task_json or of_round(study, run.round).task_json) if run.study_id else study.task
    then = task.by_key.get(question.key)
    if not then or not question.asks_the_same_as(then):
        return []
    return [question.key, ""] if task.main and task.main.key == question.key else [question.key]


def standing_runs(study: Study, runs: Sequence[Run]) -> list[Run]:
    """Of one model's runs, oldest first, those that stand for it in these rounds, the main one last.

    A run from a later round had other instructions, so it stands only where the model has no other.
    Rounds that are taken together have each its own run, unless the model was trained, and so labels all items.
    """
    in_time = [run for run in runs if run.study_id is None or run.round <= study.round]
    main = (in_time or runs)[-1]
    if main.metrics or main.study_id is None or main.round not in study.round_numbers:
        return [main]
    latest = {run.round: run for run in in_time if run.study_id and run.round in study.round_numbers}
    return [*(run for run in latest.values() if run is not main), main]
