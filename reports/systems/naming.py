"""Puts systems' names on an item for researchers, and keeps them off it for adjudicators."""

from django.utils.crypto import salted_hmac

from annotation.models import Item, Study
from annotation.questions.base import Question
from annotation.questions.ranked import mixes_systems, systems_in, winner_and_loser
from annotation.studies.scopes import systems_of
from tabular.table import column_name


def titled(study: Study, item: Item, column: str, heading: str) -> str:
    """A field's heading. That of an output is its system, unless that is a known answer, which viewers lack."""
    systems = systems_of(study)
    if not systems or systems.names.get(column) in {question.reference for question in study.task.questions}:
        return heading
    return systems_in(systems, item.fields).get(column, heading)


def option_names(study: Study, question: Question, item: Item) -> dict[str, str]:
    """By each option that stands for one of the item's outputs, its system. Empty for any other question."""
    systems = systems_of(study)
    if not (systems and mixes_systems(question, systems) and (judging := question.judging(systems.names))):
        return {}
    written, names = systems_in(systems, item.fields), {}
    for value, label in question.labels().items():
        if (
            name := written.get(column_name(value))
            or winner_and_loser(judging, value, systems, item.fields)[0]
        ):
            _, has_grade, grade = label.partition(": ")
            names[value] = f"{name}: {grade}" if has_grade else name
    return names


def blind_key(study: Study, item: Item) -> str:
    """The item's key, or a stand-in where that may name its system, as in a table that was imported as it stood."""
    if not systems_of(study) or study.dataset.columns.systems:
        return item.key
    return salted_hmac("item", item.key, algorithm="sha256").hexdigest()[:6]
