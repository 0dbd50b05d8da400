"""A model's answers, as they are stored."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from annotation.questions.base import Question
from annotation.sql import insert_rows
from modeling.models import Prediction, Run


class Predicted(NamedTuple):
    item_id: int
    # Empty for a study's main question, whichever that is.
    question: str
    label: str
    confidence: float | None = None


def as_label(question: Question, answer: Any) -> str:
    """An answer as `Prediction.label` holds it."""
    return str(answer) if question.is_categorical() else json.dumps(answer, ensure_ascii=False)


def insert_predictions(run: Run, predictions: Sequence[Predicted]) -> None:
    insert_rows(Prediction, ["run_id", *Predicted._fields], [(run.id, *each) for each in predictions])


def replace_predictions(run: Run, predictions: Sequence[Predicted]) -> None:
    """Finish a run: save it, with these predictions in place of any that it had."""
    with transaction.atomic():
        run.finished_at = timezone.now()
        run.save()
        run.predictions.all().delete()
        insert_predictions(run, predictions)
