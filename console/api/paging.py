"""Pages by id, so that rows which arrive meanwhile are neither missed nor seen twice."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Schema

Row = TypeVar("Row")


class Paging(Schema):
    after: int = Field(0, ge=0, lt=2**63, description="Leave it out, and follow `next`")
    limit: int = Field(1000, ge=1, le=10_000)


class Results(Schema, Generic[Row]):
    results: list[Row]
    next: str | None = Field(description="The address of the next page, if there is one")


def page_of(
    request: HttpRequest, rows: QuerySet[Any], paging: Paging, as_row: Callable[[Any], Any]
) -> dict[str, Any]:
    """A page of results. `rows` gives objects that have an `id`."""
    found = list(rows.filter(id__gt=paging.after).order_by("id")[: paging.limit + 1])
    more = found[paging.limit :] and f"?after={found[paging.limit - 1].id}&limit={paging.limit}"
    return {
        "results": list(map(as_row, found[: paging.limit])),
        "next": request.build_absolute_uri(more) if more else None,
    }


def page_of_rows(
    request: HttpRequest, rows: QuerySet[Any], paging: Paging, *fields: str, **renamed: str
) -> dict[str, Any]:
    """A page of these fields of the rows, some under other names."""
    names = [*fields, *renamed]
    values = rows.values_list("id", *fields, *renamed.values(), named=True)
    return page_of(request, values, paging, lambda row: dict(zip(names, row[1:], strict=True)))
