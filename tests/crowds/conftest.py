import pytest

from crowds import syncing
from crowds.mturk import client
from crowds.prolific import client as prolific_client
from tests.support.relay import Relay, running


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(syncing, "PAUSES_AFTER_NO_REPLY", (0,) * 4)
    monkeypatch.setattr(client, "PAUSES_WHEN_THROTTLED", (0.01,) * 3)
    monkeypatch.setattr(prolific_client, "PAUSES_BETWEEN_READS", (0,))


@pytest.fixture
def relay(site, settings, monkeypatch):
    """The marketplace as an outside endpoint, behind a relay that can spoil calls."""
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", settings.TURNOUT_MARKETPLACE_KEY[0])
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", settings.TURNOUT_MARKETPLACE_KEY[1])
    with running(Relay(site)) as server:
        server.endpoint = f"{server.url}/mturk/api"
        yield server
