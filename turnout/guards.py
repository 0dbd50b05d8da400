"""Middleware that every request passes: who sent it, how often, how large, and what its page may load."""

import ipaddress
import logging
import re
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest, HttpResponse

POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'"

# Where anyone can knock. A worker's own pages have no limit, so nobody can lock a classmate out of their work.
OPEN_DOORS = ("/s/", "/prolific/", "/hit/", "/login/", "/admin/login/", "/mturk/join/", "/health/")
# For one address, in each web process: a lecture hall arriving at once, and then a steady trickle.
BURST, PER_SECOND = 5000, 20
ADDRESSES_REMEMBERED = 50_000
MAX_UPLOAD_BYTES = 20 * 10**9

Handler = Callable[[HttpRequest], HttpResponse]


def front_door(get_response: Handler) -> Handler:
    allowance: dict[str, tuple[float, float]] = {}

    def may_knock(address: str) -> bool:
        if len(allowance) > ADDRESSES_REMEMBERED:
            allowance.clear()
        now = time.monotonic()
        left, then = allowance.get(address, (BURST, now))
        left = min(left + (now - then) * PER_SECOND, BURST)
        allowance[address] = left - (left >= 1), now
        return left >= 1

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.TURNOUT_URL and (forwarded := request.META.get("HTTP_X_FORWARDED_FOR")):
            # Only a proxy on our own network is believed, and only for the address that it added itself.
            with suppress(ValueError):
                if ipaddress.ip_address(request.META["REMOTE_ADDR"]).is_private:
                    request.META["REMOTE_ADDR"] = forwarded.rpartition(",")[2].strip()
        if request.path.startswith(OPEN_DOORS) and not may_knock(request.META.get("REMOTE_ADDR", "")):
            return _refusal(429, "Too many requests from your network. Please try again in a minute.")
        response = get_response(request)
        framing = "" if getattr(response, "xframe_options_exempt", False) else "; frame-ancestors 'none'"
        response.headers.setdefault("Content-Security-Policy", POLICY + framing)
        return response

    return middleware


def upload_limit(get_response: Handler) -> Handler:
    """Django limits every body but a file's, which it would write to disk for anyone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.content_type == "multipart/form-data":
            length = request.META.get("CONTENT_LENGTH") or "0"
            most = MAX_UPLOAD_BYTES if request.user.is_staff else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            if not length.isdecimal() or int(length) > most:
                return _refusal(413, f"An upload can be at most {most:,} bytes.")
        return get_response(request)

    return middleware


def _refusal(status: int, words: str) -> HttpResponse:
    return HttpResponse(words, "text/plain", status, headers={"Retry-After": "60"} if status == 429 else {})


class WithoutSecrets(logging.Formatter):
    """A worker's address is their credential, and Django names the address of a request that fails."""

    def format(self, record: logging.LogRecord) -> str:
        return re.sub(r"(?<=\s)(/(?:w|m|s|hit|prolific|mturk/\w+))/\S+", r"\1/…", super().format(record))
