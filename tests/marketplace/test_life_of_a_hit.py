import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from xml.etree import ElementTree

from botocore.exceptions import ClientError
from django.utils import timezone

from marketplace.models import Assignment, Bonus, Hit
from tests.marketplace.conftest import counters, create_hit, do_one, fall_due, refused
from tests.support.marketplace import MarketWorker


def test_states_and_counters_from_creation_to_deletion(site, mturk, worker):
    hit = create_hit(mturk, MaxAssignments=2)
    hit_id, other = {"HITId": hit["HITId"]}, MarketWorker(site)
    assert counters(mturk, hit) == ("Assignable", 2, 0, 0)
    first, held = do_one(worker), other.accept_next()
    assert worker.accept_next() is None
    assert other.accept_next().assignment_id == held.assignment_id
    assert counters(mturk, hit) == ("Unassignable", 0, 1, 0)
    with refused(
        "state 'Unassignable'. This operation can be called with a status of: Reviewing, Reviewable"
    ):
        mturk.delete_hit(**hit_id)
    with refused("status of: Reviewable,Approved,Rejected"):
        mturk.get_assignment(AssignmentId=held.assignment_id)
    other.give_back(held.assignment_id)
    assert other.submit(held.assignment_id, {"answer": "late"}).status_code == 409
    assert counters(mturk, hit) == ("Assignable", 1, 0, 0)
    assert mturk.list_reviewable_hits()["HITs"] == []
    second = do_one(other)
    assert counters(mturk, hit) == ("Reviewable", 0, 0, 0)
    mturk.update_hit_review_status(**hit_id)
    assert mturk.list_reviewable_hits(Status="Reviewing")["HITs"][0]["HITStatus"] == "Reviewing"

    assert list(mturk.approve_assignment(AssignmentId=first)) == ["ResponseMetadata"]
    with refused("must first be approved or rejected"):
        mturk.delete_hit(**hit_id)
    mturk.reject_assignment(AssignmentId=second, RequesterFeedback="Blank")
    [rejected] = mturk.list_assignments_for_hit(**hit_id, AssignmentStatuses=["Rejected"])["Assignments"]
    assert (rejected["WorkerId"], rejected["RequesterFeedback"]) == (other.worker_id, "Blank")
    assert rejected["AutoApprovalTime"] - rejected["SubmitTime"] == timedelta(days=30)
    assert "RejectionTime" in rejected and "ApprovalTime" not in rejected
    for decided in (first, second):
        with refused("status of: Submitted"):
            mturk.approve_assignment(AssignmentId=decided)
    mturk.approve_assignment(AssignmentId=second, OverrideRejection=True)
    assert counters(mturk, hit) == ("Reviewing", 0, 0, 2)
    mturk.delete_hit(**hit_id)
    with refused("currently in the state 'Disposed'"):
        mturk.delete_hit(**hit_id)


def test_a_rejection_stands_after_30_days(mturk, worker):
    create_hit(mturk)
    assignment = do_one(worker)
    mturk.reject_assignment(AssignmentId=assignment, RequesterFeedback="No")
    Assignment.objects.update(submitted_at=timezone.now() - timedelta(days=31))
    with refused("within 30 days"):
        mturk.approve_assignment(AssignmentId=assignment, OverrideRejection=True)


def test_an_expired_hit_takes_held_work_and_returns_to_those_who_passed_it(site, mturk, worker):
    hit, _ = create_hit(mturk, MaxAssignments=2), create_hit(mturk)
    held, other = worker.accept_next(), MarketWorker(site)
    Hit.objects.filter(code=hit["HITId"]).update(expires_at=timezone.now())
    assert counters(mturk, hit) == ("Unassignable", 0, 1, 0)
    assert worker.submit(held.assignment_id, {"answer": "yes"}).status_code == 200
    do_one(other)
    assert other.accept_next() is None
    mturk.update_expiration_for_hit(HITId=hit["HITId"], ExpireAt=timezone.now() + timedelta(hours=1))
    assert worker.accept_next() is None
    assert other.accept_next().hit_id == hit["HITId"]


def test_assignments_are_added_once_for_a_token_and_never_up_to_ten(mturk):
    hit = create_hit(mturk, MaxAssignments=3)
    add = {"HITId": hit["HITId"], "UniqueRequestToken": "more"}
    with refused("fewer than 10"):
        mturk.create_additional_assignments_for_hit(**add, NumberOfAdditionalAssignments=7)
    mturk.create_additional_assignments_for_hit(**add, NumberOfAdditionalAssignments=6)
    with refused('token "more" has already been processed'):
        mturk.create_additional_assignments_for_hit(**add, NumberOfAdditionalAssignments=6)
    assert counters(mturk, hit) == ("Assignable", 9, 0, 0)


def test_deadlines_and_auto_approval_hold_with_no_background_process(mturk, worker):
    hit = create_hit(mturk, AutoApprovalDelayInSeconds=0)
    held = worker.accept_next()
    fall_due(held.assignment_id)
    assert "ran out" in worker.submit(held.assignment_id, {"answer": "late"}).text
    assert counters(mturk, hit) == ("Assignable", 1, 0, 0)
    done = do_one(worker)
    with refused("status of: Submitted"):
        mturk.reject_assignment(AssignmentId=done, RequesterFeedback="Too late")
    approved = mturk.get_assignment(AssignmentId=done)["Assignment"]
    assert (approved["AssignmentStatus"], approved["ApprovalTime"]) == ("Approved", approved["SubmitTime"])
    assert counters(mturk, hit) == ("Reviewable", 0, 0, 1)


def test_answers_keep_their_order_and_text_and_the_first_submit_stands(mturk, worker):
    create_hit(mturk)
    assignment = do_one(worker, output='{"a": [1]}', text="AT&T <b> 😀\x00", tags=["x", "y"], hitId="H")
    assert worker.submit(assignment, {"output": "changed"}).status_code == 200
    xml = mturk.get_assignment(AssignmentId=assignment)["Assignment"]["Answer"]
    assert json.loads(re.search("<FreeText>(.*?)</FreeText>", xml)[1]) == {"a": [1]}
    answers = [(name.text, text.text) for name, text in ElementTree.fromstring(xml.encode("ascii"))]
    assert answers[1:] == [("text", "AT&T <b> 😀\ufffd"), ("tags", "x|y")]
    for code, text in [
        ("ASSIGNMENT_ID_NOT_AVAILABLE", "preview"),
        ("GUESS", "no assignmentId"),
        ("\0", "no ass"),
    ]:
        response = worker.submit(code, {"a": "b"})
        assert response.status_code == 400 and text in response.text


def test_racing_workers_who_drop_out_fill_each_hit_exactly(site, mturk):
    hits = [create_hit(mturk, MaxAssignments=3, AutoApprovalDelayInSeconds=0) for _ in range(8)]
    workers = [MarketWorker(site) for _ in range(6)]
    overdue = [worker.accept_next().assignment_id for worker in workers]
    fall_due(*overdue)

    def work(worker):
        turn = 0
        while accepted := worker.accept_next():
            if (turn := turn + 1) % 4 == 0:
                worker.give_back(accepted.assignment_id)
            else:
                assert worker.submit(accepted.assignment_id, {"answer": "yes"}).status_code == 200

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, workers))
    for hit in hits:
        assert counters(mturk, hit) == ("Reviewable", 0, 0, 3)
        done = mturk.list_assignments_for_hit(HITId=hit["HITId"])["Assignments"]
        assert len(done) == len({assignment["WorkerId"] for assignment in done}) == 3
    assert Assignment.objects.filter(state="Abandoned").count() == 6


def test_racing_repeats_make_one_hit_one_decision_and_one_bonus(mturk, worker):
    def successes(call):
        def attempt(_):
            try:
                return bool(call())
            except ClientError as error:
                assert error.response["Error"]["Code"] == "RequestError"
                return False

        with ThreadPoolExecutor(6) as pool:
            return sum(pool.map(attempt, range(6)))

    assert successes(lambda: create_hit(mturk, UniqueRequestToken="hit")) == 1
    done = {"AssignmentId": do_one(worker)}
    assert successes(lambda: mturk.approve_assignment(**done)) == 1
    bonus = done | {"WorkerId": worker.worker_id, "BonusAmount": "0.5", "Reason": "Careful"}
    assert successes(lambda: mturk.send_bonus(**bonus, UniqueRequestToken="bonus")) == 1
    with refused("was not done by"):
        mturk.send_bonus(**bonus | {"WorkerId": "AOTHER"})
    assert (Hit.objects.get().completed, Bonus.objects.get().amount) == (1, 50)
    assert mturk.list_bonus_payments(**done)["BonusPayments"][0]["BonusAmount"] == "0.50"
