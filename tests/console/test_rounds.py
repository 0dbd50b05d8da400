"""The pages and routes of a study's rounds."""

import pytest

from annotation.models import Study
from annotation.studies.editing import add_items
from annotation.studies.instructions import edit_instructions
from annotation.studies.scopes import pools
from tests.console.test_leaks import api
from tests.support.forms import Tab
from tests.support.studies import Visitor, text_study

pytestmark = pytest.mark.django_db
ROUNDS, NEXT = "/studies/study/rounds/", "/studies/study/rounds/next/"


def now():
    return Study.objects.get()


def test_a_round_is_begun_pooled_left_out_grown_and_undone(staff):
    Visitor(text_study(9, design_items=3, votes_per_item=1)).finish()
    assert "Round 1 is complete" in Tab(staff, "/studies/study/").text
    old, overview = Tab(staff, NEXT), Tab(staff, "/studies/study/")
    begun = Tab(staff, NEXT).press(
        "Begin round 2", items=4, votes_per_item=2, overlap=50, instructions="New."
    )
    assert "Round 2 is open, with 4 items" in begun.text and now().instructions_version == 2
    assert "round 2 has begun" in old.press("Begin round 2").text and now().round == 2
    assert "has come to round 2" in overview.press("Close").text and now().state == "open"
    assert "Added 2 items" in begun.press("Grow to the whole").text
    Tab(staff, ROUNDS).press("Pool", rounds=[1, 2]).press("Leave out")
    assert pools(now()) == [(1, 2)] and not now().rounds.get(number=1).in_final_labels
    assert "Round 2 is gone" in Tab(staff, ROUNDS).press("Undo round 2").text and pools(now()) == [(1,)]


def test_changed_answers_are_warned_of_and_unfit_checks_can_be_dropped(staff):
    study = text_study(6, design_items=2, checks=[{"role": "gold", "text": "Well?", "label": "RQ"}])
    Visitor(study).finish()
    tab = Tab(staff, NEXT)
    fields = tab.find("Begin")[0].fields.items()
    renamed = {name: ["Joke" if each == "RQ" else each for each in sent] for name, sent in fields}
    warned = tab.press("Begin", **renamed)
    assert "no longer take 2 votes of round 1" in warned.text
    refused = warned.press("Begin")
    assert "needs checks that fit" in refused.text and now().round == 1
    refused.press("Begin", drop_checks="on")
    assert now().round == 2 and "Joke" in now().task.only.labels() and not now().drawing["checks"]


def test_chosen_items_are_those_that_the_page_counted(staff):
    study = text_study(6, votes_per_item=2)
    Visitor(study).finish("RQ")
    other = Visitor(study).vote("IQ")
    tab = Tab(staff, f"{NEXT}?draw=chosen&only=disputed").press("Update")
    assert "<b>1 item</b>" in tab.text
    other.vote("IQ")
    again = tab.press("Begin")
    assert "items have changed" in again.text and "<b>2 items</b>" in again.text and now().round == 1
    again.press("Begin")
    assert (now().item_count, now().rounds.last().draw) == (2, "chosen")
    Tab(staff, "/studies/study/delete/").press("Delete", name="study")
    assert not Study.objects.exists()


def test_instructions_keep_their_versions_and_an_old_tab_keeps_its_text(staff):
    study = text_study(instructions="Read teh <b>text</b>.")
    Visitor(study).vote()
    old = Tab(staff, ROUNDS)
    saved = Tab(staff, ROUNDS).press("Save", instructions="Read the <b>text</b>.")
    assert "<del>teh</del><ins>the</ins> &lt;b&gt;" in saved.text
    refused = old.press("Save", instructions="Mine.")
    assert "someone has edited" in refused.text and now().instructions_version == 2
    refused.press("Save")
    Tab(staff, "/studies/study/settings/").press("Save", instructions="From the settings.")
    assert edit_instructions(now(), "From the settings.") == 4


def test_a_program_runs_the_rounds(researcher):
    Visitor(text_study(9, design_items=3)).finish()
    researcher("bo", study="collaborator")
    client, json = api("bo"), "application/json"
    begun = client.post(
        "/api/studies/study/rounds", {"items": 2, "design": {"overlap": 50}, "expect": 1}, json
    )
    assert (begun.status_code, begun.json()) == (201, {"round": 2, "items": 2, "notes": []})
    assert client.post("/api/studies/study/rounds", {"expect": 1}, json).status_code == 400
    rows = client.patch(
        "/api/studies/study/rounds/1", {"pool_with": 2, "in_final_labels": False}, json
    ).json()
    assert [(row["votes"], row["pool"], row["in_final_labels"]) for row in rows] == [
        (3, 1, False),
        (0, 1, True),
    ]
    assert client.post("/api/studies/study/items", {}, json).json() == {"added": 4}
    assert client.put("/api/studies/study/instructions", {"text": "New."}, json).json() == {"version": 2}
    assert [each["version"] for each in client.get("/api/studies/study/instructions").json()] == [1, 2]
    assert [vote["round"] for vote in client.get("/api/studies/study/votes").json()["results"]] == [1] * 3
    assert len(client.delete("/api/studies/study/rounds/2").json()) == 1
    assert client.post("/api/studies/study/rounds", {"ids": ["t0", "t1"]}, json).json()["items"] == 2


def test_a_round_is_no_larger_than_the_page_that_began_it_said(staff):
    study = text_study(9, design_items=2)
    old = Tab(staff, NEXT)
    add_items(study, 3)
    asked = old.press("Begin")
    assert "Someone has changed this" in asked.text and now().round == 1
    assert "with 2 items" in asked.press("Begin").text
