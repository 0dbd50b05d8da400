"""Choose one label for a text."""

from annotation.models import Dataset, Item, Study
from annotation.questions.base import Choice, TaskKind


def choices(study: Study, item: Item, order: str) -> list[Choice]:
    return [Choice(label["value"], label["name"], label["help"]) for label in study.labels]


KIND = TaskKind(
    "Choose a label",
    Dataset.Kind.TEXTS,
    choices,
    start={"question": "Which label fits best?", "labels": ["Yes", "No"]},
)
