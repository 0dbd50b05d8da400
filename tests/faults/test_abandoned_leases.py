"""Many leases, of which some are abandoned. TURNOUT_TEST_VOTES gives a longer run."""

import os
import random

from annotation.work import leasing, voting
from annotation.work.answering import item_field
from annotation.work.workers import admit
from operations.doctor import examine
from tests.faults.checks import assert_votes_kept
from tests.support.studies import expire_leases, text_study

ABANDONED, SENT_LATE = 0.15, 0.2
AT_ONCE = 40
VOTES = int(os.environ.get("TURNOUT_TEST_VOTES", 20_000))


def test_votes_fill_every_item_exactly_though_leases_are_abandoned(transactional_db):
    draw = random.Random(0)
    study = text_study(VOTES // 10, items_per_page=50, votes_per_item=10)
    acknowledged, abandoned, stale = {}, 0, []

    def submit(worker_id, lease):
        labels = draw.choices(list(study.task.only.labels()), k=len(lease.item_ids))
        form = {item_field(position): label for position, label in enumerate(labels)}
        with leasing.turn(study.id, worker_id) as (current, worker):
            voting.submit(current, worker, *voting.find_assignment(worker, lease.assignment_id), form)
        acknowledged[lease.assignment_id] = labels

    present = [admit(study, "link", f"first-{n}").id for n in range(AT_ONCE)]
    while True:
        held = {}
        for worker_id in present:
            with leasing.turn(study.id, worker_id) as (current, worker):
                if lease := leasing.lease_page(current, worker):
                    held[worker_id] = lease
        if not held:
            break
        # By now others may hold the seats of these forgotten tabs.
        while stale:
            submit(*stale.pop())
        for worker_id, lease in held.items():
            if draw.random() >= ABANDONED:
                submit(worker_id, lease)
                continue
            abandoned += 1
            present[present.index(worker_id)] = admit(study, "link", f"next-{abandoned}").id
            if draw.random() < SENT_LATE:
                stale.append((worker_id, lease))
        expire_leases()

    assert_votes_kept(study, acknowledged)
    assert study.votes.filter(status="counted").count() == VOTES
    assert study.votes.filter(status="late").exists() and abandoned > 0.1 * study.assignments.count()
    assert examine()["problems"] == []
