"""Pages by id, so that rows which arrive meanwhile are neither missed nor seen twice."""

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


def page_of_rows(
    request: HttpRequest, rows: QuerySet[Any], paging: Paging, *fields: str, **renamed: str
) -> dict[str, Any]:
    names = [*fields, *renamed]
    found = list(
        rows.filter(id__gt=paging.after)
        .order_by("id")
        .values_list("id", *fields, *renamed.values())[: paging.limit + 1]
    )
    more = found[paging.limit :] and f"?after={found[paging.limit - 1][0]}&limit={paging.limit}"
    return {
        "results": [dict(zip(names, row[1:], strict=True)) for row in found[: paging.limit]],
        "next": request.build_absolute_uri(more) if more else None,
    }
