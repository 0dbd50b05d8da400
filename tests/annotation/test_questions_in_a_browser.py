"""The questions that have a script's help, in Chromium: by keyboard, by pointer, and without the script."""

import json

import pytest
from defusedxml import ElementTree
from playwright.sync_api import expect

from annotation.models import Edit
from annotation.work.external_pages import record_page
from annotation.work.workers import admit
from crowds.mturk.questions import html_question
from tests.support.browser import PHONE, act, assert_accessible
from tests.support.every_type import ANSWERS, QUESTIONS, every_type_study, rows
from tests.support.studies import pair_study, study_of


def start(browser, site, study, **options):
    page = browser(**options)
    page.goto(site + study.path)
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector("#task")
    return page


def submit(page, words="Submit"):
    act(page, page.get_by_role("button", name=words).click)


def choose(page, *texts):
    for text in texts:
        page.locator(".choice", has_text=text).first.click()


def rank_by_selects(page):
    for place, colour in enumerate(["Blue", "Red", "Green"], 1):
        page.get_by_label(colour).select_option(str(place))


def answer_by_pointer(page):
    choose(page, "Sport", "not at all", "Repeats", "Untrue", "Berry")
    page.get_by_role("spinbutton").fill("40")
    rank_by_selects(page)
    page.get_by_role("textbox", name="Why?").press_sequentially("It rambles.")


def test_the_keyboard_alone_answers_every_type(site, browser):
    study = every_type_study(2)
    page = start(browser, site, study)
    assert_accessible(page)
    expect(page.get_by_text("What is wrong?")).to_be_hidden()
    berry = "1" if "Berry" in page.locator(".side").first.inner_text() else "2"
    for key in ["2", "0", "1", "3", "Enter", "4", "0", "Enter", berry]:
        page.keyboard.press(key)
    for place, colour in enumerate(["Blue", "Red"], 1):
        page.get_by_label(colour).focus()
        page.keyboard.press(str(place))
        page.wait_for_timeout(1100)  # A select takes keys that follow closely as one word.
    page.get_by_role("textbox", name="Why?").focus()
    page.keyboard.type("It rambles.")
    act(page, lambda: page.keyboard.press("Control+Enter"))
    assert study.votes.get().answers == ANSWERS and study.votes.get().traces["why"] == "typed"


def test_a_phone_without_a_script_answers_every_type_and_goes_back(site, browser):
    study = every_type_study(2)
    page = start(browser, site, study, java_script_enabled=False, viewport=PHONE)
    expect(page.get_by_text("Only if you answered")).to_be_visible()
    answer_by_pointer(page)
    page.get_by_role("button", name="Submit").click()
    page.get_by_role("link", name="Back").click()
    choose(page, "Food")
    page.get_by_role("button", name="Save changes").click()
    expect(page.get_by_text("Your changes are saved.")).to_be_visible()
    assert study.votes.get().answers == ANSWERS | {"topic": "Food"} and "?" not in page.url


def test_a_draft_outlives_a_reload_and_a_visit_to_an_earlier_page(site, browser):
    study = every_type_study(2)
    page = start(browser, site, study, viewport=PHONE)
    answer_by_pointer(page)
    assert_accessible(page)
    page.reload()
    submit(page)
    choose(page, "Other")
    page.get_by_role("link", name="Back").click()
    expect(page.locator(".ranked").first).to_contain_text("Blue")
    choose(page, "None of these")
    submit(page, "Save changes")
    expect(page.get_by_label("Other")).to_be_checked()
    assert study.votes.get().answers == ANSWERS | {"faults": []} and Edit.objects.get().answers == ANSWERS
    assert study.votes.get().traces["why"] == "typed" and "?" not in page.url


def test_a_slider_starts_unset_and_a_ranking_must_be_dragged_or_kept(site, browser):
    study = study_of(rows(2), QUESTIONS[3], QUESTIONS[5], show=["article"])
    page = start(browser, site, study)
    for missing, act_on in (
        ("number", page.get_by_role("slider")),
        ("rank", page.get_by_text("Keep this order")),
    ):
        page.get_by_role("button", name="Submit").click()
        expect(page.locator(f".is-{missing} .unanswered")).to_be_visible()
        act_on.click()
    shown = page.locator(".ranked label").all_inner_texts()
    page.locator(".grip").last.drag_to(page.locator(".is-rank legend"))
    page.get_by_role("button", name="Move down").nth(1).click()
    submit(page)
    columns = {text.split()[0]: column for column, text in rows(1)[0].items()}
    assert study.votes.get().answers == {
        "share": 50,
        "order": [columns[text.split()[0]] for text in shown[::-1]],
    }


def test_a_long_list_is_searched_and_an_optional_choice_can_be_cleared(site, browser):
    languages = {
        "key": "language",
        "type": "choice",
        "prompt": "Which?",
        "options": ["Old Tongue 73", *(f"Tongue {n}" for n in range(99))],
    }
    study = study_of(rows(1), languages, QUESTIONS[0] | {"required": False}, show=["article"])
    page = start(browser, site, study)
    assert_accessible(page)
    page.get_by_role("searchbox").fill("tongue 73")
    expect(page.locator(".long .choice:visible")).to_have_count(2)
    page.keyboard.press("Enter")
    choose(page, "Sport", "Sport")
    submit(page)
    assert study.votes.get().answers == {"language": "Tongue 73", "topic": None}


def test_pasting_is_noted(site, browser):
    study = study_of(rows(1), QUESTIONS[6], show=["article"])
    page = start(browser, site, study, permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('As a language model, I find it quite fluent.')")
    page.get_by_role("textbox", name="Why?").press("Control+V")
    page.keyboard.type(" Yes.")
    submit(page)
    assert study.votes.get().traces == {"why": "pasted"}


@pytest.mark.parametrize("viewport", [{"width": 1280, "height": 720}, PHONE], ids=["desktop", "phone"])
def test_long_answers_get_the_window_and_their_question_stays_in_view(site, browser, viewport):
    long = (
        "# Steps\n\n| a | b |\n|---|---|\n| 1 | $x^2$ |\n\n```python\nif x:\n    y()\n```\n\n"
        + "Words. " * 900
    )
    study = study_of([{"ours": long, "theirs": long + "!"}], QUESTIONS[4] | {"as": "markdown"}, show=[])
    page = start(browser, site, study, viewport=viewport)
    expect(page.get_by_text("They are about the same")).to_be_in_viewport()
    assert page.locator(".pane").first.bounding_box()["width"] > min(viewport["width"] - 80, 550)
    expect(page.locator(".pane table math").first).to_be_visible()
    assert_accessible(page)


def test_a_cut_off_intro_says_that_there_is_more(site, browser):
    study = pair_study()
    study.dataset.threads.update(intro="A line.\n" * 40)
    page = start(browser, site, study)
    cut = page.locator(".intro").bounding_box()["height"]
    page.get_by_text("Show all").click()
    assert page.locator(".intro").bounding_box()["height"] > 4 * cut


def test_a_self_contained_hit_of_every_type_stores_what_was_chosen_however_it_shuffles(db, browser, tmp_path):
    age = {"key": "age", "type": "number", "prompt": "Your age?"}
    safer = QUESTIONS[4] | {"key": "safer", "prompt": "Safer?", "grades": ["A little", "Much"]}
    study = study_of(rows(1), *QUESTIONS, safer, show=["article"], votes_per_item=12, survey_after=[age])
    page, held, firsts = browser(offline=True), study.pages.get(), set()
    xml = html_question(study, held)
    assert "Hidden" not in xml and "theirs" not in xml and len(xml) < 45_000
    (tmp_path / "hit.html").write_text(ElementTree.fromstring(xml).findtext("{*}HTMLContent"))
    for number in range(8):
        page.goto(f"file://{tmp_path}/hit.html?assignmentId=A{number}&turkSubmitTo=http://localhost")
        panes = page.locator(".pane").all_inner_texts()
        berry = next(text for text in panes if "Berry" in text).split("\n")[0]
        assert panes[0].startswith("Text 1")
        choose(page, "Sport", "not at all", "Repeats", "Untrue", berry)
        page.locator(".is-compare").last.locator(".choice", has_text=berry).last.click()
        page.get_by_role("spinbutton").first.fill("40")
        colours = [text.split()[0] for text in page.locator(".ranked label").all_inner_texts()]
        rank_by_selects(page)
        if number:
            page.get_by_text("A few further questions").click()
            page.get_by_role("spinbutton", name="Your age?").fill("30")
        assert page.evaluate("document.forms[0].checkValidity()")
        form = json.loads(
            page.evaluate("JSON.stringify(Object.fromEntries(new FormData(document.forms[0])))")
        )
        worker = admit(study, "mturk", f"W{number}")
        vote = record_page(study, worker, held, form, (study.created_at,) * 2, False).votes.get()
        assert vote.answers == ANSWERS | {"safer": "B+", "why": None}
        assert vote.traces["better"] == vote.traces["safer"] == ("BA" if berry == "Text 1" else "AB")
        assert [rows(1)[0][column].split()[0] for column in vote.traces["order"].split("|")] == colours
        assert worker.surveys == ({"survey_after": {"answers": {"age": 30}, "traces": {}}} if number else {})
        firsts.add(berry)
    assert len(firsts) == 2


def test_keys_give_points_of_several_characters_and_pass_an_optional_text_by(site, browser):
    scales = {"ten": list(range(11)), "signed": [-2, 0, 2], "twins": ["1 - poor", "2 - poor", "3 - fair"]}
    questions = [
        {"key": key, "type": "scale", "prompt": key, "options": points} for key, points in scales.items()
    ]
    last = QUESTIONS[0] | {"when": {"twins": [1, 2]}}
    study = study_of(rows(1), *questions, QUESTIONS[6], last, show=["article"])
    page = start(browser, site, study)
    act(page, lambda: page.keyboard.type("10\n-2\n12\n"))
    assert study.votes.get().answers == {
        "ten": "10",
        "signed": "-2",
        "twins": "1",
        "why": None,
        "topic": "Sport",
    }


def test_an_edit_that_was_left_does_not_come_back(site, browser):
    page = start(browser, site, study_of(rows(2), QUESTIONS[0], show=["article"]))
    choose(page, "Food")
    submit(page)
    page.get_by_role("link", name="Back").click()
    choose(page, "Sport")
    page.get_by_role("link", name="Leave it as it is").click()
    page.get_by_role("link", name="Back").click()
    expect(page.get_by_label("Food")).to_be_checked()


def test_spaces_are_no_answer_to_a_required_text(site, browser):
    page = start(browser, site, study_of(rows(1), QUESTIONS[6] | {"required": True}, show=["article"]))
    page.get_by_role("textbox", name="Why?").fill(" ")
    assert not page.evaluate("document.forms.task.checkValidity()")
