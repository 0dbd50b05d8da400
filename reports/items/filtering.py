"""The items that an address's filters match, for whatever acts on them."""

from django.http import QueryDict

from annotation.models import Study
from reports.items.query import read_query


def chosen_ids(study: Study, address: QueryDict, role: int) -> list[int]:
    """The ids of all the items that match, as things stand now, in the table's order."""
    from reports.items.selecting import Selection
    from reports.items.table import Table

    query = read_query(address)
    return Selection(Table(study, role, query.round, exact=True), query).item_ids()
