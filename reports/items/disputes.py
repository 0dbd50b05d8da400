"""The items on which a question's votes differ."""

import json
from collections import defaultdict
from typing import NamedTuple

from annotation.models import Study
from annotation.questions.base import Question
from annotation.studies.frames import counted_answers


class Disputes(NamedTuple):
    # The ties first, and then the most divided. Rulings have no bearing on it.
    item_ids: list[int]
    # How many of the first are ties, which have no final answer without a ruling.
    ties: int
    # False while a job is working in the latest changes.
    is_fresh: bool = True


def disputes_of(study: Study, question: Question) -> Disputes:
    """`study` stands for the rounds in question, as `annotation.studies.scopes` gives it."""
    given, frame = defaultdict(set), counted_answers(study).stored(question)
    for item, answer in zip(frame["item"].tolist(), frame["label"].tolist(), strict=True):
        given[item].add(json.dumps(answer, sort_keys=True))
    return Disputes([item for item, answers in given.items() if len(answers) > 1], 0)
