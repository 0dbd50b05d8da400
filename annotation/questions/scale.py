"""Rate a text on an ordered scale. Its labels are numbers, so reports also give the ordinal figures."""

from annotation.models import Dataset, Item, Study
from annotation.questions.base import Choice, TaskKind


def choices(study: Study, item: Item, order: str) -> list[Choice]:
    return [
        Choice(
            label["value"],
            label["value"],
            " ".join([label["name"] * (label["name"] != label["value"]), label["help"]]).strip(),
        )
        for label in study.labels
    ]


KIND = TaskKind(
    "Rate on a scale",
    Dataset.Kind.TEXTS,
    choices,
    start={
        "question": "How would you rate it?",
        "labels": ["Very poor", "Poor", "Fair", "Good", "Very good"],
    },
)
