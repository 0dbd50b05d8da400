"""The Team page, the `invite` command, and workers' names."""

import re
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError

from annotation.studies.design import changed, design_of
from annotation.studies.rounds import next_round
from annotation.studies.sharing import Role
from annotation.work.invitations import invite
from annotation.work.names import known_names
from annotation.work.workers import admit
from marketplace import accounts
from tests.support.forms import Tab
from tests.support.studies import expert, study_of, text_study
from tests.support.team import team_of

pytestmark = pytest.mark.django_db
TEAM = "/studies/study/team/"


def links(tab):
    return re.findall(r"/w/[^/<]+/", tab.text)


def test_links_are_shown_again_downloaded_revoked_and_made_anew(staff):
    text_study(6, votes_per_item=1)
    made = Tab(staff, TEAM).press("Make their links", names="=Ada\n<Bo>\n\n=Ada")
    assert "Made 2 links" in made.text and "&lt;Bo&gt;" in made.text and made.text.count("0 of 3 pages") == 2
    bo, ada = links(made)
    assert links(Tab(staff, made.path)) == [bo, ada]
    assert staff.get(f"{TEAM}links.csv").text.split() == [
        "name,link",
        f"<Bo>,http://testserver{bo}",
        f"'=Ada,http://testserver{ada}",
    ]
    revoked = made.press("Revoke")
    assert links(revoked) == [ada] and "Revoked" in revoked.text and "0 of 6 pages" in revoked.text
    assert "Bo" not in staff.get(f"{TEAM}links.csv").text
    new = links(revoked.press("Make a new link"))[0]
    assert [staff.get(path).status_code for path in (bo, f"{bo}?answers", new)] == [403, 403, 200]
    assert "already been revoked" in made.press("Revoke", once="another").text
    assert "Give from 1 to" in made.press("Make their links", names="x" * 201).text


def test_the_page_says_what_waits_and_moves_it(staff):
    study = text_study(4, votes_per_item=1)
    [bo] = invite(study, ["Bo"])
    [ada] = team_of(study, "Ada")
    ada.finish()
    tab = Tab(staff, TEAM)
    assert "kept for Bo, who has not started" in tab.text
    assert "cannot take this work" in tab.press("Move", worker=bo.pseudonym, to=bo.pseudonym).text
    moved = tab.press("Move", worker=bo.pseudonym)
    assert "Moved 2 pages" in moved.text and "2 of 4 pages" in moved.text
    assert "already been moved" in tab.press("Move", worker=bo.pseudonym, once="another").text
    assert "0 of 2 pages" in moved.press("Give work again").text and not ada.reload().assignment
    tab.press("Save", handing="first_come")
    assert ada.reload().assignment


def test_the_command_lists_the_team_and_moves_work(turnout, settings):
    settings.TURNOUT_URL = "https://lab.example"
    text_study(6, votes_per_item=1)
    made = turnout("invite", "study", "Ada", "Bo", "Cy")["links"]
    assert turnout("invite", "study")["links"] == made and urlsplit(made["Ada"]).netloc == "lab.example"
    moved = turnout("invite", "study", "Cy", "--move-work-to", "Ada")
    assert moved["moved"] == 2
    assert [(each["state"], each["share"]) for each in moved["team"]] == [
        ("not started", 4),
        ("not started", 2),
        ("left", None),
    ]
    assert turnout("invite", "study", "--hand-out", "first-come")["hand_out"] == "first-come"


def test_hit_workers_go_by_the_names_under_which_the_marketplace_invited_them(staff):
    study = text_study()
    ann, _ = (admit(study, "mturk", code) for code in (accounts.invite("Ann Lee").code, "A1STRANGER"))
    assert known_names(study, Role.COLLABORATOR) == {ann.pseudonym: "Ann Lee"}
    assert known_names(study, Role.VIEWER) == {}
    assert "Ann Lee" in staff.get("/studies/study/review/").text


def test_a_name_that_an_expert_shares_with_a_member_never_stands_for_both(turnout):
    study = text_study()
    judge, [ada] = expert(study), team_of(study, "ada")
    with pytest.raises(CommandError, match="give a pseudonym"):
        turnout("review", "study", "--exclude", "ada")
    turnout("invite", "study", "ada", "--revoke")
    assert [each.reload().reply.status_code for each in (judge, ada)] == [200, 403]


def test_review_shows_a_remarks_item_as_its_round_did(staff):
    rows = [{"post": f"Post {n}", "reply": f"Reply {n}"} for n in range(3)]
    tone = {"key": "tone", "type": "choice", "prompt": "Tone?", "options": ["Kind", "Rude"]}
    study = study_of(rows, tone, show=["post"], items=2, items_per_page=1)
    [ada] = team_of(study, "Ada")
    ada.send(ada.form("Kind") | {"q1_note": "Odd"})
    ada.send({"assignment": ada.assignment, "skip": "1", "q1_flag": "broken"})
    next_round(study, changed(design_of(study), show=["reply"]))
    assert re.findall(r"(Post|Reply) \d", staff.get("/studies/study/review/").text) == ["Post", "Post"]
