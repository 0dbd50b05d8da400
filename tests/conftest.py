import io
import json
import os
from pathlib import Path

import pytest
from django.core.management import call_command
from hypothesis import settings as hypothesis_settings

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis_settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent


def missing(what):
    """Skip where something outside the project is absent, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")


@pytest.fixture
def real_data():
    """The folder of real files, which may not be copied into the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data files are not beside this checkout")
    return folder


@pytest.fixture
def turnout(db):
    """Run a command with --json, and return what it printed."""

    def run(*arguments):
        out = io.StringIO()
        call_command(*map(str, arguments), "--json", stdout=out, stderr=io.StringIO())
        return json.loads(out.getvalue())

    return run
