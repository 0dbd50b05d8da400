"""Choose one of two texts, which each worker sees in a random order."""

from annotation.models import Dataset, Item, Study
from annotation.questions.base import Choice, TaskKind

OPTIONS = "AB"
TIE = "tie"


def choices(study: Study, item: Item, order: str) -> list[Choice]:
    texts = [Choice(value, item.options[OPTIONS.index(value)]["text"], is_post=True) for value in order]
    return texts + [Choice(TIE, label["name"], label["help"]) for label in study.labels[len(OPTIONS) :]]


KIND = TaskKind(
    "Choose between two texts",
    Dataset.Kind.PAIRS,
    choices,
    start={"question": "Which is better?"},
    orders=("AB", "BA"),
)
