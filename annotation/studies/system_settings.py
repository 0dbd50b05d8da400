"""Changes how a study's systems are ranked. That bears only on its figures, so it touches no page and no vote."""

import hashlib

import msgspec

from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.systems import Systems
from annotation.questions.task import Task
from annotation.studies import audit, system_fitting
from annotation.studies.locking import locked
from annotation.studies.scopes import task_of
from errors import UserError


def tasks_of(study: Study) -> list[Task]:
    """The task of each round, the latest first."""
    return [task_of(study, each) for each in study.rounds.order_by("-number")]


def questions_of(tasks: list[Task]) -> dict[str, Question]:
    """By key, the latest form of each question that any of these asks."""
    questions: dict[str, Question] = {}
    for task in tasks:
        questions |= {key: question for key, question in task.by_key.items() if key not in questions}
    return questions


def stamp_of(systems: Systems | None) -> str:
    """What a form carries to say which settings its page showed."""
    return hashlib.sha256(msgspec.json.encode(systems, order="deterministic")).hexdigest()[:12]


def set_systems(study: Study, systems: Systems | None, seen: str | None = None) -> bool:
    """Store the settings for every round, or with None stop ranking. False if they are those already.

    `seen` is the `stamp_of` those that the researcher meant to change.
    """
    columns = study.dataset.columns
    systems = system_fitting.filled(systems, columns)
    with locked(study.id) as study:
        if systems == study.task.systems:
            return False
        if seen not in (None, stamp_of(study.task.systems)):
            raise UserError("Nothing changed: someone has changed the ranking since you opened that page.")
        task = msgspec.structs.replace(study.task, systems=systems)
        if systems:
            tasks = tasks_of(study)
            system_fitting.require_columns(systems, tasks, columns)
            system_fitting.require_directions(systems, questions_of(tasks))
            system_fitting.require_blind(task, columns)
        study.task_json = msgspec.json.encode(task).decode()
        study.save(update_fields=["task_json"])
        audit.record(
            study, "Changed how its systems are ranked" if systems else "Stopped ranking its systems"
        )
    return True
