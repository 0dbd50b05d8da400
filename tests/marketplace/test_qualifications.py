import pytest
from django.utils import timezone

from marketplace.models import Assignment, Hit, HitType, Worker
from marketplace.requirements import ADULT_CONTENT, APPROVAL_RATE, HITS_APPROVED, LOCALE, MASTERS, Standing
from tests.marketplace.conftest import create_hit, do_one, refused, requester
from tests.support.marketplace import MarketWorker


def needs(code, comparator, *values, guard="Accept"):
    name = "LocaleValues" if code == LOCALE else "IntegerValues"
    return {
        "QualificationTypeId": code,
        "Comparator": comparator,
        name: list(values),
        "ActionsGuarded": guard,
    }


@pytest.mark.parametrize(
    ("requirement", "met"),
    [
        (needs(LOCALE, "EqualTo", {"Country": "US"}), True),
        (needs(LOCALE, "EqualTo", {"Country": "US", "Subdivision": "NY"}), False),
        (needs(LOCALE, "In", {"Country": "GB"}, {"Country": "US", "Subdivision": "PA"}), True),
        (needs(LOCALE, "NotIn", {"Country": "US"}), False),
        (needs(APPROVAL_RATE, "GreaterThanOrEqualTo", 100), True),
        (needs(HITS_APPROVED, "GreaterThan", 0), False),
        (needs(HITS_APPROVED, "NotEqualTo", 1), True),
        (needs(ADULT_CONTENT, "EqualTo", 1), False),
        (needs(MASTERS[0], "Exists"), False),
        (needs("OWN", "DoesNotExist"), True),
        (needs("OWN", "NotEqualTo", 1), False),
    ],
)
def test_what_a_newcomer_from_pennsylvania_meets(db, requirement, met):
    worker = Worker.objects.create(name="Ann", country="US", subdivision="PA")
    assert Standing(worker).barred_from(HitType(requirements=[requirement])) == (set() if met else {"accept"})


def test_the_approval_rate_counts_from_the_hundredth_submission(mturk, worker):
    create_hit(mturk, QualificationRequirements=[needs(APPROVAL_RATE, "GreaterThanOrEqualTo", 95)])
    hit, person = Hit.objects.get(), Worker.objects.get()
    past = {"hit": hit, "hit_type": hit.hit_type, "ticket": 0, "seated": False, "accepted_at": timezone.now()}
    states = ["Approved"] * 93 + ["Rejected"] * 6
    Assignment.objects.bulk_create(Assignment(worker=person, state=state, **past) for state in states)
    assert Standing(person).barred_from(hit.hit_type) == set()
    person.assignments.create(state="Approved", **past)
    assert worker.accept_next() is None


def test_each_guard_hides_more_from_a_worker_who_does_not_qualify(site, mturk):
    abroad = MarketWorker(site, "de")
    for guard, listed, previewed in [
        ("Accept", True, True),
        ("PreviewAndAccept", True, False),
        ("DiscoverPreviewAndAccept", False, False),
    ]:
        requirement = needs(LOCALE, "EqualTo", {"Country": "US"}, guard=guard)
        hit = create_hit(mturk, Title=f"<{guard}>", QualificationRequirements=[requirement])
        group = f"/mturk/groups/{hit['HITTypeId']}/"
        assert (f"&lt;{guard}&gt;" in abroad.http.get("/mturk/").text) == listed
        assert (hit["HITId"] in abroad.http.get(group).text) == previewed
        assert abroad.post(f"{group}accept/").status_code == 403


def test_a_requesters_own_qualification_from_creation_to_deletion(site, mturk, worker):
    described = {"Name": "Écoute 1", "Description": "Passed", "QualificationTypeStatus": "Active"}
    kind = mturk.create_qualification_type(**described)["QualificationType"]
    with refused("You have already created a QualificationType with this name."):
        mturk.create_qualification_type(**described)
    assert mturk.list_qualification_types(Query="ÉCOUTE", MustBeRequestable=True)["QualificationTypes"] == [
        kind
    ]
    assert mturk.list_qualification_types(Query="other", MustBeRequestable=False)["NumResults"] == 0
    named = {"QualificationTypeId": kind["QualificationTypeId"]}
    pair = named | {"WorkerId": worker.worker_id}
    create_hit(mturk, QualificationRequirements=[needs(kind["QualificationTypeId"], "GreaterThan", 1)])
    with refused("does not exist"):
        mturk.get_qualification_score(**pair)
    with refused("does not exist"):
        requester(site, "Other").associate_qualification_with_worker(**pair)
    mturk.associate_qualification_with_worker(**pair)
    assert worker.accept_next() is None
    mturk.associate_qualification_with_worker(**pair, IntegerValue=2)
    assert mturk.get_qualification_score(**pair)["Qualification"]["IntegerValue"] == 2
    assert worker.accept_next()
    mturk.disassociate_qualification_from_worker(**pair, Reason="Study over")
    with refused("This operation can be called with a status of: Granted"):
        mturk.get_qualification_score(**pair)
    assert mturk.list_workers_with_qualification_type(**named, Status="Granted")["NumResults"] == 0
    assert mturk.list_workers_with_qualification_type(**named)["Qualifications"][0]["Status"] == "Revoked"
    mturk.delete_qualification_type(**named)
    with refused("does not exist"):
        mturk.get_qualification_type(**named)
    assert mturk.create_qualification_type(**described)["QualificationType"]["Name"] == "Écoute 1"


def test_a_block_holds_for_one_requester_until_it_is_lifted(site, mturk, worker):
    own = create_hit(mturk)
    mturk.create_worker_block(WorkerId=worker.worker_id, Reason="Spam")
    assert mturk.list_worker_blocks()["WorkerBlocks"] == [{"WorkerId": worker.worker_id, "Reason": "Spam"}]
    assert worker.accept_next() is None
    create_hit(requester(site, "Other"))
    do_one(worker)
    mturk.delete_worker_block(WorkerId=worker.worker_id)
    assert worker.accept_next().hit_id == own["HITId"]


def test_only_workers_whose_work_was_decided_get_a_message(mturk, worker):
    create_hit(mturk)
    mturk.approve_assignment(AssignmentId=do_one(worker))
    sent = mturk.notify_workers(
        Subject="Part <2>", MessageText="Open", WorkerIds=[worker.worker_id, "ANOBODY"]
    )
    assert [failure["WorkerId"] for failure in sent["NotifyWorkersFailureStatuses"]] == ["ANOBODY"]
    assert "Part &lt;2&gt;" in worker.http.get("/mturk/earnings/").text


def test_notification_settings_can_be_switched_only_once_they_exist(mturk):
    hit_type = {"HITTypeId": create_hit(mturk)["HITTypeId"]}
    with refused("no Notification yet"):
        mturk.update_notification_settings(**hit_type, Active=False)
    notification = {
        "Destination": "topic",
        "Transport": "SNS",
        "Version": "2014-08-15",
        "EventTypes": ["Ping"],
    }
    mturk.update_notification_settings(**hit_type, Notification=notification)
    mturk.update_notification_settings(**hit_type, Active=False)
    assert HitType.objects.get().notification == notification | {"Active": False}
