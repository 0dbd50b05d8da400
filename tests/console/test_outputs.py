"""From an upload of outputs to a draft, in the console and by the API."""

import re

from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Dataset, Study
from annotation.studies.design import changed
from annotation.studies.editing import create_study
from annotation.studies.for_outputs import design_for
from tests.console.uploading import follow, new, store, words
from tests.support.browser import PHONE, assert_accessible
from tests.support.forms import Tab
from tests.support.outputs import dataset_to, rows_of, write_csv


def as_csv(systems=4):
    rows = rows_of(systems)
    return "o.csv", "prompt,system,output,bleu\n" + "".join(
        f"{','.join(r.values())},{n}\n" for n, r in enumerate(rows)
    )


def test_one_file_serves_two_designs_and_the_builder_keeps_systems_from_workers(staff):
    for to, size in (("rate", "12 items"), ("compare", "6 items")):
        tab = new(staff, as_csv())
        assert "4 systems, 6 prompts, 36 pairs" in words(tab)
        builder = store(tab, "Continue", to=to, **{"reading-systems": ["Maker 1", "Maker 3"]})
        offered = re.search(r'name="show-more".*?</select>', builder.text, re.DOTALL)[0]
        assert "prompt_id" in offered and "system" not in offered and "bleu" not in offered
        draft = words(builder.press("Continue"))
        assert size in draft and "What it can detect" in draft and "Four times" in draft
        Tab(staff, f"/studies/o-{to}/settings/").press("Save", title="Another")
        study = Study.objects.get(name=f"o-{to}")
        assert (study.title, study.task.systems.metrics) == ("Another", ["bleu"])


def test_a_question_has_the_commands_key_until_it_is_reworded(staff):
    dataset_to("rate", rows_of())
    for name, typed in {"quality": {}, "fluent": {"questions-0-prompt": "How fluent is it?"}}.items():
        Tab(staff, "/datasets/outputs/design/rate/").press("Continue", name=name, **typed)
        assert Study.objects.get(name=name).task.only.key == name


def test_a_further_round_says_what_it_can_detect(staff):
    dataset = dataset_to("rate", rows_of(prompts=40))
    create_study("study", dataset, changed(design_for(dataset), items=80))
    address = reverse("next_round", args=["study"])
    assert "can tell two of the 4 systems apart" in words(Tab(staff, address).press("Begin round"))


def test_plain_items_are_one_click_away_and_one_system_is_not_enough(staff):
    tab = new(staff, as_csv())
    assert "24 items" in words(follow(tab, "Items"))
    assert "Tick at least one more" in words(tab.press("Continue", **{"reading-systems": ["Maker 1"]}))


def test_a_doubt_is_answered_by_a_button_and_the_systems_columns_can_be_changed(staff):
    tab = new(staff, ("w.csv", "prompt,GPT-4,Claude,remark\nWhy?,So.,,Odd one\nHow?,Thus.,Well.,Even one\n"))
    assert "What does an empty cell mean?" in words(tab)
    tab = tab.press("An empty output")
    assert "3 systems" in words(tab)
    tab = tab.press("Update the preview", **{"reading-output": ["gpt_4", "claude"]})
    assert "2 systems, 2 prompts, 2 pairs" in words(tab)
    store(tab, "Continue")
    assert "remark" in Dataset.objects.get().columns.names


def test_the_api_makes_the_dataset_and_its_study(staff, turnout):
    bearer = f"Bearer {turnout('create_token', 'researcher')['token']}"
    token = {"content_type": "application/json", "headers": {"Authorization": bearer}}
    given = {"name": "o", "outputs": rows_of(), "to": "rank", "set_size": 3, "size": 10}
    assert staff.post("/api/outputs", given, **token).json()["item_count"] == 10
    study = staff.post(
        "/api/studies", {"name": "s", "dataset": "o", "design": {"votes_per_item": 5}}, **token
    ).json()
    assert (study["votes_per_item"], len(study["questions"][0]["fields"])) == (5, 3)


def test_systems_are_picked_by_keyboard_on_a_phone(console, tmp_path):
    page = console(viewport=PHONE)
    page.goto("/new/")
    page.locator("#files").set_input_files(write_csv(tmp_path / "o.csv", rows_of(systems=30)))
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Find a system").fill("maker 2")
    expect(page.locator(".picker label:visible")).to_have_count(12)
    for name in ("", "17", "maker 9"):
        page.keyboard.type(name)
        page.keyboard.press("Enter")
    expect(page.locator(".found")).to_have_text("3 systems, 6 prompts, 18 pairs")
    expect(page.locator(".picker-head b")).to_have_text("Maker 17, Maker 2, Maker 9")
    assert_accessible(page)
