"""Finds and masks the handles of Twitter, Bluesky and Reddit."""

import re

# Not after a letter or digit, which would make it an email address or part of a word.
HANDLE = re.compile(
    r"(?<![A-Za-z0-9_])(?:(?P<reddit>[@＠]?(?i:u|user)/)(?:[\w-]|\\_){3,}"
    r"|(?:[@＠]\w+(?:(?:\.[\w-]+)*\.social\b)?)+)"
)


def stand_in(handle: re.Match[str]) -> str:
    return f"{handle['reddit'] or '@'}user"


def mask_handles(text: str) -> str:
    """Replace each @name and u/name with a neutral one."""
    return HANDLE.sub(stand_in, text)
