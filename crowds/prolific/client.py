"""Prolific's API over HTTP, with its errors sorted by what they mean for the ledger."""

import time
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx
from django.conf import settings

from crowds.base import NoReply, NotYet, Refused
from errors import UserError

PAUSES_BETWEEN_READS = (0.5, 1, 2)


class BadToken(NotYet):
    """The token is wrong or revoked. Calls wait until it has been replaced."""


class NotFound(Refused):
    """Prolific has no such thing."""


@cache
def _connections() -> httpx.Client:
    return httpx.Client()


class Client:
    def __init__(self, endpoint: str) -> None:
        if not settings.TURNOUT_PROLIFIC_TOKEN:
            raise UserError("Set TURNOUT_PROLIFIC_TOKEN to your Prolific API token, for the server too.")
        self.endpoint = endpoint

    def get(self, path: str, **query: Any) -> Any:
        for pause in PAUSES_BETWEEN_READS:
            try:
                return self._request("GET", path, params=query)
            except BadToken:
                raise
            except (NoReply, NotYet):
                time.sleep(pause)
        return self._request("GET", path, params=query)

    def write(self, path: str, body: dict[str, Any] | None = None, method: str = "POST") -> Any:
        """Sent once: Prolific has no way to recognise a repeat."""
        return self._request(method, path, json=body)

    def listed(self, path: str, **query: Any) -> Iterator[dict[str, Any]]:
        """A page past the end is an error, so this goes on only while a next one is named."""
        while True:
            page = self.get(path, **query)
            yield from page.get("results") or []
            following = ((page.get("_links") or {}).get("next") or {}).get("href")
            if not following:
                return
            # Only its query, so that the token never goes to another host.
            query |= dict(parse_qsl(urlsplit(following).query))

    def _request(self, method: str, path: str, **content: Any) -> Any:
        try:
            reply = _connections().request(
                method,
                f"{self.endpoint}/{path}/",
                headers={"Authorization": f"Token {settings.TURNOUT_PROLIFIC_TOKEN}"},
                timeout=settings.TURNOUT_CROWD_TIMEOUT_SECONDS,
                **content,
            )
        except httpx.HTTPError:
            raise NoReply("Prolific did not reply.") from None
        if reply.status_code == 429:
            raise NotYet("Prolific asks us to slow down.")
        if reply.is_client_error:
            kind = {401: BadToken, 404: NotFound}.get(reply.status_code, Refused)
            raise kind(f"Prolific answered {reply.status_code}: {_detail(reply)}")
        if not reply.is_success:
            raise NoReply(f"Prolific answered {reply.status_code}.")
        try:
            return reply.json() if reply.content else None
        except ValueError:
            raise NoReply("Prolific's reply could not be read.") from None


def _detail(reply: httpx.Response) -> str:
    try:
        body = reply.json()
        error = body.get("error", body)
        detail = error.get("detail") or error.get("title") or error.get("message")
    except (ValueError, AttributeError):
        detail = reply.reason_phrase
    return str(detail).replace(settings.TURNOUT_PROLIFIC_TOKEN, "[token]")[:500]
