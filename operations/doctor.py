"""Checks a live install: its stored data, and how it is set up."""

import shutil
import stat
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core import checks
from django.db import connection

from annotation import sql
from operations.invariants import broken_invariants, loose_ends
from operations.media_files import missing_files, stray_folders

LITTLE_SPACE = 500 * 10**6


def examine() -> dict[str, Any]:
    """What is broken in this install, and what deserves a look."""
    problems = [*broken_invariants(), *missing_files(), *_failing_parts()]
    return {
        "ok": not problems,
        "problems": problems,
        "warnings": [*loose_ends(), *stray_folders(), *_risky_settings()],
    }


def _failing_parts() -> Iterator[str]:
    """A sentence for each service or library that does not work."""
    import botocore.session
    import redis

    if connection.vendor == "sqlite" and (verdict := sql.rows("PRAGMA quick_check")[0][0]) != "ok":
        yield f"The database file is damaged: {verdict}"
    try:
        if settings.REDIS_URL:
            redis.from_url(settings.REDIS_URL, socket_timeout=3, socket_connect_timeout=3).ping()
    except (redis.RedisError, ValueError):
        yield "Redis does not answer at REDIS_URL."
    if "mturk" not in botocore.session.get_session().get_available_services():
        yield "This botocore has dropped MTurk: reinstall Turnout, which asks for one that has it."


def _risky_settings() -> Iterator[str]:
    """A sentence for each setting that puts data at risk."""
    home = settings.TURNOUT_HOME
    if (free := shutil.disk_usage(home).free) < LITTLE_SPACE:
        yield f"Only {free // 10**6:,} MB are free beside {home}."
    for path in (home / "secret_key", home / "turnout.sqlite3"):
        if path.exists() and all(stat.S_IMODE(each.stat().st_mode) & 0o077 for each in (path, home)):
            yield f"Other users of this machine can read {path}."
    if settings.TURNOUT_URL.startswith("https:"):
        yield from (
            message.msg for message in checks.run_checks(include_deployment_checks=True, tags=["security"])
        )
    elif settings.TURNOUT_URL:
        yield "TURNOUT_URL is not https, so logins and workers' links cross the network in the clear."
