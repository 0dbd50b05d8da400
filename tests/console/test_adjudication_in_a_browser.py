"""Adjudication by keyboard, in Chromium."""

import json

from annotation.datasets.from_table import import_items
from annotation.studies.design import checked
from annotation.studies.editing import create_study
from tests.support.browser import PHONE, assert_accessible
from tests.support.items import cast
from tests.support.media import CHOICE, no_files_left, sound, write  # noqa: F401
from tests.support.spans import span, span_study
from tests.support.studies import Visitor, text_study


def key(page, name):
    with page.expect_navigation():
        page.keyboard.press(name)


def test_labels_spans_and_sounds_are_ruled_by_keyboard(console, tmp_path):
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

    study = span_study(name="fixed", brings=[{"start": 0, "end": 12}], fixed=True)
    cast(study, [{"marks": [ada]}, {"marks": [ada | {"label": "Firm"}]}])
    page.goto(f"/studies/fixed/adjudicate/{study.dataset.items.get().id}/")
    for name in ("Take B Firm", "Take A Person"):
        page.get_by_role("button", name=name).first.click()
    key(page, "Enter")
    assert study.rulings.get().answer == [ada]

    files = write(tmp_path / "clips", {"table.csv": "id,clip\na,a.wav\n", "a.wav": sound()})
    design = checked({"title": "Clips", "show": ["clip"], "questions": [CHOICE]})
    study = cast(create_study("clips", import_items("clips", files), design), [{"label": "Yes"}])
    page.goto(f"/studies/clips/adjudicate/{study.dataset.items.get().id}/")
    page.keyboard.type("jkrwhiss")
    page.keyboard.press("Escape")
    key(page, "2")
    assert list(study.rulings.values_list("answer", "reason")) == [("No", "hiss")]
