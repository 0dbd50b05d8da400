"""The surveys in aggregate, so coarsely that no count points to a person."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from annotation.plurals import counted
from annotation.questions.base import Question
from reports.figures.distributions import Bin
from reports.questions import figures_class

FEWEST_PEOPLE, SMALLEST_GROUP = 10, 5


def survey_lines(questions: Sequence[Question], sent: Sequence[dict[str, Any]]) -> list[str]:
    """A Markdown list. `sent` has each annotator's `Worker.surveys`."""
    forms = [{k: v for part in each.values() for k, v in part["answers"].items()} for each in sent]
    lines = []
    for question in questions:
        given = [form[question.key] for form in forms if form.get(question.key) is not None]
        lines.append(f"- **{' '.join(question.prompt.split())}** {_summary(question, given)}")
    return lines


def _summary(question: Question, given: list[Any]) -> str:
    if question.is_written():
        return "The answers are not released."
    if question.when:
        return "Withheld, as the number who were asked it would give away their other answers."
    if len(given) < FEWEST_PEOPLE:
        return f"Withheld, as fewer than {FEWEST_PEOPLE} people answered."
    bins = figures_class(question.FIGURES).spread(question, pd.Series(given, dtype=object))
    shown = safe_bins(bins, len(given))
    counts = "; ".join(f"{each.name}: {each.count:,}" for each in shown)
    rest = (
        ""
        if sum(each.count for each in shown) == sum(each.count for each in bins)
        else " Other counts are withheld."
    )
    if not shown:
        return f"{counted(len(given), 'answer')}, whose counts would point to small groups."
    return f"Of {counted(len(given), 'answer')}: {counts}.{rest}"


def safe_bins(bins: Sequence[Bin], people: int) -> list[Bin]:
    """The bins that are no small group, and from which none follows by subtraction."""

    def is_small(count: int) -> bool:
        return 0 < count < SMALLEST_GROUP

    shown = [each for each in bins if each.count >= SMALLEST_GROUP and not is_small(people - each.count)]
    if sum(each.count for each in bins) == people and is_small(people - sum(each.count for each in shown)):
        shown.remove(min(shown, key=lambda each: each.count))
    return shown
