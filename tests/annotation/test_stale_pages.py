"""Pages that come late, twice, from a second device, or after the study has changed."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Assignment, Remark
from annotation.work.invitations import invite
from annotation.work.workers import work_path
from tests.support.forms import Tab
from tests.support.studies import Visitor, expire_leases, statuses, text_study

pytestmark = pytest.mark.django_db


def steer(staff, button):
    Tab(staff, "/studies/study/").press(button)


def save(staff, **changes):
    return Tab(staff, "/studies/study/settings/").press("Save", **changes)


@pytest.mark.parametrize("change", [{"votes_per_item": 5}, {"votes_per_item": 1}, {"stop_early": "on"}])
def test_a_held_page_outlives_a_change_of_quota(staff, turnout, change):
    study = text_study()
    first, second = Visitor(study), Visitor(study)
    assert "Saved." in save(staff, **change).text
    first.vote(), second.vote()
    assert study.votes.count() == 2 and statuses(study)["late"] == (change == {"votes_per_item": 1})
    assert turnout("doctor")["problems"] == []


def test_a_change_that_would_void_a_held_page_asks_first_and_the_worker_is_told(staff):
    study = text_study(4)
    visitor = Visitor(study)
    asked = save(staff, items_per_page=2)
    assert "1 of them is being answered now" in asked.text and study.pages.count() == 4
    assert "Saved." in asked.press("Save", take_pages_back="on").text
    reply = visitor.send(visitor.form())
    assert reply.status_code == 409 and "was not saved" in reply.text and len(visitor.choices) == 2


def test_a_second_devices_different_answers_are_not_passed_off_as_saved():
    study = text_study(1)
    phone = Visitor(study)
    laptop = Visitor(path=phone.path)
    same, different = laptop.form("RQ"), laptop.form("IQ")
    phone.vote("RQ")
    assert "your answers are saved" in laptop.send(same).text
    reply = laptop.send(different | {"q1_note": "Hard one"})
    assert reply.status_code == 409 and "were not saved" in reply.text and "are saved" not in reply.text
    assert (study.votes.get().answers["label"], Remark.objects.get().text) == ("RQ", "Hard one")


def test_the_time_limit_is_stated_and_a_late_page_is_called_late():
    study = text_study(1, votes_per_item=1)
    assert "kept for you for 15 minutes" in Visitor(path=study.path).reply.text
    slow = Visitor(study)
    assert "Time limit: 15 minutes" in slow.reply.text
    expire_leases()
    Visitor(study).vote()
    for reply in (slow.vote().reply, slow.reload().reply):
        assert "time limit" in reply.text and "answers are saved" not in reply.text


@pytest.mark.parametrize("later", [{}, {"q1_note": "Now I see"}, {"q1_flag": "broken"}])
def test_what_was_said_of_a_skipped_page_stays_when_it_is_answered(later):
    visitor = Visitor(text_study(1))
    visitor.send({"assignment": visitor.assignment, "skip": "1", "q1_flag": "broken", "q1_note": "Cut off"})
    visitor.send({"revisit": "1"})
    visitor.send(visitor.form() | later)
    remark = Remark.objects.get()
    assert remark.flag == "broken" and remark.text.split("\n\n") == [
        "Cut off",
        *filter(None, [later.get("q1_note")]),
    ]


def test_skipping_a_page_with_answers_asks_first():
    visitor = Visitor(text_study(2))
    held, form = visitor.assignment, visitor.form("IQ")
    reply = visitor.send(form | {"skip": "1"})
    assert visitor.assignment == held and 'value="IQ" required checked' in reply.text
    visitor.send(form | {"skip": "sure"})
    assert visitor.assignment != held


@pytest.mark.parametrize("buttons", [["Close"], ["Close", "Archive"]])
def test_an_ended_study_takes_only_the_pages_whose_leases_still_run(staff, buttons):
    study = text_study(1, votes_per_item=4)
    overdue, reloading, skipper = Visitor(study), Visitor(study), Visitor(study)
    skipped = skipper.form()
    skipper.skip(), expire_leases()
    running = Visitor(study)
    Assignment.objects.filter(id=overdue.assignment).update(state="leased", seated=False)
    for button in buttons:
        steer(staff, button)
    for reply in (overdue.send(overdue.form()), skipper.send(skipped)):
        assert reply.status_code == 409 and "was not saved" in reply.text
    assert reloading.reload().assignment is None
    running.vote()
    assert statuses(study) == {"counted": 1}


def test_someone_invited_before_a_consent_form_was_added_must_agree_to_it(staff):
    study = text_study(2)
    waiting, working = (Visitor(path=work_path(worker)) for worker in invite(study, ["Ada", "Bo"]))
    working.send({"start": "1"})
    form = working.form("IQ")
    save(staff, consent="We keep your answers.")
    assert "We keep your answers." in waiting.send({"start": "1"}).text and waiting.assignment is None
    reply = working.send(form)
    assert "We keep your answers." in reply.text and 'value="IQ" required checked' in reply.text
    assert not study.votes.exists()
    working.send(form | {"consent": "yes"})
    assert study.votes.get().worker.consented_at


def test_agreeing_to_an_earlier_consent_form_is_no_consent(staff):
    study = text_study(consent="We keep nothing.")
    tab = Tab(staff, work_path(invite(study, ["Ada"])[0]))
    save(staff, consent="We keep it all.")
    assert "We keep it all." in tab.press("I agree").text and not study.workers.get().consented_at


def test_a_quiz_that_is_added_is_put_to_those_who_had_started(staff, tmp_path):
    visitor = Visitor(text_study())
    expire_leases()
    (tmp_path / "quiz.csv").write_text("role,text,label\nquiz,Quiz one?,IQ\n")
    with (tmp_path / "quiz.csv").open("rb") as file:
        save(staff, check_file=file).press("Save")
    assert "Quiz one?" in visitor.reload().reply.text


def test_someone_invited_to_a_draft_is_told_to_come_back():
    visitor = Visitor(path=work_path(invite(text_study(draft=True), ["Ada"])[0]))
    for reply in (visitor.reply, visitor.send({"start": "1"})):
        assert "Keep this link" in reply.text and "nothing more to do" not in reply.text


def test_a_clock_that_is_set_back_stores_no_time():
    study = text_study(1)
    visitor = Visitor(study)
    Assignment.objects.update(leased_at=timezone.now() + timedelta(hours=1))
    visitor.vote()
    assert study.votes.get().seconds is None
