"""The Review page pays, rejects and blocks what the researcher saw, and says what the crowd answered."""

from collections import Counter

import pytest
from django.core.management import CommandError
from playwright.sync_api import expect

from annotation.models import Worker
from crowds.models import Entry, Submission
from crowds.mturk.client import Client
from marketplace.models import Bonus
from tests.crowds.hits import do_hits, remote_bonuses
from tests.crowds.participants import arrive, take_part
from tests.support.browser import PHONE, assert_accessible
from tests.support.forms import Tab
from tests.support.marketplace import MarketWorker
from tests.support.studies import statuses, text_study

REVIEW = "/studies/study/review/"


@pytest.fixture
def two_hits_done(site, turnout):
    """A worker who has done two of a study's four HITs."""
    study, worker = text_study(4), MarketWorker(site)
    turnout("publish", "study", "--crowd", "mturk", "--yes")
    worker.done = do_hits(worker, most=2)
    turnout("sync", "study")
    worker.name = study.workers.get().pseudonym
    return worker


def decided():
    return Counter(Submission.objects.values_list("status", flat=True))


@pytest.mark.parametrize("button", ["Approve all 2", "Approve"])
def test_approving_takes_only_the_work_that_the_page_showed(two_hits_done, turnout, staff, button):
    tab = Tab(staff, REVIEW)
    do_hits(two_hits_done), turnout("sync", "study")
    waiting = tab.press(button, worker=two_hits_done.name).text
    assert "Done" not in waiting and "Waiting for mturk to confirm 2 calls" in waiting
    turnout("sync", "study")
    assert decided() == {"approved": 2, "submitted": 2}


def test_a_refusal_shows_on_the_page(two_hits_done, turnout, staff):
    Tab(staff, REVIEW).press("Approve all")
    Client("marketplace").call(
        "reject_assignment", AssignmentId=two_hits_done.done[0], RequesterFeedback="No"
    )
    turnout("sync", "study")
    assert "The crowd refused this: approve, for worker-" in staff.get(REVIEW).text


def test_rejecting_asks_which_hits_and_can_be_overturned(two_hits_done, turnout, staff):
    name = two_hits_done.name
    refused = Tab(staff, REVIEW).press("Reject", worker=name)
    assert "Give a reason" in refused.text and refused.find("Reject")[0].fields["worker"] == [name]
    asked = refused.press("Reject", reason="It was blank.")
    assert "Reject which work?" in asked.text and not Entry.objects.filter(action="reject")
    asked.press("Reject", submission=Submission.objects.earliest("id").id), turnout("sync", "study")
    assert decided() == {"rejected": 1, "submitted": 1}
    assert turnout("review", "study")["workers"][0]["earned"] == 15
    Tab(staff, REVIEW).press("Overturn and pay"), turnout("sync", "study")
    assert decided() == {"approved": 1, "submitted": 1}


def test_an_excluded_worker_gets_no_more_hits_of_that_study_alone(two_hits_done, turnout):
    for action, may_work in [("--exclude", False), ("--include", True)]:
        turnout("review", "study", action, two_hits_done.name)
        assert bool(do_hits(two_hits_done, most=1)) == may_work
    turnout("review", "study", "--exclude", two_hits_done.name)
    other = text_study(1, "other", title="Another study")
    turnout("publish", "other", "--crowd", "mturk", "--yes")
    assert (
        len(do_hits(two_hits_done)) == 1
        and turnout("sync", "other")["votes"] == 1 == statuses(other)["counted"]
    )


def test_a_block_holds_until_every_study_has_lifted_its_own(two_hits_done, turnout, staff):
    turnout("stop", "study"), text_study(2, "other", title="Another study")
    turnout("publish", "other", "--crowd", "mturk", "--yes")
    do_hits(two_hits_done, most=1), turnout("sync", "other")
    for study in ("study", "other"):
        turnout("review", study, "--block", two_hits_done.name, "--reason", "Spam")
    assert "Another study still blocks" in Tab(staff, REVIEW).press("Unblock", worker=two_hits_done.name).text
    turnout("sync", "study")
    assert two_hits_done.accept_next() is None
    turnout("review", "other", "--unblock", two_hits_done.name)
    assert two_hits_done.accept_next()


def test_a_top_up_takes_a_decimal_comma_and_tells_the_worker_an_amount_of_money(
    two_hits_done, turnout, staff
):
    Submission.objects.update(seconds=360)
    bad = Tab(staff, REVIEW).press("Top up", wage="twelve")
    assert "is not an amount" in bad.text and bad.path.startswith(REVIEW)
    quoted = bad.press("Top up", wage="12,50")
    stale = Tab(staff, REVIEW).press("Top up", wage="20")
    quoted.press("Pay it"), turnout("sync", "study")
    assert "Nothing was paid" in stale.press("Pay it").text
    [bonus] = [bonus for work in two_hits_done.done for bonus in remote_bonuses(work)]
    assert bonus["BonusAmount"] == "2.20" and bonus["Reason"].endswith("by $2.20 in all.")


def test_the_page_says_who_reads_a_reason(two_hits_done, staff):
    page = staff.get(REVIEW).text
    assert (
        "which the worker will read" not in page
        and "With a block, or a bonus on Prolific, it is only for" in page
    )


@pytest.mark.parametrize("pages", [0, 1])
def test_work_with_a_passed_on_code_is_explained_and_can_be_paid(prolific, turnout, http, staff, pages):
    text_study(3)
    turnout("publish", "study", "--crowd", "prolific", "--yes")
    entry, visitor = arrive(prolific, http)
    for _ in range(pages):
        visitor.vote()
    prolific.complete(entry), turnout("sync", "study"), turnout("review", "study", "--approve-all")
    tab = Tab(staff, REVIEW)
    assert prolific.payments == [] and "Approve all 0" in tab.text and "without having been given" in tab.text
    tab.press("Pay anyway"), turnout("sync", "study")
    assert len(prolific.payments) == 1


def test_spending_with_the_installs_token_is_a_right_that_a_superuser_grants(
    prolific, turnout, http, staff, researcher
):
    text_study(1)
    bo, page = researcher("bo", study="owner"), "/studies/study/crowds/prolific/publish/"
    assert "no right to spend" in bo.post(page, {"cost": 162}).text and not prolific.relay.calls
    assert Tab(bo, "/studies/study/crowds/mturk/publish/").find("Publish for")
    Tab(staff, "/people/").press("Let them spend")
    Tab(bo, page).press("Publish for"), turnout("sync", "study")
    take_part(prolific, http), turnout("sync", "study")
    Tab(staff, "/people/").press("Withdraw")
    typed = {"worker": Worker.objects.get().pseudonym, "amount": "5", "reason": "Thanks"}
    for button in ("Approve all", "Pay the bonus"):
        assert "no right to spend" in Tab(bo, REVIEW).press(button, **typed).text
    assert not Entry.objects.filter(action__in=Entry.PAYMENTS)


def test_paying_asks_first_in_a_browser(two_hits_done, console):
    page, asked = console(viewport=PHONE), []
    page.goto(REVIEW)
    page.get_by_label("All workers").check()
    page.get_by_text("Bonus, reject").click()
    page.get_by_label("Reason").fill("It was blank.")
    page.get_by_role("button", name="Reject their work").click()
    expect(page.get_by_role("heading", name="Reject which work?")).to_be_visible()
    assert_accessible(page)
    page.goto(REVIEW)
    for answer in ("dismiss", "accept"):
        page.once(
            "dialog", lambda dialog, answer=answer: (asked.append(dialog.message), getattr(dialog, answer)())
        )
        assert not Entry.objects.filter(action="approve")
        page.get_by_role("button", name="Approve all 2").click()
    expect(page.locator("#pay")).to_contain_text("Waiting for mturk")
    assert asked == ["Pay $0.30 for this work? It cannot be undone."] * 2
    assert_accessible(page)


def test_what_alone_can_lift_a_block_is_not_deleted_or_erased(two_hits_done, turnout, staff):
    name = two_hits_done.name
    turnout("review", "study", "--approve-all")
    turnout("review", "study", "--bonus", name, "--amount", "0.10", "--reason", "Thanks, Zelda")
    turnout("review", "study", "--block", name, "--reason", "Spam")
    Tab(staff, "/studies/study/").press("Close"), turnout("sync", "study")
    assert "unblock" in Tab(staff, "/studies/study/delete/").press("Delete", name="study").text
    with pytest.raises(CommandError, match="unblock"):
        turnout("erase", name, "--yes")
    turnout("review", "study", "--unblock", name), turnout("erase", name, "--yes")
    assert list(Bonus.objects.values_list("amount", "reason")) == [(10, "")]
