"""Marking spans in Chromium, by mouse, finger and keyboard."""

import json

from defusedxml import ElementTree
from playwright.sync_api import expect

from annotation.work.external_pages import record_page
from annotation.work.workers import admit
from crowds.mturk.questions import html_question
from tests.annotation.test_questions_in_a_browser import start, submit
from tests.support.browser import PHONE, act, assert_accessible
from tests.support.spans import ENTITIES, TEXT, drag, point_at, press, span, span_study, tool
from tests.support.studies import study_of

ADA, ACME, PARIS = span("Ada Lovelace", "Person"), span("Acme Labs", "Firm"), span("Paris", "Place")
HARD = (
    "\n  👩‍👩‍👧 Zoe\u0308 met @a_very_long_handle\r\nin 𠮷野家 and 北京大学,\rthen\x0b<b>&amp; 🇫🇷\n"
    "مرحبا بالعالم الجميل\nשָׁלוֹם עולם u/some-one last"
)
# As each stands on the screen, and in the stored text.
HARD_WORDS = {
    words: words
    for words in ("👩‍👩‍👧", "Zoe\u0308", "𠮷野家", "北京", "amp", "🇫🇷", "بالعالم", "שָׁלוֹם", "last")
} | {
    "met @user": "met @a_very_long_handle",
    "u/user": "u/some-one",
}


def marks(study):
    return study.votes.order_by("id").last().answers["marks"]


def mark_hard_words(page):
    for words in HARD_WORDS:
        drag(page, words)
        press(page, "1")


def hard_spans():
    return sorted(
        (span(words, "Person", HARD) for words in HARD_WORDS.values()), key=lambda each: each["start"]
    )


def test_no_script_or_line_end_or_handle_shifts_a_span(site, browser):
    study = span_study([HARD], design={"mask_handles": True})
    page = start(browser, site, study)
    mark_hard_words(page)
    submit(page)
    assert marks(study) == hard_spans()


def test_nor_on_a_hit_that_stands_alone(db, browser, tmp_path):
    study = span_study([HARD], design={"mask_handles": True})
    page, held = browser(offline=True), study.pages.get()
    xml = html_question(study, held)
    assert "very_long" not in xml and len(xml) < 58_000
    (tmp_path / "hit.html").write_text(ElementTree.fromstring(xml).findtext("{*}HTMLContent"))
    page.goto(f"file://{tmp_path}/hit.html?assignmentId=A&turkSubmitTo=http://localhost")
    mark_hard_words(page)
    form = json.loads(page.evaluate("JSON.stringify(Object.fromEntries(new FormData(document.forms[0])))"))
    record_page(study, admit(study, "mturk", "W"), held, form, (study.created_at,) * 2, False)
    assert marks(study) == hard_spans()


def test_the_mouse_snaps_nests_relabels_removes_and_undoes(site, browser):
    study = span_study([TEXT] * 2)
    page = start(browser, site, study)
    drag(page, "da Love")
    tool(page, "Person").click()
    drag(page, "Acme Labs in Paris")
    press(page, "2")
    drag(page, "Paris")
    page.get_by_role("button", name="Submit").click()
    expect(page.locator(".unanswered")).to_have_text("Give the selected words a label, or cancel them.")
    press(page, "1")
    assert_accessible(page)

    page.reload()
    point_at(page, "Paris")
    press(page, "3")
    point_at(page, "Acme")
    tool(page, "End earlier").click()
    tool(page, "End earlier").click()
    point_at(page, "Ada")
    press(page, "Delete")
    expect(page.locator(".tag")).to_have_count(2)
    page.get_by_label("Nothing to mark").check()
    expect(page.locator(".tag")).to_have_count(0)
    press(page, "Control+z", "Control+z")
    submit(page)
    assert marks(study) == [ADA, ACME, PARIS]

    page.get_by_role("link", name="Back").click()
    expect(page.locator(".tag")).to_have_count(3)
    assert (
        page.locator(".tag").evaluate_all("tags => tags.map(tag => tag.dataset.tag)") == ENTITIES["options"]
    )
    point_at(page, "Acme")
    tool(page, "Remove").click()
    submit(page, "Save changes")
    assert marks(study) == [ADA, PARIS]


def test_the_keyboard_alone_marks_rates_links_and_groups(site, browser):
    more = {"follow_up": ["Minor", "Major"], "relations": ["Knows", "Works for"], "chains": True}
    study = span_study([TEXT] * 2, **more)
    page = start(browser, site, study)
    right = "ArrowRight"
    press(page, right, f"Shift+{right}", "1", "2", right, right, "2", "Escape", "Enter")
    expect(page.locator(".told")).to_have_text("A span with a ? still needs a choice.")
    press(page, f"Shift+{right}", "1", "End", *["ArrowLeft"] * 3, "1", "1")
    press(page, "n", "c", "n", "Enter", "Home", " ", "l", "n", "2")
    assert_accessible(page)
    act(page, lambda: press(page, "Enter"))
    assert marks(study) == [
        ADA | {"follow_up": "Major", "chain": 1, "links": [{"to": 1, "label": "Works for"}]},
        ACME | {"follow_up": "Minor"},
        span("She", "Person", follow_up="Minor", chain=1),
    ]
    press(page, "0")
    act(page, lambda: press(page, "Enter"))
    assert marks(study) == []


def test_a_finger_taps_the_first_word_and_the_last(site, browser):
    why = {
        "key": "why",
        "type": "choice",
        "prompt": "Big?",
        "options": ["Yes", "No"],
        "when": {"marks": "Firm"},
    }
    study = study_of([{"text": TEXT}], ENTITIES | {"overlap": False}, why, show=[])
    page = start(browser, site, study, viewport=PHONE, has_touch=True, is_mobile=True, color_scheme="dark")
    expect(page.get_by_text("Big?")).to_be_hidden()
    for words in ("Labs", "Acme"):
        point_at(page, words, by="tap")
    tool(page, "Firm").tap()
    for words in ("joined", "Paris"):
        point_at(page, words, by="tap")
    tool(page, "Place").tap()
    expect(page.locator(".told")).to_have_text("Spans must not overlap here.")
    assert_accessible(page)
    tool(page, "Cancel").tap()
    page.reload()
    page.get_by_text("Yes").tap()
    submit(page)
    assert study.votes.get().answers == {"marks": [ACME], "why": "Yes"}


def test_given_spans_are_linked_and_cannot_be_changed(site, browser):
    study = span_study([TEXT] * 2, [ADA, ACME, PARIS], fixed=True, relations=["Works for", "Based in"])
    page = start(browser, site, study)
    drag(page, "She left")
    press(page, "1")
    point_at(page, "Ada")
    press(page, "Delete", "2", "Enter")
    expect(page.locator(".unanswered")).to_have_text("This one needs an answer.")
    press(page, "Escape")
    for first, second, key in (("Ada", "Paris", "1"), ("Ada", "Acme", "1"), ("Acme", "Paris", "2")):
        point_at(page, first), point_at(page, second), press(page, key)
    expect(page.locator(".markable path")).to_have_count(3)
    page.locator(".ties li", has_text="Ada").filter(has_text="Paris").get_by_role("button").click()
    assert_accessible(page)
    submit(page)
    assert marks(study) == [
        ADA | {"links": [{"to": 1, "label": "Works for"}]},
        ACME | {"links": [{"to": 2, "label": "Based in"}]},
        PARIS,
    ]
    page.get_by_label("Nothing to link").check()
    submit(page)
    assert marks(study) == [ADA, ACME, PARIS]
