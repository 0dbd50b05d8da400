"""One authenticated call, and what many operations do with it: limits, paging and request tokens."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from marketplace.errors import RequestError
from marketplace.models import Requester, RequestToken

Reply = dict[str, Any]
Row = TypeVar("Row", bound=Model)

USUAL_PAGE_SIZE = 10
TOKEN_LIFE = timedelta(hours=24)


@dataclass(frozen=True)
class Call:
    requester: Requester
    given: dict[str, Any]
    now: datetime

    def __getitem__(self, name: str) -> Any:
        return self.given[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self.given.get(name, default)

    def number(self, name: str, least: int, most: int, default: int | None = None) -> int:
        value = self.get(name, default)
        if not least <= value <= most:
            raise RequestError(f"{name} must be from {least:,} to {most:,}.")
        return value

    def text(self, name: str, longest: int, may_be_blank: bool = True) -> str:
        value = self.get(name, "")
        if len(value) > longest:
            raise RequestError(f"{name} can have at most {longest:,} characters.")
        if not (may_be_blank or value.strip()):
            raise RequestError(f"{name} cannot be blank.")
        return value

    def page(
        self, name: str, rows: QuerySet[Row], describe: Callable[[Row], Reply], newest_first: bool = False
    ) -> Reply:
        """The token is the last row's id, so a page costs the same anywhere, and deletions skip nothing."""
        if token := self.get("NextToken"):
            if not (token.isascii() and token.isdecimal() and len(token) <= 18):
                raise RequestError("The NextToken is not one that this marketplace gave out.")
            rows = rows.filter(**{"id__lt" if newest_first else "id__gt": int(token)})
        size = self.get("MaxResults", USUAL_PAGE_SIZE)
        found = list(rows.order_by("-id" if newest_first else "id")[: size + 1])
        reply = {"NumResults": len(found[:size]), name: [describe(row) for row in found[:size]]}
        if len(found) > size:
            reply["NextToken"] = str(found[size - 1].pk)
        return reply

    def spend_token(self, purpose: str, result: str) -> None:
        """Refuses a repeat. If the operation fails later, its transaction gives the token back."""
        token = self.get("UniqueRequestToken")
        if not token:
            return
        use = {"result": result, "used_at": self.now}
        key = {"requester": self.requester, "purpose": purpose, "token": token}
        earlier = RequestToken.objects.filter(**key).first()
        if not earlier:
            RequestToken.objects.create(**key, **use)
        elif earlier.used_at <= self.now - TOKEN_LIFE:
            RequestToken.objects.filter(id=earlier.id).update(**use)
        elif purpose == "hit":
            raise RequestError(f'The HIT with ID "{earlier.result}" already exists.', "HitAlreadyExists")
        else:
            raise RequestError(
                f'The idempotency token "{token}" has already been processed. Request ID: {earlier.result}.',
                "DuplicateRequest",
            )
