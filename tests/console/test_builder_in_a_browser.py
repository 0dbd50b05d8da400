"""From a file of paired answers to an open study, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from annotation.models import Study
from tests.support.browser import PHONE, assert_accessible

PAIRS = [
    {
        "instruction": f"Explain thing {n} to a child",
        "response_1": f"## Thing {n}\n\nIt is **simple**:\n\n- one part\n- another part",
        "response_2": f"Run `explain({n})`, and read what it prints.",
        "model_1": "secret-small",
        "model_2": "secret-large",
    }
    for n in range(6)
]


@pytest.mark.parametrize(
    "look", [{"viewport": {"width": 1440, "height": 900}}, {"viewport": PHONE, "color_scheme": "dark"}]
)
def test_from_upload_to_launch(console, celery_worker, tmp_path, look):
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, PAIRS)))
    celery_worker("quick")
    page = console(**look)
    frame = page.locator(".frames iframe").first.content_frame

    def press(name, role="button"):
        assert_accessible(page)
        with page.expect_navigation():
            page.get_by_role(role, name=name).first.click()

    page.goto("/new/")
    page.locator("#files").set_input_files(tmp_path / "pairs.jsonl")
    press("Continue")
    press("Import")
    page.wait_for_url("**/datasets/pairs/")
    press("Make a study of it", "link")
    press("Compare two answers Suggested", "link")
    expect(frame.locator(".pane strong")).to_have_text("simple")
    page.get_by_role("button", name="Next item").click()
    expect(frame.locator("main")).to_contain_text("Explain thing 1")

    page.get_by_role("button", name="Tick all that apply").first.click()
    expect(page.locator("#questions-1-prompt")).to_be_focused()
    expect(page.locator("#fault")).to_contain_text("Question 2: write what to ask")
    expect(frame.locator("main")).to_contain_text("Explain thing 1")
    page.keyboard.type("Why a tie?")
    page.get_by_label("Option 1", exact=True).click()
    page.keyboard.type("Both are good\nBoth are bad\n")
    expect(page.get_by_label("Option 3", exact=True)).to_be_focused()
    page.keyboard.type("They are the same")
    expect(frame.get_by_text("They are the same")).to_be_visible()
    page.get_by_text("Ask only after certain answers").click()
    page.get_by_label("They are about the same").check()
    expect(frame.get_by_text("Why a tie?")).to_be_hidden()
    frame.get_by_text("They are about the same").first.click()
    expect(frame.get_by_text("Why a tie?")).to_be_visible()
    page.get_by_text("More settings").click()
    assert_accessible(page)

    page.get_by_role("button", name="Write a text").first.click()
    page.locator("#questions-2-prompt").fill("Any remarks?")
    page.get_by_role("button", name="Move question 3 up").click()
    expect(page.get_by_role("button", name="Move question 2 up")).to_be_focused()
    page.keyboard.press("Enter")
    expect(frame.locator("legend").first).to_contain_text("Any remarks?")
    assert "secret" not in page.locator(".frames iframe").first.get_attribute("srcdoc")
    assert not Study.objects.exists()

    press("Continue")
    press("Launch")
    study = Study.objects.get(state="open")
    assert list(study.task.by_key) == ["remarks", "label", "why_tie"]
    assert study.task.by_key["why_tie"].when == {"label": ["tie"]}
    press("Settings", "link")
    press("Save")
    expect(page.get_by_role("status").first).to_contain_text("Nothing had changed")
