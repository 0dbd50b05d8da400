"""What every paid crowd must do. Each study here has one page, so a submission is one page everywhere."""

from collections import Counter

import pytest

from crowds.catalogue import CROWDS
from crowds.models import Entry, Submission
from tests.crowds.hits import do_hits, remote_bonuses, remote_hits
from tests.crowds.participants import take_part
from tests.support.marketplace import MarketWorker
from tests.support.studies import text_study

pytestmark = pytest.mark.django_db(transaction=True)

REASON = "Both attention checks were failed, though each said in plain words which answer to choose. " * 2


class OnMTurk:
    def __init__(self, request):
        self.site = request.getfixturevalue("site")

    def work(self):
        return next(iter(do_hits(MarketWorker(self.site))), None)

    def places(self):
        return sum(hit["NumberOfAssignmentsAvailable"] for hit in remote_hits())

    def bonuses(self, submission):
        return [round(100 * float(bonus["BonusAmount"])) for bonus in remote_bonuses(submission)]


class OnProlific:
    def __init__(self, request):
        self.fake, self.http = request.getfixturevalue("prolific"), request.getfixturevalue("http")

    def work(self):
        return take_part(self.fake, self.http)["id"] if self.places() else None

    def places(self):
        taken = sum(s["status"] != "REJECTED" for s in self.fake.submissions.values())
        return sum(s["total_available_places"] - taken for s in self.fake.studies if s["status"] == "ACTIVE")

    def bonuses(self, submission):
        return self.fake.submissions[submission]["bonus_payments"]


@pytest.fixture(params=CROWDS)
def crowd(request, turnout):
    crowd = {"mturk": OnMTurk, "prolific": OnProlific}[request.param](request)
    crowd.study = text_study(1, votes_per_item=2)
    crowd.publish = lambda *more: turnout("publish", "study", "--crowd", request.param, *more)
    return crowd


def test_only_confirmation_publishes_and_only_once(crowd):
    quoted = crowd.publish()
    assert (
        quoted["places"] == 2
        and quoted["cost"] == 2 * quoted["reward"] + quoted["fees"]
        and crowd.places() == 0
    )
    assert [crowd.publish("--yes")["published"] for _ in range(2)] == [1, 0]
    assert crowd.places() == 2


def test_work_is_counted_once_and_paid_once(crowd, turnout):
    cost = crowd.publish("--yes")["cost"]
    crowd.work(), crowd.work()
    assert [turnout("sync", "study")["votes"] for _ in range(2)] == [2, 2] and crowd.work() is None
    assert [turnout("review", "study", "--approve-all")["paid"] for _ in range(2)] == [cost, cost]
    assert Counter(Submission.objects.values_list("status", flat=True)) == {"approved": 2}


def test_rejected_work_is_replaced_within_the_budget(crowd, turnout):
    crowd.publish("--yes")
    bad, _ = crowd.work(), crowd.work()
    turnout("sync", "study")
    turnout("review", "study", "--reject", bad, "--reason", REASON)
    assert crowd.places() == 1 and crowd.work()
    assert turnout("sync", "study")["votes"] == 2


def test_excluded_work_is_paid_and_replaced_only_if_the_budget_allows(crowd, turnout):
    cost = crowd.publish("--yes")["cost"]
    crowd.work(), crowd.work()
    turnout("sync", "study")
    turnout("review", "study", "--exclude", crowd.study.workers.first().pseudonym)
    assert crowd.places() == 0 and turnout("review", "study", "--approve-all")["paid"] == cost
    assert crowd.publish("--yes")["cost"] == cost // 2 and crowd.places() == 1


def test_pause_resume_and_stop(crowd, turnout):
    crowd.publish("--yes")
    turnout("stop", "study", "--pause")
    assert crowd.places() == 0
    crowd.publish("--yes")
    assert crowd.places() == 2
    turnout("stop", "study"), turnout("sync", "study")
    assert crowd.places() == 0


def test_a_bonus_is_paid_once_and_an_erased_worker_stays_erased(crowd, turnout):
    crowd.publish("--yes")
    submission = crowd.work()
    turnout("sync", "study")
    worker = crowd.study.workers.get()
    for _ in range(2):
        turnout("review", "study", "--bonus", worker.pseudonym, "--amount", "0.05", "--reason", "Thanks")
    assert crowd.bonuses(submission) == [5]
    paid = turnout("review", "study", "--approve-all")["paid"]

    turnout("erase", worker.outside_id, "--yes")
    assert turnout("sync", "study")["paid"] == paid and not crowd.study.votes.exists()
    stored = str([list(rows.values()) for rows in (crowd.study.workers, Submission.objects, Entry.objects)])
    assert not any(trace in stored for trace in (worker.outside_id, worker.pseudonym, submission))
