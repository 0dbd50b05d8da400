import pytest
from django.core.management import CommandError

from crowds.models import Entry, Submission
from tests.crowds.participants import arrive, take_part
from tests.support.studies import Visitor, pair_study, text_study

PUBLISH = ("publish", "study", "--crowd", "prolific", "--yes")


def flags(turnout):
    return " ".join(flag for row in turnout("review", "study")["workers"] for flag in row["flags"])


def test_the_ama_preset_is_raised_to_the_minimum_wage_and_says_so(prolific, turnout):
    pair_study(300, "study")
    quoted = turnout(*PUBLISH[:-1], "--draft")
    study = prolific.study
    assert (study["status"], study["estimated_completion_time"], study["reward"]) == ("UNPUBLISHED", 12, 160)
    assert study["total_available_places"] == 50 and "raised from $0.50 to $1.60" in quoted["notes"][1]
    assert study["filters"] == [
        {"filter_id": "current-country-of-residence", "selected_values": ["1"]},
        {"filter_id": "approval_rate", "selected_range": {"lower": 90, "upper": 100}},
    ]
    turnout("sync", "study")
    assert prolific.study["status"] == "UNPUBLISHED"
    turnout(*PUBLISH)
    assert prolific.study["status"] == "ACTIVE"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"currency": "GBP"}, "account is in GBP"),
        ({"balance": 1}, "add funds"),
        ({"token": "new"}, r"401.*\[token\]"),
    ],
)
def test_what_would_fail_is_refused_before_publishing(prolific, turnout, change, message):
    text_study()
    vars(prolific).update(change)
    with pytest.raises(CommandError, match=message):
        turnout(*PUBLISH)
    assert prolific.studies == []


@pytest.mark.parametrize("how", ["request lost", "reply lost", "fault after"])
def test_a_spoiled_call_makes_no_second_study_and_no_extra_places(prolific, turnout, http, how):
    study = text_study(1, votes_per_item=1)
    for call in ("POST studies", "POST transition"):
        prolific.relay.spoil(call, how)
    turnout(*PUBLISH, "--budget", "100")
    take_part(prolific, http)
    turnout("sync", "study")
    prolific.relay.spoil(f"PATCH {prolific.study['id']}", how), prolific.relay.spoil("POST transition", how)
    turnout("review", "study", "--exclude", study.workers.get().pseudonym)
    turnout("review", "study", "--approve-all")
    assert (
        prolific.study["total_available_places"] == 2
        and len(prolific.payments) == 1
        and not prolific.relay.faults
    )


def test_arrival_is_checked_against_the_submission(prolific, turnout, http):
    study = text_study(1)
    turnout(*PUBLISH)
    entry, url = prolific.send_in()
    for part in ("participant", "id", "study_id"):
        assert http.get(url.replace(entry[part], "f" * 24)).status_code == 403
    assert http.get(url).headers["Location"].split(".")[0] == http.get(url).headers["Location"].split(".")[0]
    assert study.workers.get().outside_id == entry["participant"] and "tried to enter" in flags(turnout)


def test_a_participant_does_the_set_pages_and_returns_with_the_code(prolific, turnout, http):
    text_study(5, votes_per_item=1)
    turnout(*PUBLISH, "--pages", 2)
    code = prolific.study["completion_codes"][0]["code"]
    _, visitor = arrive(prolific, http)
    assert code not in visitor.vote().reply.text and "1 of 2 pages" in visitor.reply.text
    assert visitor.send({"leave": "1"}).status_code == 200
    visitor.vote()
    assert (
        visitor.send({"leave": "1"}).headers["Location"]
        == f"https://app.prolific.com/submissions/complete?cc={code}"
    )


def test_119_submissions_come_in_two_pages_and_a_second_sync_adds_none(prolific, turnout):
    text_study(1, votes_per_item=119)
    turnout(*PUBLISH)
    for _ in range(119):
        prolific.send_in()
    assert [turnout("sync", "study")["crowds"][0]["submissions"] for _ in range(2)] == [{"working": 119}] * 2


def test_the_study_pauses_while_there_is_no_work_and_starts_when_there_is(prolific, turnout):
    study = text_study(1, votes_per_item=1)
    turnout(*PUBLISH)
    Visitor(study).vote()
    turnout("sync", "study")
    assert prolific.study["status"] == "PAUSED"
    turnout("review", "study", "--exclude", study.workers.get().pseudonym)
    assert (prolific.study["status"], prolific.study["total_available_places"]) == ("ACTIVE", 1)


def test_approval_waits_for_prolific_and_never_follows_a_timeout(prolific, turnout, http):
    study = text_study(1, votes_per_item=2)
    turnout(*PUBLISH)
    (slow, first), (gone, second) = arrive(prolific, http), arrive(prolific, http)
    first.finish(), second.finish()
    turnout("review", "study", "--approve-all")
    assert prolific.payments == []
    prolific.complete(slow)
    gone["status"] = "TIMED-OUT"
    turnout("review", "study", "--bonus", gone["participant"], "--amount", "1", "--reason", "Thanks")
    turnout("review", "study", "--approve-all")
    assert prolific.payments == [(slow["id"], prolific.study["reward"])]
    assert "has them as timed out" in flags(turnout) and study.pages.get().free_seats == 1
    for _ in range(2):
        turnout("review", "study", "--pay-partial")
    assert prolific.payments[1:] == [(gone["id"], prolific.study["reward"])]


def test_a_passed_on_code_earns_nothing(prolific, turnout):
    text_study(1)
    turnout(*PUBLISH)
    prolific.complete(prolific.send_in()[0])
    turnout("sync", "study"), turnout("review", "study", "--approve-all")
    assert prolific.payments == [] and "did no page here" in flags(turnout)
    with pytest.raises(CommandError, match="100 characters"):
        turnout("review", "study", "--reject", Submission.objects.get().remote_id, "--reason", "No work.")


@pytest.mark.parametrize(
    ("call", "how", "prompt", "state", "payments"),
    [
        ("POST bonus-payments", "reply lost", True, "done", 1),
        ("POST pay", "reply lost", True, "done", 1),
        ("POST pay", "fault after", False, "unknown", 1),
        ("POST pay", "request lost", True, "unknown", 0),
    ],
)
def test_the_pay_call_is_never_repeated_by_itself(
    prolific, turnout, http, call, how, prompt, state, payments
):
    text_study(1)
    turnout(*PUBLISH)
    entry, prolific.prompt = take_part(prolific, http), prompt
    prolific.relay.spoil(call, how)
    bonus = ("review", "study", "--bonus", entry["participant"], "--amount", "0.05", "--reason", "Thanks")
    turnout(*bonus), turnout(*bonus), turnout("sync", "study")
    assert (
        Entry.objects.get(action="bonus").state == state
        and prolific.payments == [(entry["id"], 5)] * payments
    )
    for key in turnout("ledger", "study")["unknown"]:
        turnout("ledger", "study", "--was-paid" if payments else "--was-not-paid", key)
    turnout(*bonus)
    assert prolific.payments == [(entry["id"], 5)]


def test_a_top_up_lifts_the_median_wage_once(prolific, turnout, http):
    text_study(1)
    turnout(*PUBLISH)
    for minutes in (5, 10, 60):
        take_part(prolific, http, minutes=minutes)
    assert turnout("sync", "study")["crowds"][0]["median_wage"] == 6 * prolific.study["reward"] == 240
    for wage in ("9", "9", "12"):
        assert turnout("review", "study", "--top-up", wage)["crowds"][0]["median_wage"] == 100 * int(wage)
    assert [amount for _, amount in prolific.payments] == [110] * 3 + [50] * 3
