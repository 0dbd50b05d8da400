"""Choose one of two texts, which each worker sees in a random order."""

from annotation.kinds.base import Choice, TaskKind
from annotation.models import Dataset, Item, Study

OPTIONS = "AB"


def choices(study: Study, item: Item, order: str) -> list[Choice]:
    return [Choice(value, item.options[OPTIONS.index(value)]["text"], is_post=True) for value in order]


KIND = TaskKind(Dataset.Kind.PAIRS, choices, orders=("AB", "BA"))
