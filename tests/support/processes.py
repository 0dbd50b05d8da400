"""Turnout's own commands, as other processes."""

import json
import subprocess
import sys
from contextlib import contextmanager

TURNOUT = [sys.executable, "-m", "turnout"]


@contextmanager
def serving(*arguments, command=(*TURNOUT, "serve"), **options):
    """Yields what the server printed, with its `process` and its `url`."""
    process = subprocess.Popen(
        [*command, "--port", "0", "--json", *arguments], stdout=subprocess.PIPE, **options
    )
    try:
        printed = json.loads(process.stdout.readline())
        yield {**printed, "process": process, "url": printed["address"].rstrip("/")}
    finally:
        process.terminate()
        process.wait(20)
        process.stdout.close()
