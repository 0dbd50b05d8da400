import io
import json
import os
import shutil
import subprocess
from http.cookiejar import CookieJar, DefaultCookiePolicy
from pathlib import Path

import httpx
import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from annotation.models import Study
from annotation.studies.sharing import share
from tests.support.processes import TURNOUT, serving
from tests.support.prolific import FakeProlific
from tests.support.relay import Relay, running

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None
)
hypothesis_settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent


# Where the database or the broker decides the outcome. CI runs these on both.
ON_BOTH = (
    *("annotation/", "faults/", "jobs/", "operations/", "stateful/"),
    *("crowds/test_contract.py", "crowds/test_exactly_once.py", "turnout/test_backup.py"),
    *("reports/test_item_index.py", "console/test_items.py"),
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        has_database = {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker(
            "django_db"
        )
        if has_database and item.nodeid.removeprefix("tests/").startswith(ON_BOTH):
            item.add_marker("both")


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


@pytest.fixture
def staff(client, django_user_model):
    """A client that is logged in as a researcher."""
    client.force_login(django_user_model.objects.create_superuser("researcher"))
    return client


@pytest.fixture
def researcher(db):
    """Makes a researcher who is no superuser, with a role in each of some studies, and returns their client."""

    def log_in(name, **roles):
        client = Client()
        client.force_login(User.objects.create_user(name, is_staff=True))
        for study, role in roles.items():
            share(Study.objects.get(name=study), name, role)
        return client

    return log_in


@pytest.fixture
def bring(turnout, tmp_path):
    """Imports this text as a file of votes."""

    def run(study, text):
        (tmp_path / "votes.csv").write_text(text)
        return turnout("import_votes", study, tmp_path / "votes.csv")

    return run


@pytest.fixture
def console(staff, site, browser):
    """Opens a tab in which the researcher is logged in."""

    def new_tab(**options):
        page = browser(base_url=site, **options)
        page.context.add_cookies(
            [{"name": "sessionid", "value": staff.cookies["sessionid"].value, "url": site}]
        )
        return page

    return new_tab


@pytest.fixture(scope="session")
def _server(django_db_setup):
    with serving("--no-workers", "--processes", "4") as server:
        yield server["url"]


@pytest.fixture
def site(_server, transactional_db):
    """The address of `turnout serve` with four web processes, on the tests' database."""
    return _server


@pytest.fixture
def http(site):
    no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
    with httpx.Client(base_url=site, timeout=60, trust_env=False, cookies=no_cookies) as client:
        yield client


@pytest.fixture
def prolific(site, settings):
    """A fake Prolific, behind a relay that can spoil calls."""
    with (
        running(FakeProlific(settings.TURNOUT_PROLIFIC_TOKEN)) as fake,
        running(Relay(fake.url)) as fake.relay,
    ):
        settings.TURNOUT_PROLIFIC_ENDPOINT = f"{fake.relay.url}/api/v1"
        yield fake
    assert fake.violations == []


@pytest.fixture
def celery_worker(transactional_db):
    """Starts a real Celery worker on a queue, and returns its process."""
    started = []

    def start(queue):
        started.append(subprocess.Popen([*TURNOUT, "worker", queue]))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def _chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def browser(_chromium):
    """Opens a tab in a new profile. A script error on any page fails the test."""
    errors = []

    def new_tab(**options):
        page = _chromium.new_context(**options).new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield new_tab
    for context in _chromium.contexts:
        context.close()
    assert errors == []
