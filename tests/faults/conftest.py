import os
from contextlib import ExitStack

import pytest
from django.core.management import call_command
from django.db import connection

from tests.faults.machine import Machine
from tests.faults.traffic import Traffic
from tests.support.services import Postgres, Redis, until

# Machines cannot share SQLite, so this belongs to the run on PostgreSQL and Redis.
collect_ignore = [] if os.environ.get("REDIS_URL") else ["test_machines.py"]


@pytest.fixture
def services(transactional_db, monkeypatch, settings):
    """A PostgreSQL and a Redis for this test alone to kill, in place of the run's. None on SQLite."""
    if connection.vendor == "sqlite":
        yield {}
        return
    with ExitStack() as stack:
        own = {"postgres": Postgres(), "redis": Redis()}
        for service in own.values():
            stack.callback(service.remove)
            service.start()
        own["postgres"].create_database()
        patch = stack.enter_context(monkeypatch.context())
        patch.setenv("DATABASE_URL", own["postgres"].url)
        patch.setenv("REDIS_URL", own["redis"].url)
        patch.setitem(connection.settings_dict, "PORT", own["postgres"].port)
        connection.close()
        stack.callback(connection.close)
        call_command("migrate", verbosity=0)
        yield own


@pytest.fixture
def machines(transactional_db, tmp_path):
    """Makes a machine of a given name. Its log is shown if the test fails."""
    made = []

    def make(name, **env):
        made.append(Machine(tmp_path / name, **env))
        return made[-1]

    yield make
    for machine in made:
        machine.kill()
        if machine.log.exists():
            print(machine.log.read_text(errors="replace")[-20_000:])


@pytest.fixture
def server(services, machines, settings):
    """`turnout serve` with its Celery workers."""
    machine = machines("server", TURNOUT_JOB_LAPSE_SECONDS="1")
    settings.TURNOUT_INTERNAL_URL = machine.url
    machine.serve()
    return machine


@pytest.fixture
def traffic(server):
    traffic = Traffic(server.url)
    until(server.health, 60)
    try:
        traffic.start()
        yield traffic
    finally:
        traffic.abandon()
