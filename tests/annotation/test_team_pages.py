"""What a member of a team sees, from round to round."""

import re
from datetime import timedelta

import pytest
from django.core import signing

from annotation.models import Edit, Study
from annotation.studies.design import changed, design_of
from annotation.studies.instructions import edit_instructions
from annotation.studies.references import asked_items
from annotation.studies.rounds import next_round
from annotation.work.changes import changes_html
from annotation.work.exclusion import exclude
from annotation.work.invitations import invite
from annotation.work.workers import work_path
from operations.erasure import erase
from operations.lifecycle import move
from tests.support.browser import assert_accessible
from tests.support.every_type import answer, every_type_study
from tests.support.media import ahead_in, media_study, no_files_left, shown_in, statuses_of  # noqa: F401
from tests.support.studies import Visitor, expert, expire_leases, labels, statuses, study_of, text_study
from tests.support.team import look, team_of

pytestmark = pytest.mark.django_db


def test_a_difference_marks_words_and_keeps_markup_as_text():
    assert (
        changes_html("Pick teh <b> one", "Pick the <b> one")
        == "Pick <del>teh</del><ins>the</ins> &lt;b&gt; one"
    )
    assert changes_html("\u597d\u4eba", "\u574f\u4eba") == "<del>\u597d</del><ins>\u574f</ins>\u4eba"
    long = "".join(f"Line {n}\n" for n in range(40))
    assert changes_html(long, f"{long}End") == "\u2026\nLine 38\nLine 39\n<ins>End\n</ins>"


def test_a_link_stays_the_same_and_neither_it_nor_a_released_one_expires(client, monkeypatch):
    [ada] = invite(text_study(), ["Ada"])
    dated = signing.TimestampSigner(salt="worker", sep=".").sign(
        f"{ada.study_id}-{ada.id}-{ada.link_version}"
    )
    monkeypatch.setattr("annotation.work.workers.TOKEN_LIFE", timedelta(seconds=-1))
    assert work_path(ada).count(".") == 1
    assert [client.get(path).status_code for path in (work_path(ada), f"/w/{dated}/")] == [200, 200]
    assert client.get(f"/w/{dated.rpartition('.')[0]}/").status_code == 403


def test_a_change_of_instructions_is_shown_before_the_next_page_and_each_vote_knows_its_version():
    study = text_study(4, instructions="Pick teh best.")
    [ada] = team_of(study, "Ada")
    first = ada.assignment
    edit_instructions(study, "Pick the best.")
    assert "<del>teh</del><ins>the</ins>" in ada.vote().reply.text and not ada.assignment
    edit_instructions(study, "Pick the very best.")
    assert "<ins>very </ins>" in ada.send({"start": "1", "version": "2"}).text
    ada.send({"start": "1", "version": "3"})
    ada.vote()
    assert list(study.votes.order_by("id").values_list("instructions_version", flat=True)) == [1, 3]
    edit_instructions(study, "Pick the worst.")
    assert "<ins>worst.</ins>" in look(ada, f"page={first}").text
    ada.send({"assignment": first, "edits": "0", "q1": "IQ", "version": "4"})
    assert (study.votes.earliest("id").instructions_version, Edit.objects.get().instructions_version) == (
        4,
        1,
    )


def test_a_tab_from_before_a_change_does_not_pass_for_having_read_it():
    study = text_study(2, instructions="Pick one.", votes_per_item=1)
    [ada] = team_of(study, "Ada")
    first = ada.assignment
    ada.vote().skip()
    tab = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', look(ada, f"page={first}").text))
    edit_instructions(study, "Pick two.")
    assert "<ins>two.</ins>" in ada.send({"revisit": "1"}).text
    ada.send(tab | {"q1": "IQ"})
    assert list(study.votes.values_list("answers", "instructions_version")) == [({"label": "IQ"}, 1)]
    ada.send({"start": "1", "version": "2"})
    assert ada.assignment


def test_changed_instructions_do_not_keep_a_panels_worker_from_their_credit(client):
    study = text_study(3, id_parameter="pid", completion_url="https://panel.example/done")
    visitor = Visitor(path=client.get(f"{study.path}?pid=p1").url)
    visitor.send({"start": "1"})
    edit_instructions(study, "Read with care.")
    visitor.vote()
    move(study, "close")
    assert "get your credit" in visitor.reload().reply.text


def test_one_link_goes_through_the_rounds_and_counts_each_by_itself():
    survey = [{"key": "liked", "type": "text", "prompt": "Did you like it?"}]
    study = text_study(9, design_items=3, votes_per_item=1, survey_after=survey)
    [ada] = team_of(study, "Ada")
    assert "closing questions" in ada.skip().vote().vote().reply.text
    assert all(part in look(ada, "survey").text for part in ("until after the last", 'href="?answers"'))
    ada.send({"survey": "survey_after", "s2": "Yes"})
    ada.send({"revisit": "1"})
    held = ada.form()
    move(study, "close")
    study = next_round(study)
    assert "Round 2 has begun" in ada.send(held).text and "0 of 3 pages" in ada.reply.text
    assert "has begun" not in ada.vote().reply.text
    lapsed = ada.vote().form()
    move(study, "close")
    expire_leases()
    assert "Round 2 is closed. Keep this link" in ada.reload().reply.text
    study = next_round(study)
    assert "its round had closed" in ada.send(lapsed).text
    assert "skipped" not in ada.finish().reply.text and "closing questions" not in ada.reply.text
    assert re.findall(r"(\d) pages done", look(ada, "answers").text) == ["3", "2", "3"]


def test_earlier_answers_are_searched_in_what_was_shown_alone():
    study = every_type_study(3, items_per_page=1, votes_per_item=1)
    [ada] = team_of(study, "Ada")
    while ada.assignment:
        answer(ada)
    page = look(ada, "answers").text
    assert page.count(">Change<") == 3 and "Hidden" not in page and "title_3" not in page
    for words, count in {
        "article 1": 1,
        "GREEN": 3,
        "rambles": 3,
        "hidden": 0,
        "t1": 0,
        "ours": 0,
        "\0": 3,
    }.items():
        assert look(ada, f"answers&q={words}").text.count(">Change<") == count, words
    move(study, "close")
    assert ">Change<" not in look(ada, "answers&round=99999999999&n=x").text
    first = study.assignments.earliest("id").id
    assert (
        "It rambles." in look(ada, f"others={first}").text
        and "Hidden" not in look(ada, f"others={first}").text
    )


def test_gold_does_not_stand_out_and_masked_handles_cannot_be_searched():
    study = text_study(5, text="Ask @queen {}?", gold=1, check_every=2, votes_per_item=2)
    team = team_of(study, "Ada", "Bo", "Cy")
    for visitor in team:
        visitor.finish()
    ada = team[0]
    assert "<li>" not in look(ada, "answers&q=queen").text
    move(study, "close")
    rows = re.findall("<li>.*?</li>", look(ada, "answers").text, re.DOTALL)
    assert (
        ada.worker.votes.filter(status="check").exists()
        and len({re.sub(r"\d+", "", row) for row in rows}) == 1
    )
    for assignment in ada.worker.assignments.all():
        assert look(ada, f"others={assignment.id}").text.count('class="badge plain"') == 2


def test_others_answers_are_shown_only_while_no_open_round_asks_and_then_fix_ones_own():
    study = text_study(2, votes_per_item=3)
    ada, bo = team_of(study, "Ada", "Bo")
    first, stranger = ada.assignment, Visitor(study)
    theirs = stranger.assignment
    second = ada.vote().assignment
    for visitor, label in [(ada, "RQ"), (bo, "IQ"), (stranger, "IQ")]:
        visitor.finish(label)
    address, comment = f"{ada.path}?others={first}", {"item": "q1", "text": "Is it <b>sarcasm</b>?"}
    move(study, "pause")
    assert look(ada, f"others={first}").status_code == ada.client.post(address, comment).status_code == 403
    move(study, "close")
    assert [ada.client.post(address, comment).status_code for _ in range(2)] == [303, 303]
    item = study.comments.get().item
    study.all_rulings.create(item=item, answer="IQ", reason="It wants an answer.", by="lead")
    page = look(ada, f"others={first}").text
    pseudonym = study.workers.get(crowd="link").pseudonym
    assert all(part in page for part in (">Bo<", pseudonym, "It wants an answer.", "&lt;b&gt;sarcasm"))
    assert look(stranger, f"others={theirs}").status_code == look(bo, f"others={first}").status_code == 404
    assert "My answers" not in look(stranger, "answers").text

    move(study, "resume")
    edits = [ada.send({"assignment": each, "edits": "0", "q1": "IQ"}).status_code for each in (first, second)]
    assert edits == [409, 200] and labels(ada.worker.votes) == ["RQ", "IQ"]

    next_round(Study.objects.get(), among={item.id})
    assert ">Bo<" not in look(ada, f"others={first}").text and ">Bo<" in look(ada, f"others={second}").text
    assert ada.client.post(address, comment | {"text": "More"}).status_code == 422
    erase([ada.worker])
    assert not study.comments.exists()


def test_a_page_that_can_still_be_sent_keeps_its_item_hidden():
    study = text_study(1)
    ada, bo = team_of(study, "Ada", "Bo")
    first = ada.assignment
    ada.vote(), bo.vote()
    study = next_round(study, among=asked_items(study))
    ada.reload()
    move(study, "close")
    assert ">Bo<" not in look(ada, f"others={first}").text
    expire_leases()
    assert ">Bo<" in look(ada, f"others={first}").text


def test_files_follow_shares_and_rounds(tmp_path):
    study = media_study(tmp_path, count=6, items=4, items_per_page=1, votes_per_item=1)
    ada, bo = team_of(study, "Ada", "Bo")
    loaded = ahead_in(ada.reply.text)
    ada.send({"assignment": ada.assignment, "q1": "1"})
    held = shown_in(ada.reply.text)
    assert sorted(held) == loaded and not ahead_in(ada.reply.text)
    worded = {"key": "fits", "type": "choice", "prompt": "Is it clear?", "options": ["Yes", "No"]}
    next_round(study, changed(design_of(study), questions=[worded]))
    earlier = shown_in(look(ada, "answers").text)
    assert len(earlier) == 2 and statuses_of([*held, *earlier]) == {200}
    assert "secret" not in look(ada, "answers").text
    expire_leases()
    assert statuses_of(held) == {404} and "Is it clear?" in bo.reload().reply.text


def test_an_expert_votes_on_an_imported_study_goes_back_and_can_be_excluded(bring, turnout):
    bring("old", "item,worker,label\na,w1,x\na,w2,y\nb,w1,x\nb,w2,x\n")
    study = Study.objects.get()
    judge = expert(study)
    first = judge.assignment
    judge.finish("x")
    assert judge.send({"assignment": first, "edits": "0", "q1": "y"}).status_code == 200
    assert labels(study.votes.filter(status="expert")) == ["y", "x"] and Study.objects.get().state == "closed"
    assert "ada" in [
        row["name"] for row in turnout("review", "old", "--exclude", "ada", "--real-ids")["workers"]
    ]
    assert statuses(study) == {"counted": 4, "excluded": 2}
    turnout("review", "old", "--include", "ada")
    assert statuses(study) == {"counted": 4, "expert": 2}
    move(study, "archive")
    assert judge.send({"assignment": first, "edits": "1", "q1": "x"}).status_code == 409


def test_an_experts_votes_from_a_file_come_back_as_an_experts(bring):
    bring("old", "item,worker,label,status\na,w1,x,counted\na,w2,y,counted\na,e,x,expert\n")
    study = Study.objects.get()
    for excluded, status in [(True, "excluded"), (False, "expert")]:
        exclude(study, study.workers.filter(outside_id="e"), excluded)
        assert statuses(study) == {"counted": 2, status: 1}


@pytest.mark.django_db(transaction=True)
def test_a_round_with_other_questions_brings_its_scripts_to_an_open_tab(site, browser):
    choice = {"key": "tone", "type": "choice", "prompt": "Tone?", "options": ["Kind", "Rude"]}
    study = study_of([{"text": f"Some words {n}"} for n in range(2)], choice, show=["text"], items=1)
    ada, _ = team_of(study, "Ada", "Bo")
    page = browser(viewport={"width": 360, "height": 700})
    page.goto(site + ada.path)
    spans = {"key": "marks", "type": "spans", "prompt": "Mark it", "field": "text", "options": ["Name"]}
    next_round(study, changed(design_of(study), questions=[spans]))
    page.get_by_text("Kind").click()
    page.get_by_role("button", name="Submit").click()
    page.wait_for_selector("script[src*=span]", state="attached")
    assert page.get_by_text("Round 2 has begun").is_visible() and study.all_votes.count() == 1
    page.get_by_role("link", name="My answers").click()
    assert_accessible(page)
    page.get_by_role("link", name="See what others said").first.click()
    page.get_by_text("Add a comment").click()
    page.get_by_label("Comment").fill("Hard to tell.")
    page.get_by_role("button", name="Send").click()
    page.get_by_role("button", name="Delete").wait_for()
    assert_accessible(page)
