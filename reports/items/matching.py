"""Whether an answer or a field is what a filter asks for."""

import math
import operator
import re

import polars as pl

from annotation.questions.base import Question
from errors import UserError
from reports.items.answers import as_number, encoded, is_measured, is_ordered

COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}


def field_matches(value: str) -> pl.Expr:
    """A cell that has these words, is exactly `=words`, or is a number such as `3` or `>=3`."""
    text, number = pl.col("text"), pl.col("number")
    compared = _compared(number, value)
    as_text = (
        text == value[1:].strip().lower()
        if value[0] == "="
        else text.str.contains(value.lower(), literal=True)
    )
    if compared is None:
        return as_text
    # Long ids are numbers too, of which a float keeps only the start.
    is_long = value[0] not in "<>" and len(value) > 15
    return as_text if is_long else pl.when(number.is_not_null()).then(compared).otherwise(as_text)


def answer_matches(question: Question, value: str) -> pl.Expr:
    """An `answer` that is this option, has it, or ranks it first; is this number; or has these words."""
    answer, option = pl.col("answer"), option_named(question, value)
    if option is not None:
        if question.is_categorical():
            return answer == encoded(option)
        if is_ordered(question):
            return answer.str.starts_with("[" + encoded(option))
        return answer.str.contains(
            ('"label":' if question.marked_column() else "") + encoded(option), literal=True
        )
    if is_measured(question):
        if (compared := _compared(as_number(answer), value)) is None:
            raise UserError(f"The answers to {question.key} are numbers: give one, or a bound such as >=3.")
        return compared
    if question.labels():
        names = ", ".join(list(question.labels().values())[:20])
        raise UserError(f"The question {question.key} has no option {value!r}: choose from {names}.")
    return answer.str.contains("(?i)" + pl.escape_regex(encoded(value)[1:-1]))


def option_named(question: Question, text: str) -> str | None:
    """The value of the option that has this value or name. Capitals matter only where they tell two apart."""
    labels = question.labels()
    by_name = {name: value for value, name in labels.items()} | {value: value for value in labels}
    return by_name.get(text, {name.lower(): value for name, value in by_name.items()}.get(text.lower()))


def _compared(number: pl.Expr, value: str) -> pl.Expr | None:
    sign, bound = re.split(r"^([<>]?=?)", value, maxsplit=1)[1:]
    try:
        return COMPARISONS[sign or "="](number, float(bound)) if math.isfinite(float(bound)) else None
    except ValueError:
        return None
