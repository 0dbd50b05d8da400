"""Each call that costs money is spoiled in each way, over HTTP. None may happen twice, or not at all."""

import time

import pytest

from annotation.models import Worker
from crowds import decisions
from crowds.models import Entry, Publication, Submission
from crowds.publishing import propose, publish
from crowds.syncing import sync_now
from errors import UserError
from jobs.queueing import wait_for
from tests.crowds.hits import age_request_tokens, do_hits, remote_bonuses, remote_hits
from tests.support.marketplace import MarketWorker
from tests.support.services import until
from tests.support.studies import text_study

CALLS = [
    "CreateHITWithHITType",
    "ApproveAssignment",
    "RejectAssignment",
    "CreateAdditionalAssignmentsForHIT",
    "SendBonus",
]


def run_study(site, relay, sync):
    study = text_study(2, votes_per_item=1)
    publish(*propose(study, "mturk", relay.endpoint))
    sync()
    good, bad = do_hits(MarketWorker(site))
    sync()
    decisions.approve(Submission.objects.filter(remote_id=good))
    decisions.reject(Submission.objects.filter(remote_id=bad), "It was left blank.")
    decisions.bonus(Worker.objects.all(), 25, "Thanks")
    sync()
    assert not relay.faults
    assert sorted(hit["MaxAssignments"] for hit in remote_hits()) == [1, 2]
    assert [b["BonusAmount"] for b in remote_bonuses(good) + remote_bonuses(bad)] == ["0.25"]
    assert set(Entry.objects.values_list("state", flat=True)) == {"done"}
    payments = Entry.objects.filter(action__in=Entry.PAYMENTS).values_list("amount", "fee")
    assert sorted(payments) == [(15, 3), (25, 5)]


@pytest.mark.parametrize("how", ["request lost", "reply lost", "fault after", "throttle"])
def test_a_spoiled_call_happens_once_even_after_its_token_has_lapsed(site, relay, how):
    for call in CALLS:
        relay.spoil(call, how, then=age_request_tokens)
    run_study(site, relay, lambda: sync_now(Publication.objects.get()))


def test_a_worker_that_is_killed_in_each_call_leaves_it_done_once(site, relay, celery_worker, monkeypatch):
    monkeypatch.setenv("TURNOUT_JOB_LAPSE_SECONDS", "0.7")
    workers = [celery_worker("crowds")]

    def kill():
        workers[-1].kill()
        age_request_tokens()
        workers.append(celery_worker("crowds"))

    def sync():
        for _ in range(2):  # The first may have begun before the latest change.
            before = Publication.objects.get().synced_at
            until(lambda before=before: Publication.objects.get().synced_at != before, 90)

    for call in CALLS:
        relay.spoil(call, "reply lost", then=kill)
    run_study(site, relay, sync)
    assert len(workers) == 6


def test_a_reply_that_times_out_leaves_the_entry_unknown_until_the_state_is_read(
    site, relay, turnout, settings
):
    settings.TURNOUT_CROWD_TIMEOUT_SECONDS = 1
    study = text_study(1)
    relay.spoil("CreateHITWithHITType", "reply lost", then=lambda: time.sleep(1.5))
    for after in range(4):
        relay.spoil("ListHITs", "request lost", after)
    with pytest.raises(UserError, match="did not reply"):
        wait_for(publish(*propose(study, "mturk", relay.endpoint)))
    assert Entry.objects.get().state == "unknown"
    assert (
        turnout("sync", "study")["published"]
        == len(remote_hits())
        == relay.calls["CreateHITWithHITType"]
        == 1
    )


def test_a_call_that_was_only_slow_is_recognised_when_sent_again(site, turnout):
    text_study(1)
    turnout("publish", "study", "--crowd", "mturk", "--yes")
    Entry.objects.update(state="intended")
    assert turnout("sync", "study")["published"] == len(remote_hits()) == 1
