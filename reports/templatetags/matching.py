"""The form on which a collaborator matches a question's known labels to its options."""

from typing import Any

from django import template
from django.core.paginator import Paginator

from annotation.models import Study
from annotation.studies.matching import state_of
from modeling.models import WRONG
from reports.figures.matches import labels_of, page_size

register = template.Library()


@register.simple_tag
def matching(study: Study, key: str, number: str | None = None) -> dict[str, Any]:
    """What templates/report/match_form.html shows: one page of the labels."""
    question = study.task.question(key)
    labels, names = labels_of(study, question), question.labels()
    page = Paginator(labels, page_size(question)).get_page(number)
    menu = {value: name if name == value else f"{name} ({value})" for value, name in names.items()}
    return {
        "question": question,
        "round": study.round,
        "seen": state_of(question),
        "page": page,
        "rows": [(row, menu.get(row.option or "", row.option)) for row in page],
        "menu": list(menu.items()),
        "values": list(menu),
        "unmatched": sum(row.option is None for row in labels),
    }


@register.filter
def can_be_matched(study: Study, key: str) -> bool:
    """Whether the question has known labels, or a choice for a model's."""
    question = study.task.by_key.get(key)
    if not question:
        return False
    has_wrong = question.is_categorical() and study.runs.filter(settings__has_key=WRONG).exists()
    return bool(question.reference or question.match or has_wrong)
