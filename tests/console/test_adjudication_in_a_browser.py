"""Adjudication by keyboard, in Chromium."""

import json

from tests.support.browser import PHONE, assert_accessible
from tests.support.spans import span, span_study
from tests.support.studies import Visitor, text_study


def key(page, name):
    with page.expect_navigation():
        page.keyboard.press(name)


def test_labels_and_spans_are_ruled_by_keyboard(console):
    study = text_study(3, votes_per_item=2)
    Visitor(study).finish("IQ"), Visitor(study).finish("RQ")
    page = console()
    page.goto("/studies/study/adjudicate/")
    assert_accessible(page)
    page.get_by_role("link", name="Start with the ties").focus()
    key(page, "Enter")
    assert_accessible(page)
    for name in "1ujk":
        key(page, name)
    assert not study.rulings.exists()
    page.keyboard.type("rback 2")
    page.keyboard.press("Escape")
    for name in "2ab":
        key(page, name)
    made = list(study.rulings.order_by("id").values_list("answer", "reason"))
    assert made == [("RQ", "back 2"), ("IQ", ""), ("RQ", "")]
    assert page.get_by_role("link", name="Go on to Release").is_visible()

    study = span_study(name="spans")
    paris, ada, acme = span("Paris", "Place"), span("Ada Lovelace", "Person"), span("Acme Labs", "Firm")
    for spans in ([ada, paris], [span("Ada", "Firm"), acme, paris]):
        visitor = Visitor(study)
        visitor.send({"assignment": visitor.assignment, "q1": json.dumps(spans)})
    page.set_viewport_size(PHONE)
    page.goto(f"/studies/spans/adjudicate/{study.dataset.items.get().id}/")
    assert_accessible(page)
    key(page, "Shift+B")
    page.get_by_role("button", name="Take A Person: Ada Lovelace").click()
    key(page, "Enter")
    assert study.rulings.get().answer == [ada, acme, paris]
