"""The answers to a study's surveys, as distributions."""

import msgspec
import pandas as pd

from annotation.models import Study, Worker
from annotation.questions.task import SURVEYS
from reports.figures.distributions import Bin
from reports.questions import figures_class


class SurveyQuestion(msgspec.Struct):
    type: str
    question: str
    asked: int
    answered: int
    left_blank: int
    distribution: list[Bin]


class Survey(msgspec.Struct):
    workers: int
    questions: dict[str, SurveyQuestion]


def survey_figures(study: Study) -> dict[str, Survey]:
    """By name, each survey that the study has. Experts and excluded workers are left out."""
    surveys = {name: questions for name in SURVEYS if (questions := getattr(study.task, name))}
    workers = study.workers.filter(excluded=False).exclude(crowd=Worker.EXPERTS)
    sent = list(workers.order_by("id").values_list("surveys", flat=True)) if surveys else []
    found = {}
    for name, questions in surveys.items():
        forms = [each[name]["answers"] for each in sent if name in each]
        found[name] = Survey(len(forms), {})
        for question in questions:
            asked = [form[question.key] for form in forms if question.key in form]
            given = pd.Series([answer for answer in asked if answer is not None], dtype=object)
            spread = figures_class(question.FIGURES).spread(question, given) if len(given) else []
            found[name].questions[question.key] = SurveyQuestion(
                question.type, question.prompt, len(asked), len(given), len(asked) - len(given), spread
            )
    return found
