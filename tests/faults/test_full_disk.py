"""A limit of no bytes on each file stands in for a full disk, which would take privileges to make."""

import errno
import resource

import pytest
from django.db import connection

from errors import UserError
from jobs.queueing import enqueue, wait_for
from tests.faults.checks import assert_unharmed
from tests.support.services import until


def wait_for_refusals(traffic):
    before = {voter: voter.refusals for voter in traffic.by_link}
    until(lambda: all(voter.refusals > count + 2 for voter, count in before.items()), 60)


def test_votes_are_refused_while_the_disk_is_full_and_taken_again_afterwards(services, server, traffic):
    postgres, processes = services.get("postgres"), server.parts()
    traffic.pay()

    server.limit_files(0)
    if postgres:
        postgres.forbid_writing()
    wait_for_refusals(traffic)
    acknowledged = traffic.pages_acknowledged()
    wait_for_refusals(traffic)
    assert traffic.pages_acknowledged() == acknowledged

    server.limit_files(resource.RLIM_INFINITY)
    if postgres:  # It stops when it cannot write its log, and its supervisor starts it again.
        postgres.kill()
        postgres.start()
        connection.close()
    assert_unharmed(traffic, server)
    assert server.parts() == processes


def save_a_model(progress):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_job_whose_files_do_not_fit_says_so(transactional_db, settings):
    settings.TURNOUT_JOBS = {"save": ("compute", f"{__name__}.save_a_model")}
    with pytest.raises(UserError, match="The disk is full"):
        wait_for(enqueue("save", "Save a model"))
