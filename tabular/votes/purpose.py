"""What votes are read for, which says what to look for in a file."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tabular.reading import Unclear, VoteReading
from tabular.table import column_name

# The key of the one question that a file of plain labels answers.
LABEL_KEY = "label"


class Asked(NamedTuple):
    """A question, as far as a reader needs to know it."""

    # choice, multi, scale, number, text or spans. None is spans or multi for such lists, and else choice.
    kind: str | None = "choice"
    # Only for a study's question: whether a cell is an answer to it, and its options.
    takes: Callable[[str], bool] | None = None
    options: Sequence[str] = ()
    # Says what would be an answer, given a cell that is none.
    wants: Callable[[str], str] | None = None
    # Only for predictions: what the study has matched a label to, which is empty for no label, or else None.
    matched_to: Callable[[str], str | None] | None = None
    # Only for a study's question about spans: the column that is marked, and how to ask of the spans' parts.
    field: str = ""
    parts: Mapping[str, "Asked"] = {}


class Purpose(NamedTuple):
    # By key. None takes every question that the file has, for a study that is yet to be made.
    questions: Mapping[str, Asked] | None = {LABEL_KEY: Asked()}
    # Whether the labels are predictions, and the model's name for a file that gives none.
    predictions: bool = False
    model: str = ""

    def in_columns(self, names: Sequence[str], reading: VoteReading, is_own: bool = False) -> dict[str, str]:
        """By key, the one of these columns or questions that is named for each question."""
        keys, known = list(self.questions or ()), {column_name(name): name for name in names}
        # Without our own marks, a column named `label` is one among the many ways to give one label.
        is_usual = keys == [LABEL_KEY] and not is_own
        if is_usual or (reading.label and [column_name(reading.label)] != list(map(column_name, keys))):
            return {}
        return {key: known[column_name(key)] for key in keys if column_name(key) in known}

    def main_key(self, file_name: str) -> str:
        """The key of the question that a single column of labels answers."""
        keys = list(self.questions or [LABEL_KEY])
        if len(keys) > 1 and LABEL_KEY not in keys:
            raise Unclear(
                f"The study has several questions, and {file_name} has no column named for any",
                "question",
                keys,
            )
        return keys[0] if len(keys) == 1 else LABEL_KEY
