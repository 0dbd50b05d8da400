"""Console forms that are sent twice, or from an old tab."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Study
from console.models import Token
from jobs.models import Job
from tests.conftest import ROOT
from tests.support.forms import Tab
from tests.support.studies import Visitor, text_study

pytestmark = pytest.mark.django_db


def now(*fields):
    return Study.objects.values_list(*fields).get(name="study")


def test_every_form_can_be_told_from_its_repeat():
    for path in [*(ROOT / "templates/console").rglob("*.html"), ROOT / "templates/report/body.html"]:
        assert "csrf_token" not in path.read_text() or path.name == "base.html", path


@pytest.mark.parametrize(
    ("path", "button", "typed", "count", "expected"),
    [
        ("/studies/study/", "More votes", {}, lambda: now("votes_per_item")[0], 4),
        ("/studies/study/", "More items", {"count": 2}, lambda: now("item_count")[0], 5),
        ("/studies/study/rounds/next/", "Begin round", {}, lambda: now("round")[0], 2),
        ("/studies/study/delete/", "Delete", {"name": "study"}, Study.objects.count, 0),
        ("/datasets/study/models/", "Train", {}, Job.objects.filter(kind="train").count, 1),
        ("/account/", "Make a token", {"name": "Mine"}, Token.objects.count, 1),
        ("/people/", "Add a researcher", {"username": "bo"}, User.objects.count, 2),
    ],
)
def test_a_form_that_is_sent_twice_takes_effect_once_and_says_so(staff, path, button, typed, count, expected):
    text_study(9, design_items=3)
    tab = Tab(staff, path)
    tab.press(button, **typed)
    assert "sent more than once" in tab.press(button, **typed).text and count() == expected


def test_a_double_click_whose_requests_overlap_adds_one_vote(staff, http):
    text_study()
    form, _ = Tab(staff, "/studies/study/").find("More votes")
    fields = {name: values for name, values in form.fields.items() if name != "seen"} | {"action": "votes"}
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in staff.cookies.items())
    with ThreadPoolExecutor() as pool:
        replies = list(
            pool.map(lambda _: http.post(form.action, data=fields, headers={"Cookie": cookies}), range(4))
        )
    assert {reply.headers["Location"] for reply in replies} == {"/studies/study/"} and now(
        "votes_per_item"
    ) == (4,)


def test_an_old_tab_moves_nothing(staff):
    text_study(9, design_items=3)
    while_open = Tab(staff, "/studies/study/")
    Tab(staff, "/studies/study/").press("More votes").press("More items", count=1)
    for button in ("More votes", "More items"):
        assert "Nothing was added" in while_open.press(button).text
    while_paused = Tab(staff, "/studies/study/").press("Pause")
    assert "already paused" in while_open.press("Pause").text
    Tab(staff, "/studies/study/").press("Close")
    assert "is now closed" in while_paused.press("Resume").text
    assert "takes no more work" in while_paused.press("More votes").text
    assert now("state", "votes_per_item", "item_count") == ("closed", 4, 4)


def test_settings_refuses_a_change_that_a_vote_has_since_locked(staff):
    study = text_study()
    tab = Tab(staff, "/studies/study/settings/")
    Visitor(study).vote()
    refused = tab.press("Save", title="New", **{"questions-0-prompt": "Other?"})
    assert "Saved." not in refused.text and "locked since" in refused.text and 'value="New"' in refused.text
    assert "Saved." in refused.press("Save", **{"questions-0-prompt": study.task.only.prompt}).text
    assert now("task_json", "title") == (study.task_json, "New")


def test_an_older_settings_tab_keeps_a_newer_ones_changes(staff):
    text_study()
    older = Tab(staff, "/studies/study/settings/")
    Tab(staff, "/studies/study/settings/").press("Save", title="Newer", public_link=None)
    assert "Saved." in older.press("Save", seconds_per_item=40).text
    assert now("title", "public_link", "seconds_per_item") == ("Newer", False, 40)
    clash = older.press("Save", title="Older")
    assert "Someone has changed this" in clash.text and now("title") == ("Newer",)
    clash.press("Save")
    assert now("title", "public_link") == ("Older", False)


def test_settings_counts_the_items_that_were_added(staff):
    text_study(50, design_items=10)
    Tab(staff, "/studies/study/").press("More items", count=10)
    tab = Tab(staff, "/studies/study/settings/")
    assert tab.find("Save")[0].fields["items"] == ["20"]
    assert "Nothing had changed" in tab.press("Save").text
    tab.press("Save", items=25)
    assert now("item_count") == (25,)


def test_deleting_from_an_old_tab_does_not_take_newer_votes(staff):
    study = text_study()
    tab = Tab(staff, "/studies/study/delete/")
    Visitor(study).vote()
    again = tab.press("Delete", name="study")
    assert "Nothing was deleted" in again.text and "1 vote" in again.text
    again.press("Delete", name="study")
    assert not Study.objects.exists()


def test_an_old_tab_revokes_no_newer_link_and_replaces_no_newer_ruling(staff):
    study = text_study(1)
    Visitor(study).vote("IQ"), Visitor(study).vote("RQ")
    team, ruling = "/studies/study/team/", f"/studies/study/adjudicate/{study.votes.first().item_id}/"
    Tab(staff, team).press("Make their links", names="Ada")
    old_team, old_ruling = Tab(staff, team), Tab(staff, ruling)
    link = re.search(r'/w/[^<"]+', Tab(staff, team).press("Revoke").press("Make a new link").text)[0]
    assert "already been revoked" in old_team.press("Revoke").text and staff.get(link).status_code == 200
    Tab(staff, ruling).press("Rule", q1="RQ")
    assert "Nothing changed" in old_ruling.press("Rule", q1="IQ").text and study.rulings.get().answer == "RQ"


def test_labelling_a_file_without_a_model_says_so(staff, turnout, tmp_path):
    text_study()
    (tmp_path / "mine.csv").write_text("id,label\nt0,RQ\n")
    turnout("import_predictions", "study", tmp_path / "mine.csv")
    assert "Label a file" not in staff.get("/datasets/study/models/").text
    assert "Train a model first" in staff.post("/datasets/study/predict/", follow=True).text


def test_a_corrected_file_of_the_same_size_is_no_repeat(staff):
    def upload(label):
        file = SimpleUploadedFile("votes.csv", b"item,worker,label\nt0,a," + label)
        return staff.post("/new/", {"once": "same tab", "files": file}).url

    assert upload(b"RQ") == upload(b"RQ") != upload(b"IQ")
