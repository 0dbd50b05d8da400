"""The questions that a worker answers once, before or after the work. Call these under the study's lock."""

import msgspec

from annotation.models import Study, Worker
from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.questions.task import SURVEYS
from annotation.studies.locking import mark_figures_stale
from annotation.work.answering import Form, read_answers
from annotation.work.items import showing

BEFORE, AFTER = SURVEYS
# The start of each survey's fields' names.
FIELDS = {BEFORE: "s1", AFTER: "s2"}


def questions_of(study: Study, part: str) -> list[Question]:
    return study.task.survey_before if part == BEFORE else study.task.survey_after


def is_due(study: Study, worker: Worker, part: str) -> bool:
    """Whether the study has this survey, and the worker has yet to send it. Experts take none."""
    return bool(questions_of(study, part)) and part not in worker.surveys and not worker.is_expert


def as_shown(study: Study, worker: Worker | None) -> Showing:
    """A survey stands in the same order on each visit. A HIT's, which has no worker, stands as it is given."""
    return showing(study, None, f"worker {worker.id}" if worker else "")


def store_survey(study: Study, worker: Worker, part: str, form: Form, on_hit: bool = False) -> bool:
    """Store a survey's answers, or raise BadAnswers. False if the worker has sent others, which stand."""
    shown = {FIELDS[part]: as_shown(study, None if on_hit else worker)}
    [given] = read_answers(questions_of(study, part), shown, form, insist=not on_hit)
    if part in worker.surveys:
        return bool(worker.surveys[part]["answers"] == given.answers)
    worker.surveys = worker.surveys | {part: given._asdict()}
    worker.save(update_fields=["surveys"])
    mark_figures_stale(study.id)
    return True


def as_optional(questions: list[Question]) -> list[Question]:
    """A survey as a HIT has it. It stands on every HIT, so no question of it can be required there."""
    return [msgspec.structs.replace(question, required=False) for question in questions]
