"""Reads a label that came with the data as an answer to a question, through the question's `match`."""

from typing import Any, NamedTuple

from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.questions.spelling import find_spelling, is_gap
from annotation.words import ENGLISH, Words
from tabular.labels import as_number, label_key

NO_LABEL = ""
# Stands in where a label means the same on every item.
NO_ITEM = Showing({}, Words(ENGLISH))


class Known(NamedTuple):
    """What one cell of known labels comes to."""

    # None where it has no label, or one that is unmatched.
    answer: Any = None
    # Each label in the cell, and what it counts as: an option, NO_LABEL, or None if it is unmatched.
    labels: tuple[tuple[str, str | None], ...] = ()

    @property
    def unmatched(self) -> list[str]:
        return [label for label, value in self.labels if value is None]


class KnownReader:
    """Reads the cells of one question. The user's match comes before any spelling."""

    def __init__(self, question: Question) -> None:
        self.question, self.by_item = question, question.has_own_texts()
        self._match = {_tidy(label): option for label, option in question.match.items()}
        self._by_key: dict[str, set[str]] = {}
        for label, option in question.match.items():
            self._by_key.setdefault(label_key(label), set()).add(option)
        self._read: dict[str, Known] = {}
        self._numbers = set(map(as_number, question.labels())) - {None}
        self._is_renumbered = any(map(self.renumbers, question.match))

    def read(self, cell: str, item: Showing = NO_ITEM) -> Known:
        if self.by_item and item is not NO_ITEM:
            return self._known(cell, item)
        if cell not in self._read:
            self._read[cell] = self._known(cell, item)
        return self._read[cell]

    def matched_to(self, label: str) -> str | None:
        """What the user matched this label to, in this spelling or another. None if nothing."""
        if not self._match:
            return None
        alike = self._by_key.get(label_key(label), set())
        return self._match.get(_tidy(label), next(iter(alike)) if len(alike) == 1 else None)

    def renumbers(self, label: str) -> bool:
        """Whether it is a number outside the options that is matched to one among them, as 0 may be to 1."""
        number, option = as_number(label), as_number(self.matched_to(label) or "")
        return number is not None and number not in self._numbers and option in self._numbers

    def is_in_doubt(self, label: str) -> bool:
        """Whether an option needs a match all the same, since the data may count from elsewhere."""
        return self._is_renumbered and as_number(label) in self._numbers and self.matched_to(label) is None

    def _known(self, cell: str, item: Showing) -> Known:
        if not cell.strip():
            return Known()
        try:
            labels = [cell] if self.matched_to(cell) is not None else self.question.labels_in(cell, item)
            values = [self._value(label, item) for label in labels]
            pairs = list(zip(labels, values, strict=True))
            answer = None if None in values else self.question.matched(cell, pairs, item)
        except ValueError:
            return Known(None, ((_tidy(cell), NO_LABEL if is_gap(cell) else None),))
        counts_as = (None if value is None else str(value) for value in values)
        return Known(answer, tuple(dict(zip(map(_tidy, labels), counts_as, strict=True)).items()))

    def _value(self, label: str, item: Showing) -> Any:
        question, option = self.question, self.matched_to(label)
        if option == NO_LABEL:
            return NO_LABEL
        if self.is_in_doubt(label):
            return None
        try:
            if option is None:
                return question.parse_known(label, item)
            if not question.labels():
                return question.parse_known(option, item)
            value = option_named(question, option)
            return value if item is NO_ITEM or value in question.offered(item) else None
        except ValueError:
            return NO_LABEL if option is None and is_gap(label) else None


def option_named(question: Question, name: str) -> str:
    """The right side of a match as it is stored, or ValueError with what would be right."""
    if not name.strip():
        return NO_LABEL
    if not (labels := question.labels()):
        return str(question.parse_known(name, NO_ITEM))
    spellings = [*((value, value) for value in labels), *((text, value) for value, text in labels.items())]
    return find_spelling(name, spellings, labels)


def impossible_matches(question: Question) -> dict[str, str]:
    """By label, what is wrong with each entry of the question's `match` that names no answer to it."""
    problems = {}
    for label, name in question.match.items():
        try:
            option_named(question, name)
        except ValueError as wanted:
            problems[label] = f"{label[:60]!r} is matched to {name[:60]!r}, which is not {wanted}"
    return problems


def _tidy(label: str) -> str:
    return " ".join(label.split())
