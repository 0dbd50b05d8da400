"""Marking spans in Chromium, by mouse, finger and keyboard."""

import json

from defusedxml import ElementTree
from playwright.sync_api import expect

from annotation.work.external_pages import record_page
from annotation.work.workers import admit
from crowds.mturk.questions import html_question
from tests.annotation.test_questions_in_a_browser import start, submit
from tests.support.browser import PHONE, act, assert_accessible
from tests.support.spans import EDGES, ENTITIES, TEXT, drag, point_at, press, span, span_study, tool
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


def entered(page):
    return json.loads(page.locator(".marker > input").first.input_value())


def test_a_drag_that_slips_onto_the_tools_does_not_take_the_rest_of_the_text(site, browser):
    page = start(browser, site, span_study([f"{TEXT} " * 80], options=["Name"]))
    top = page.locator(".tools").bounding_box()["y"]
    for below in (top + 10, page.locator(".actions").bounding_box()["y"] + 5):
        page.mouse.move(500, top - 30), page.mouse.down(), page.mouse.move(400, below, steps=2)
        page.mouse.up()
    assert [each["end"] - each["start"] < 1000 for each in entered(page)] == [True, True]


def test_clicking_again_for_the_span_around_neither_links_nor_marks(site, browser):
    nested = [span("Acme", "Firm"), span("Acme Labs in Paris", "Firm")]
    for name, more in (("grouped", {"fixed": True, "chains": True}), ("marked", {"options": ["Firm"]})):
        page = start(browser, site, span_study([TEXT], nested, name, **more))
        page.mouse.dblclick(*page.locator(".markable").evaluate(EDGES, ["Acme", 0])[0])
        expect(page.locator(".told")).to_contain_text("Acme Labs in Paris")
        assert entered(page) == nested
    page.mouse.dblclick(*page.locator(".markable").evaluate(EDGES, ["left", 0])[0])
    assert entered(page) == [*nested, span("left", "Firm")]


def test_spans_that_an_item_brings_are_held_to_the_rules_before_the_page_is_sent(site, browser):
    """A HIT's answer cannot be handed back."""
    text = " Ada Lovelace of Acme"
    brought = [span(words, "Person", text) for words in (" ", "Ada Lovelace", "lace")]
    after = {"key": "sure", "type": "choice", "prompt": "Sure?", "options": ["Yes", "No"], "required": False}
    question = ENTITIES | {"prefill": "given", "overlap": False}
    study = study_of([{"text": text, "given": json.dumps(brought)}], question, after, show=[])
    page = start(browser, site, study)
    expect(page.locator(".is-spans")).to_be_focused()
    page.get_by_role("button", name="Submit").click()
    expect(page.locator(".told")).to_have_text("Spans must not overlap here.")
    press(page, "p", "Delete", "Home", "p", "Shift+ArrowRight", "Delete", "n", "Shift+ArrowRight")
    assert entered(page) == [span("Lovelace of", "Person", text)]


def test_an_optional_question_is_left_as_it_came_or_finished(site, browser):
    more = {"fixed": True, "follow_up": ["Minor", "Major"], "required": False}
    study = span_study([TEXT] * 2, [ADA, ACME], **more)
    page = start(browser, site, study)
    press(page, "n", "1", "Enter")
    expect(page.locator(".told")).to_have_text("A span with a ? still needs a choice.")
    press(page, "Control+z")
    submit(page)
    assert marks(study) is None

    page = start(browser, site, span_study([TEXT], [ADA], "linked", chains=True, **more))
    press(page, "n", "1", "Enter")
    expect(page.locator(".unanswered")).to_have_text("This one needs an answer.")


def test_right_to_left_words_keep_arrows_true_and_long_labels_fit_a_phone(site, browser):
    text, label = "عمل أحمد في القاهرة", "Terminology/Inconsistent use of terminology, in a name"
    brought = [span("أحمد", label, text, links=[{"to": 1}]), span("القاهرة", "Place", text)]
    study = span_study([text], brought, design={"language": "ar"}, options=[label, "Place"], relations=["في"])
    page = start(browser, site, study, viewport=PHONE)
    source, target = (
        page.locator(".ties").evaluate(EDGES, [words, 0])[0][0] for words in ("أحمد", "القاهرة")
    )
    assert source < target
    point_at(page, "أحمد")
    assert tool(page, "Start earlier").bounding_box()["x"] > tool(page, "End later").bounding_box()["x"]
    assert page.locator(".markable").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_keys_that_marking_does_not_use_are_left_to_a_player(site, browser):
    page = start(browser, site, span_study())
    page.evaluate("""() => {
      document.querySelector(".question").insertAdjacentHTML("afterbegin", '<p class="media"><input type="range">');
      window.free = [];
      addEventListener("keydown", ({ key, defaultPrevented }) => defaultPrevented || free.push(key));
    }""")
    press(page, "k", "ArrowRight")
    page.locator(".media input").press("ArrowLeft")
    assert page.evaluate("free") == ["k", "ArrowLeft"]
