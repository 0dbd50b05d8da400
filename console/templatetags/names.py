from django import template

from annotation.models import Item, Study, Worker
from reports.systems.naming import blind_key

register = template.Library()


@register.filter
def named(worker: Worker | None, names: dict[str, str]) -> str:
    """A worker's name if it is among the `known_names`, and else their pseudonym."""
    return names.get(worker.pseudonym, worker.pseudonym) if worker else ""


@register.filter
def key_in(item: Item, study: Study) -> str:
    """What to call an item for someone who is to judge it."""
    return blind_key(study, item)
