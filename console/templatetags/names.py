from django import template

from annotation.models import Worker

register = template.Library()


@register.filter
def named(worker: Worker | None, names: dict[str, str]) -> str:
    """A worker's name if it is among the `known_names`, and else their pseudonym."""
    return names.get(worker.pseudonym, worker.pseudonym) if worker else ""
