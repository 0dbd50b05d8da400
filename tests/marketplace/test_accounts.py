"""Invitations, keys and payouts, by command and on the staff's page."""

import csv
import re

import pytest
from django.core.management import CommandError

from marketplace.models import Key, Worker
from tests.marketplace.conftest import create_hit, do_one
from tests.support.forms import Tab
from tests.support.marketplace import MarketWorker


def test_a_link_signs_up_once_then_logs_in_until_it_is_replaced(site, turnout, client):
    [ann] = turnout("invite_worker", "Ann")["workers"]
    assert ann["link"].startswith(site)
    client.get(ann["link"])
    assert client.get("/mturk/").status_code == 403
    assert "two letters" in client.post(ann["link"], {"country": "U"}).text
    assert ann["worker_id"] in client.post(ann["link"], {"country": "gb"}, follow=True).text
    assert client.get("/marketplace/").status_code == 302
    client.post("/mturk/leave/")
    assert client.get("/mturk/").status_code == 403
    assert client.post(ann["link"], {"country": "US"}, follow=True).status_code == 200
    assert Worker.objects.get().country == "GB"
    [again] = turnout("invite_worker", "Ann", "--new-link")["workers"]
    assert again["worker_id"] == ann["worker_id"]
    assert (client.get("/mturk/").status_code, client.post(ann["link"]).status_code) == (403, 404)


def test_a_worker_cannot_open_or_return_anothers_assignment(site, mturk, worker):
    create_hit(mturk)
    held, other = worker.accept_next(), MarketWorker(site)
    assert other.http.get(f"/mturk/assignments/{held.assignment_id}/").status_code == 404
    other.post(f"/mturk/assignments/{held.assignment_id}/return/")
    assert worker.submit(held.assignment_id, {"answer": "yes"}).status_code == 200


def test_payouts_count_approved_work_and_bonuses_until_they_are_paid(site, mturk, turnout, staff, tmp_path):
    worker = MarketWorker(site, pay_to="=1+1")
    for _ in range(3):
        create_hit(mturk)
    approved, rejected, later = (do_one(worker) for _ in range(3))
    mturk.approve_assignment(AssignmentId=approved)
    mturk.reject_assignment(AssignmentId=rejected, RequesterFeedback="Blank")
    for _ in range(2):
        mturk.send_bonus(WorkerId=worker.worker_id, AssignmentId=approved, BonusAmount="0.10", Reason="Good")
    out, downloaded = tmp_path / "owed.csv", staff.get("/marketplace/payouts.csv").content
    assert turnout("payouts", "--out", out, "--record-paid")["owed"] == "0.25"
    [row] = csv.DictReader(out.read_text().splitlines())
    assert (row["rewards"], row["bonuses"], row["owed"], row["pay_to"]) == ("0.05", "0.20", "0.25", "'=1+1")
    with pytest.raises(CommandError, match="a new file"):
        turnout("payouts", "--out", out, "--record-paid")
    assert out.read_bytes() == downloaded

    mturk.approve_assignment(AssignmentId=later)
    for earned, owed in [(25, "0.05"), (31, "0.05"), (30, "0.00"), (30, "0.00")]:
        staff.post(f"/marketplace/paid/{worker.worker_id}/{earned}/")
        assert turnout("payouts")["owed"] == owed


def test_staff_see_a_secret_once_and_can_revoke_its_key(staff):
    assert Key.objects.count() == 0
    shown = staff.post("/marketplace/", {"requester": "Lab"}).text
    key = Key.objects.get()
    assert key.secret in shown and key.secret not in staff.get("/marketplace/").text
    staff.post(f"/marketplace/keys/{key.access_key_id}/revoke/")
    assert Key.objects.get().revoked
    link = re.search(r"/mturk/join/\w+/", staff.post("/marketplace/", {"invite": "Ann"}).text)[0]
    assert link == Worker.objects.get().path
    assert "Give a name" in staff.post("/marketplace/", {"invite": " "}, follow=True).text


@pytest.fixture
def earn(site, mturk):
    """Has the same worker earn five cents more."""
    worker = MarketWorker(site)

    def once():
        create_hit(mturk)
        mturk.approve_assignment(AssignmentId=do_one(worker))

    return once


@pytest.mark.parametrize("button", ["Record as paid", "Record this list"])
def test_what_is_recorded_is_what_the_file_listed_and_it_can_be_undone(earn, turnout, staff, button):
    earn(), staff.get("/marketplace/payouts.csv"), earn()
    first, second = Tab(staff, "/marketplace/"), Tab(staff, "/marketplace/")
    assert "Recorded $0.05 as paid" in first.press(button).text
    history = second.press(button)
    assert "already recorded" in history.text and "by researcher" in history.text
    assert turnout("payouts")["owed"] == "0.05"
    undone = history.press("Undo")
    assert "Undone" in undone.text and turnout("payouts")["owed"] == "0.10"
    assert "Recorded $0.05 as paid" in undone.press(button).text


def test_two_lists_that_overlap_record_each_cent_once(earn, turnout, staff):
    for _ in range(2):
        earn(), staff.get("/marketplace/payouts.csv"), staff.get("/marketplace/payouts.csv")
    tab = Tab(staff, "/marketplace/")
    lists = [button["value"] for form in tab.forms for words, button in form.buttons if "this list" in words]
    assert len(lists) == 2
    for line, owed in zip(lists[::-1], ("0.05", "0.00"), strict=True):
        staff.post("/marketplace/payouts/", {"list": line})
        assert turnout("payouts")["owed"] == owed
