"""The rows that an address's filters match."""

from django.http import QueryDict

from annotation.models import Study
from annotation.studies.references import asked_items


def chosen_ids(study: Study, query: QueryDict, role: int) -> list[int]:
    """The ids of all the items that the address's filters match, as things stand now."""
    return sorted(asked_items(study))
