import pytest
from django.core.management import CommandError

from annotation.models import Study
from crowds.models import Entry, Hit, Submission
from crowds.mturk.client import Client
from tests.crowds.hits import do_hits, remote_bonuses, remote_hits
from tests.support.marketplace import MarketWorker
from tests.support.services import until
from tests.support.studies import Visitor, pair_study, statuses, text_study

PUBLISH = ("publish", "study", "--crowd", "mturk", "--yes")


def test_nothing_is_published_without_confirmation(relay, turnout):
    pair_study(6, "study")
    quoted = turnout(*PUBLISH[:-1], "--endpoint", relay.endpoint)
    assert (quoted["published"], quoted["cost"], quoted["fees"]) == (0, 60, 10)
    assert remote_hits() == [] and not Entry.objects.exists()


def test_a_hit_carries_the_studys_terms_and_holds_its_seats(site, turnout):
    study = pair_study(3, "study")
    assert (turnout(*PUBLISH)["published"], turnout(*PUBLISH)["published"]) == (1, 0)
    [hit] = remote_hits()
    assert (hit["Title"], hit["Reward"], hit["MaxAssignments"]) == (study.title, "0.05", 5)
    assert hit["AssignmentDurationInSeconds"] == 900
    assert MarketWorker(site, country="DE").accept_next() is None
    assert Visitor(study).assignment is None


def test_a_page_over_the_limit_stops_everything_before_it_starts(site, turnout):
    text_study(3).dataset.items.filter(key="t2").update(fields={"text": "😀" * 8000})
    with pytest.raises(CommandError, match="65,535 bytes"):
        turnout(*PUBLISH)
    assert remote_hits() == []


def test_the_stored_endpoint_outlives_a_change_of_default(relay, turnout, settings):
    text_study(1)
    turnout(*PUBLISH, "--endpoint", relay.endpoint)
    settings.TURNOUT_MTURK_ENDPOINT, before = "http://127.0.0.1:9", relay.calls["ListHITs"]
    assert turnout("sync", "study")["crowds"][0]["endpoint"] == relay.endpoint
    assert relay.calls["ListHITs"] > before
    with pytest.raises(CommandError, match="already published"):
        turnout(*PUBLISH, "--endpoint", "marketplace")


def test_a_bad_answer_is_set_aside_and_replaced_once_it_is_rejected(site, turnout):
    study = text_study(1, votes_per_item=2)
    turnout(*PUBLISH)
    [bad] = do_hits(MarketWorker(site), "Maybe")
    do_hits(MarketWorker(site))
    assert turnout("sync", "study")["votes"] == 1
    assert "not one of its choices" in Submission.objects.get(remote_id=bad).set_aside
    assert remote_hits()[0]["MaxAssignments"] == 2
    turnout("review", "study", "--reject", bad, "--reason", "No answer was given.")
    do_hits(MarketWorker(site))
    assert turnout("sync", "study")["votes"] == 2
    assert turnout("review", "study", "--approve-all")["paid"] == 2 * study.reward


def test_rejected_votes_leave_the_count_and_a_rejection_can_be_overturned(site, turnout):
    study = text_study(1, votes_per_item=1)
    turnout(*PUBLISH)
    [first] = do_hits(MarketWorker(site), "IQ")
    turnout("sync", "study")
    turnout("review", "study", "--reject", first, "--reason", "Done in one second.")
    do_hits(MarketWorker(site), "RQ")
    turnout("sync", "study")
    assert statuses(study) == {"rejected": 1, "counted": 1}
    assert turnout("review", "study", "--approve", first)["paid"] == study.reward
    assert statuses(study) == {"late": 1, "counted": 1}


def test_work_is_credited_to_whom_the_crowd_names(site, turnout):
    study = text_study(1)
    turnout(*PUBLISH)
    worker = MarketWorker(site)
    do_hits(worker, opened_by="ASOMEONEELSE")
    turnout("sync", "study")
    assert study.votes.get().worker.outside_id == worker.worker_id
    assert "another worker" in Submission.objects.get().warning


def test_a_bonus_of_five_is_five_cents_once_and_a_block_holds(site, turnout):
    text_study(2)
    turnout(*PUBLISH)
    worker = MarketWorker(site)
    [assignment] = do_hits(worker, most=1)
    turnout("sync", "study")
    for _ in range(2):
        turnout("review", "study", "--bonus", worker.worker_id, "--amount", "0.05", "--reason", "Thanks")
    assert [bonus["BonusAmount"] for bonus in remote_bonuses(assignment)] == ["0.05"]
    turnout("review", "study", "--block", worker.worker_id, "--reason", "Enough")
    assert worker.accept_next() is None


def test_an_approval_made_elsewhere_stands_in_the_ledger(site, turnout):
    study = text_study(1)
    turnout(*PUBLISH)
    Client("marketplace").call("approve_assignment", AssignmentId=do_hits(MarketWorker(site))[0])
    assert (
        turnout("sync", "study")["paid"]
        == turnout("review", "study", "--approve-all")["paid"]
        == study.reward
    )


def test_pausing_gives_the_seats_back_and_publishing_revives_the_same_hits(site, turnout):
    study = text_study(2, votes_per_item=2)
    turnout(*PUBLISH)
    do_hits(MarketWorker(site))
    assert turnout("stop", "study", "--pause")["crowds"][0]["open_places"] == 0
    assert MarketWorker(site).accept_next() is None
    assert list(study.pages.values_list("free_seats", flat=True)) == [1, 1]
    turnout(*PUBLISH)
    do_hits(MarketWorker(site))
    assert turnout("sync", "study")["votes"] == 4
    assert [hit["MaxAssignments"] for hit in remote_hits()] == [2, 2]


def test_a_hit_is_deleted_only_after_its_work_is_fetched_and_decided(site, turnout):
    study = text_study(2)
    turnout(*PUBLISH)
    do_hits(MarketWorker(site), most=1)
    turnout("stop", "study", "--delete")
    assert len(remote_hits()) == study.votes.count() == 1
    turnout("review", "study", "--approve-all")
    assert remote_hits() == [] and set(Hit.objects.values_list("state", flat=True)) == {"deleted"}


def test_sync_runs_by_itself_and_stops_when_all_is_settled(site, turnout, celery_worker):
    study = text_study(1, votes_per_item=1)
    turnout(*PUBLISH, "--auto-approve-days", 0)
    celery_worker("crowds")
    do_hits(MarketWorker(site))
    until(study.publications.filter(next_sync_at=None).exists)
    assert statuses(study) == {"counted": 1}


def test_a_study_in_pounds_is_refused(site, turnout):
    text_study()
    Study.objects.update(currency="GBP")
    with pytest.raises(CommandError, match="pays in USD"):
        turnout(*PUBLISH)
