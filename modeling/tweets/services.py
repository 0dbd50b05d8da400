"""Calls to an outside service: spaced out, retried, and cached. Only a setting of the user's leads here."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import httpx

from errors import UserError
from jobs.progress import Progress
from modeling.cache import keep, recall

TIMEOUT, TRIES, LONGEST_WAIT = 20, 4, 300
FIRST_WAIT = 2.0


class Service:
    """Errors never quote the address, the request or the reply, any of which may hold a key."""

    def __init__(self, name: str, per_minute: float, headers: dict[str, str], progress: Progress) -> None:
        self.name, self.gap, self.headers, self.progress = name, 60 / per_minute, headers, progress
        self.next_call, self.share = 0.0, 0.0

    def answers(self, purpose: str, texts: Sequence[str], ask: Callable[[str], Any]) -> dict[str, Any]:
        """Each answer is kept at once, so a run that stops goes on from there."""
        known = recall(purpose, texts)
        wanted = [text for text in dict.fromkeys(texts) if text not in known]
        with httpx.Client(timeout=TIMEOUT, headers=self.headers) as self.client:
            for done, text in enumerate(wanted):
                self.share = done / len(wanted)
                try:
                    known[text] = ask(text)
                except (ValueError, KeyError, TypeError, AttributeError):
                    raise UserError(f"{self.name} sent a reply that cannot be read.") from None
                keep(purpose, {text: known[text]})
        return known

    def call(self, method: str, url: str, **request: Any) -> httpx.Response:
        for attempt in range(TRIES):
            self._wait_for_turn()
            wait = FIRST_WAIT * 2**attempt
            try:
                reply = self.client.request(method, url, **request)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                problem = type(error).__name__
            else:
                if reply.status_code != 429 and reply.status_code < 500:
                    return reply
                problem = f"HTTP {reply.status_code}"
                if (asked := reply.headers.get("Retry-After", "")).isdecimal():
                    wait = int(asked)
            if wait > LONGEST_WAIT:
                break
            self.next_call = max(self.next_call, time.monotonic() + wait)
        raise UserError(f"{self.name} is not answering ({problem}). Its answers so far are kept: try later.")

    def read(self, reply: httpx.Response, advice: str = "") -> Any:
        if not reply.is_success:
            raise UserError(f"{self.name} refused the request (HTTP {reply.status_code}). {advice}".strip())
        return reply.json()

    def _wait_for_turn(self) -> None:
        while True:
            self.progress(self.share, f"asking {self.name}")
            if (left := self.next_call - time.monotonic()) <= 0:
                break
            time.sleep(min(left, 1))
        self.next_call = time.monotonic() + self.gap
