import time

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, act, assert_accessible
from tests.support.services import until
from tests.support.studies import pair_study, text_study


def start(page, site, study):
    page.goto(site + study.path)
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector("#task")
    page.wait_for_load_state()
    return page


def labels(study):
    return list(study.votes.order_by("id").values_list("answers__label", flat=True))


def test_the_keyboard_alone_does_a_study(site, browser):
    study, page = text_study(4, items_per_page=2), browser()
    page.goto(site + study.path)
    page.keyboard.press("Tab"), page.keyboard.press("Enter")
    expect(page.locator(".question").first).to_be_focused()
    for keys in ("12", "31"):
        page.keyboard.type(keys)
        act(page, lambda: page.keyboard.press("Enter"))
    expect(page.get_by_role("heading")).to_be_focused()
    assert labels(study) == ["IQ", "RQ", "I", "IQ"]


def test_a_phone_without_javascript_does_a_study(site, browser):
    study = text_study(2)
    page = start(browser(java_script_enabled=False, viewport=PHONE), site, study)
    page.get_by_role("button", name="Skip page").click()
    page.locator(".choice", has_text="Rhetorical").click()
    expect(page.get_by_role("button", name="Submit")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_role("heading")).to_have_text("Thank you")
    assert labels(study) == ["RQ"]


def test_answers_given_offline_arrive_when_the_connection_returns(site, browser):
    study = text_study(2)
    page = start(browser(), site, study)
    page.context.set_offline(True)
    page.keyboard.type("2\n")
    expect(page.get_by_role("status")).to_contain_text("keep trying")
    page.context.set_offline(False)
    expect(page.locator("#done")).to_contain_text("1 of 2")
    assert labels(study) == ["RQ"]


def test_a_lost_reply_does_not_vote_twice(site, browser):
    study = text_study(3)
    page = start(browser(), site, study)
    page.route("**/w/**", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.type("1\n")
    expect(page.locator("#done")).to_contain_text("1 of 3")
    assert labels(study) == ["IQ"]


def test_unsent_and_half_given_answers_survive_a_closed_tab(site, browser):
    study = text_study(4, items_per_page=2)
    page = start(browser(), site, study)
    page.keyboard.type("2")
    page.reload()
    expect(page.locator("[name=q1][value=RQ]")).to_be_checked()
    page.context.set_offline(True)
    page.keyboard.type("1\n")
    expect(page.get_by_role("status")).to_contain_text("keep trying")
    page.close()
    page.context.set_offline(False)
    page.context.new_page().goto(page.url)
    assert until(lambda: labels(study)) == ["RQ", "IQ"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("make", [pair_study, text_study])
def test_pages_meet_wcag_aa(site, browser, make, scheme):
    study, page = make(2, items_per_page=2), browser(viewport=PHONE, color_scheme=scheme)
    page.goto(site + study.path)
    assert_accessible(page)
    start(page, site, study).keyboard.type("12")
    assert_accessible(page)
    act(page, lambda: page.keyboard.press("Enter"))
    assert_accessible(page)


@pytest.mark.parametrize("forget", ["cookies", "storage"])
def test_someone_who_opens_the_public_link_again_is_the_same_worker(site, browser, forget):
    study = text_study()
    page = start(browser(), site, study)
    own = page.url
    page.context.clear_cookies() if forget == "cookies" else page.evaluate("localStorage.clear()")
    page.goto(site + study.path)
    if forget == "cookies":
        page.get_by_role("button", name="Start").click()
    page.wait_for_selector("#task")
    assert page.url.split(".")[:-2] == own.split(".")[:-2] and study.workers.count() == 1


def test_consent_practice_and_a_flag(site, browser):
    practice = {"role": "practice", "text": "Who knew?", "label": "RQ", "explanation": "It is sarcasm."}
    study, page = (
        text_study(1, consent="We **keep** your answers.", checks=[practice]),
        browser(viewport=PHONE),
    )
    page.goto(site + study.path)
    assert_accessible(page)
    page.get_by_role("button", name="I agree").click()
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".question").first).to_be_focused()
    page.keyboard.type("1\n")
    expect(page.locator(".notice")).to_have_text(["The answer is “Rhetorical”.", "It is sarcasm."])
    assert_accessible(page)
    page.keyboard.press("Enter")
    page.get_by_text("Flag or comment").click()
    page.get_by_label("Flag").select_option("upsetting")
    page.get_by_label("Comment").press_sequentially("Rude 123")
    assert_accessible(page)
    act(page, page.get_by_role("button", name="Skip page").click)
    assert list(study.workers.values_list("remarks__flag", "remarks__text")) == [("upsetting", "Rude 123")]


def test_a_cold_load_is_under_60_kb_and_stays_on_our_host(site, browser):
    page, requests = browser(), []
    page.on("requestfinished", lambda request: requests.append(request))
    start(page, site, pair_study())
    assert all(request.url.startswith(site) for request in requests)
    sizes = [request.sizes() for request in requests]
    assert 5000 < sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes) < 60_000


def submit_offline(page):
    page.context.set_offline(True)
    page.keyboard.type("2\n")
    expect(page.get_by_role("status")).to_contain_text("kept here")


def a_second_later():
    """A private address is signed with the time, so only then does an arrival get a different one."""
    time.sleep(1.1)


@pytest.mark.parametrize("way_in", ["cookie", "storage", "panel", "prolific"])
def test_answers_that_were_kept_offline_are_sent_from_any_way_in(site, browser, request, turnout, way_in):
    study = text_study(2, id_parameter="id" if way_in == "panel" else "")
    link = site + study.path + "?id=7"
    if way_in == "prolific":
        prolific = request.getfixturevalue("prolific")
        turnout("publish", "study", "--crowd", "prolific", "--yes")
        link = prolific.send_in()[1]
    page = browser()
    page.goto(link)
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".question")).to_be_focused()
    submit_offline(page)
    page.close()
    page.context.set_offline(False)
    if way_in == "storage":
        page.context.clear_cookies()
    a_second_later()
    again = page.context.new_page()
    again.goto(link)
    expect(again.locator("#done")).to_contain_text("1 of 2")
    assert labels(study) == ["RQ"]


def test_an_answer_and_a_comment_survive_a_reload_and_going_back(site, browser):
    page = start(browser(), site, text_study())
    page.keyboard.type("2")
    page.get_by_text("Flag or comment").click()
    page.get_by_label("Comment").press_sequentially("Half a thought")
    a_second_later()
    for leave in (page.reload, page.go_back):
        leave()
        expect(page.locator("[name=q1][value=RQ]")).to_be_checked()
        expect(page.get_by_label("Comment")).to_have_value("Half a thought")
        expect(page.get_by_label("Comment")).to_be_visible()


def test_a_comment_typed_while_the_page_is_resending_goes_with_it(site, browser):
    study = text_study(2)
    page = start(browser(), site, study)
    submit_offline(page)
    page.get_by_text("Flag or comment").click()
    page.get_by_label("Comment").fill("An afterthought")
    page.context.set_offline(False)
    expect(page.locator("#done")).to_contain_text("1 of 2")
    assert study.workers.get().remarks.get().text == "An afterthought"


def test_a_page_that_is_not_turnouts_is_no_acknowledgement(site, browser):
    study = text_study(2)
    page = start(browser(), site, study)
    page.route("**/w/**", lambda route: route.fulfill(body="<main>Log in to the wifi</main>"), times=1)
    page.keyboard.type("1\n")
    expect(page.locator("#done")).to_contain_text("1 of 2")
    assert labels(study) == ["IQ"]


def test_keys_that_scroll_choose_nothing(site, browser):
    page = start(browser(viewport=PHONE), site, text_study(5, items_per_page=5))

    def scroll_and_read():
        for key in ("Space", "ArrowDown", "ArrowDown", "ArrowUp"):
            page.keyboard.press(key)
        return page.eval_on_selector_all(".choice :checked", "all => all.map(each => each.value)")

    assert scroll_and_read() == []
    until(lambda: page.evaluate("scrollY"))
    page.keyboard.type("2")
    assert scroll_and_read() == ["RQ"]
    page.locator(".item").nth(1).locator(".choice").first.click()
    assert scroll_and_read() == ["RQ", "IQ"]
    page.get_by_role("button", name="Submit").click()
    expect(page.locator(".question").nth(2)).to_be_focused()
    expect(page.get_by_role("alert").filter(has_text="needs an answer")).to_be_visible()
    assert scroll_and_read() == ["RQ", "IQ"]


def test_number_keys_work_after_opening_the_instructions(site, browser):
    study = text_study(1)
    page = start(browser(), site, study)
    page.get_by_text("Instructions", exact=True).click()
    page.keyboard.type("2\n")
    assert until(lambda: labels(study)) == ["RQ"]


def test_a_double_tap_skips_one_page_and_a_finished_page_asks(site, browser):
    study = text_study(4)
    page = start(browser(has_touch=True, viewport=PHONE), site, study)
    skip, skipped = page.get_by_role("button", name="Skip page"), study.assignments.filter(state="skipped")
    box = skip.bounding_box()
    act(page, lambda: page.touchscreen.tap(box["x"] + 9, box["y"] + 9))
    page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    page.locator(".choice", has_text="Rhetorical").click()
    skip.click()
    expect(page.get_by_role("alert")).to_contain_text("would discard them")
    assert skipped.count() == 1
    assert_accessible(page)
    act(page, page.get_by_role("button", name="Submit").click)
    assert labels(study) == ["RQ"]
