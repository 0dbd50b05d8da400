"""Choose one of two texts, which each worker sees in a random order."""

import hashlib
from collections.abc import Mapping, Sequence

from annotation.models import Dataset, Item, Study
from annotation.questions.base import Choice, TaskKind

OPTIONS = "AB"
TIE = "tie"
MIRROR = {"A": "B", "B": "A"}


def is_mirrored(key: str, options: Sequence[Mapping[str, str]]) -> bool:
    """A coin for each pair that depends on its two texts, and not on which of them came first.

    A file often has the better text in its first column. Figures would then take "A" for a common label,
    and expect far more agreement by chance. They count a mirrored pair the other way round.
    """
    first, second = (hashlib.sha256(f"{key}\n{option['text']}".encode()).digest() for option in options)
    return first > second


def mirror(label: str) -> str:
    return MIRROR.get(label, label)


def neutral_order(item: Item) -> str:
    """An order of the item's texts that says nothing of their columns."""
    return "" if not item.options else OPTIONS[::-1] if item.mirrored else OPTIONS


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
