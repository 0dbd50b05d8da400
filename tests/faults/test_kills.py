"""kill -9 under load. TURNOUT_TEST_SEED gives another order and other moments, and TURNOUT_TEST_KILLS more."""

import os
import random
import time
from functools import partial

from django.db import connection

from tests.faults.checks import assert_unharmed
from tests.support.services import kill, until

SEED = int(os.environ.get("TURNOUT_TEST_SEED", 0))
KILLS_OF_EACH = int(os.environ.get("TURNOUT_TEST_KILLS", 2))


def kill_web(server):
    """And at once a replacement too, which Granian by itself takes for a crash loop."""
    kill(server.parts()[0])
    kill(server.parts()[0][:1])


def kill_celery(server):
    kill(server.parts()[1])


def kill_server(server):
    server.kill()
    server.serve()
    until(server.health, 60)


def kill_service(service):
    service.kill()
    service.start()
    connection.close()


def test_nothing_is_lost_or_paid_twice_whatever_is_killed(services, server, traffic):
    draw = random.Random(SEED)
    # Turnout is slow to start, so where the services take their share of the time it is killed once less.
    faults = [partial(fault, server) for fault in (kill_web, kill_celery, kill_server)]
    faults *= KILLS_OF_EACH - bool(services)
    faults += [partial(kill_service, service) for service in services.values()] * KILLS_OF_EACH
    draw.shuffle(faults)

    until(traffic.publication.hits.filter(state="live").exists, 60)
    kill_celery(server)  # While the HITs are being made.
    for number, fault in enumerate(faults):
        if number % 5 == 0:
            traffic.train()
        traffic.wait_for_votes()
        traffic.pay()
        time.sleep(draw.uniform(0, 0.2))
        fault()
    assert_unharmed(traffic, server)
    assert all(voter.refusals for voter in traffic.by_link)
