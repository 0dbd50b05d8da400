"""Turnout reads a study's status at Prolific, and never assumes it."""

import pytest
from django.core.management import CommandError
from playwright.sync_api import expect

from annotation.models import Study
from crowds.models import Publication
from tests.crowds.participants import arrive, take_part
from tests.support.browser import PHONE, act, assert_accessible
from tests.support.forms import Tab
from tests.support.studies import text_study

PUBLISH = ("publish", "study", "--crowd", "prolific", "--yes")
PAGE = "/studies/study/crowds/prolific/publish/"
REASON = "Both attention checks were failed, though each said in plain words which answer to choose. " * 2


def state(result):
    return result["crowds"][0]["state"]


@pytest.mark.parametrize("how", ["rejected", "returned"])
def test_work_that_is_lost_after_the_study_has_filled_is_replaced(prolific, turnout, http, how):
    text_study(1, votes_per_item=1)
    turnout(*PUBLISH)
    entry = take_part(prolific, http)
    assert turnout("sync", "study")["crowds"][0]["remote_state"] == "AWAITING REVIEW"
    if how == "rejected":
        turnout("review", "study", "--reject", entry["id"], "--reason", REASON)
    else:
        entry["status"] = "RETURNED"
        turnout("sync", "study")
    take_part(prolific, http)
    assert turnout("sync", "study")["votes"] == 1 == prolific.study["total_available_places"]


def test_a_stopped_study_resumes_by_gaining_a_place_that_is_quoted(prolific, turnout):
    text_study(1, votes_per_item=2)
    each = turnout(*PUBLISH)["cost"] // 2
    assert state(turnout("stop", "study")) == "stopped" and prolific.study["status"] == "COMPLETED"
    resumed = turnout(*PUBLISH)
    assert (state(resumed), prolific.study["status"], prolific.vacant()) == ("open", "ACTIVE", 3)
    assert resumed["cost"] == 3 * each and "adds one" in resumed["notes"][-1]


@pytest.mark.parametrize(
    ("there", "flags", "status"),
    [
        ("PUBLISH", [], "COMPLETED"),
        ("PUBLISH", ["--pause"], "PAUSED"),
        ("SCHEDULE_PUBLISH", [], "UNPUBLISHED"),
    ],
)
def test_a_draft_that_was_launched_on_prolifics_site_can_be_halted(prolific, turnout, there, flags, status):
    text_study()
    turnout(*PUBLISH[:-1], "--draft")
    prolific.move(there)
    turnout("stop", "study", *flags)
    assert prolific.study["status"] == status


def test_a_study_that_is_still_publishing_is_not_called_stopped_until_it_is(prolific, turnout):
    text_study()
    prolific.slow_to_publish = True
    turnout(*PUBLISH)
    assert state(turnout("stop", "study")) == "stopping" and Publication.objects.get().next_sync_at
    prolific.slow_to_publish = False
    assert state(turnout("sync", "study")) == "stopped" and prolific.study["status"] == "COMPLETED"


def test_what_is_done_on_prolifics_site_is_followed_and_not_undone(prolific, turnout):
    text_study()
    turnout(*PUBLISH[:-1], "--draft")
    for there, here, status in [
        ("PUBLISH", "open", "ACTIVE"),
        ("PAUSE", "paused", "PAUSED"),
        ("START", "open", "ACTIVE"),
        ("STOP", "stopped", "COMPLETED"),
    ]:
        prolific.move(there)
        assert [state(turnout("sync", "study")) for _ in range(2)] == [here] * 2 and prolific.study[
            "status"
        ] == status


@pytest.mark.parametrize("call", ["POST studies", "POST transition"])
def test_being_told_to_slow_down_only_delays_publishing(prolific, turnout, call):
    text_study()
    for after in range(2):
        prolific.relay.spoil(call, "throttle", after)
    turnout(*PUBLISH), turnout("sync", "study")
    assert prolific.study["status"] == "ACTIVE"


def test_a_revoked_token_keeps_participants_and_calls_waiting(prolific, turnout, http, staff):
    text_study()
    turnout(*PUBLISH)
    (_, url), token, prolific.token = prolific.send_in(), prolific.token, "another"
    reply = http.get(url)
    assert reply.status_code == 503 and "does not match" not in reply.text
    assert "A participant was kept waiting" in staff.get("/studies/study/crowds/").text
    Tab(staff, "/studies/study/crowds/").press("Stop")
    with pytest.raises(Exception, match="401"):
        turnout("sync", "study")
    prolific.token = token
    assert http.get(url).status_code == 303 and state(turnout("sync", "study")) == "stopped"


def test_a_wage_that_is_typed_after_the_quote_is_quoted_before_it_is_paid(prolific, turnout, staff):
    text_study(1)
    requoted = Tab(staff, PAGE).press("Publish for", wage="40")
    assert "The cost has changed" in requoted.text and not Publication.objects.exists()
    requoted.press("Publish for"), turnout("sync", "study")
    assert prolific.study["reward"] == 200


def test_entry_waiting_completion_pause_close_and_delete_in_a_browser(
    prolific, turnout, http, browser, console
):
    text_study(4, votes_per_item=2)
    desk = console()
    desk.on("dialog", lambda dialog: dialog.accept())

    def press(path, button):
        desk.goto(f"/studies/study/{path}")
        with desk.expect_navigation():
            desk.get_by_role("button", name=button).first.click()
        turnout("sync", "study")

    def answer(page):
        expect(page.locator(".question")).to_be_focused()
        act(page, lambda: page.keyboard.type("2\n"))

    press(f"crowds/prolific/publish/?pages=2&endpoint={prolific.relay.url}/api/v1", "Publish for")
    code, (entry, url), page = (
        prolific.study["completion_codes"][0]["code"],
        prolific.send_in(),
        browser(viewport=PHONE),
    )
    for after in range(4):
        prolific.relay.spoil(f"GET {entry['id']}", "request lost", after)
    page.goto(url)
    expect(page.get_by_role("heading")).to_have_text("One moment")
    page.get_by_role("link", name="Try again").click()
    page.get_by_role("button", name="Start").click()

    press("", "Pause")
    answer(page)
    expect(page.get_by_role("heading")).to_have_text("This study is paused")
    assert code not in page.content() and prolific.study["status"] == "PAUSED"
    assert_accessible(page)
    press("", "Resume"), press("crowds/prolific/publish/", "Publish for")
    page.get_by_role("link", name="Check again").click()
    answer(page)
    expect(page.locator(".code")).to_have_text(code)
    prolific.complete(entry)

    cut_short, visitor = arrive(prolific, http)
    press("", "Close")
    assert code in visitor.vote().reply.text and prolific.study["status"] == "COMPLETED"
    prolific.complete(cut_short), turnout("sync", "study")
    for deleted in (False, True):
        desk.goto("/studies/study/delete/")
        desk.get_by_label("Type its name").fill("study")
        with desk.expect_navigation():
            desk.get_by_role("button", name="Delete").click()
        assert Study.objects.exists() != deleted
        if not deleted:
            press("review/", "Approve all 2")
    assert len(prolific.payments) == 2


def test_a_stopped_study_that_needs_nobody_is_not_shown_as_resumed(prolific, turnout, http):
    text_study(1, votes_per_item=1)
    turnout(*PUBLISH)
    entry, _ = arrive(prolific, http)
    turnout("stop", "study")
    with pytest.raises(CommandError, match="stays stopped"):
        turnout(*PUBLISH)
    entry["status"] = "RETURNED"
    assert state(turnout("sync", "study")) == "stopped"
    assert state(turnout(*PUBLISH)) == "open" and prolific.study["status"] == "ACTIVE"


def test_pausing_a_scheduled_draft_keeps_it_from_starting(prolific, turnout):
    text_study()
    turnout(*PUBLISH[:-1], "--draft"), prolific.move("SCHEDULE_PUBLISH")
    assert state(turnout("stop", "study", "--pause")) == "paused"
    assert prolific.study["status"] == "UNPUBLISHED"
    assert state(turnout(*PUBLISH)) == "open" and prolific.study["status"] == "ACTIVE"
