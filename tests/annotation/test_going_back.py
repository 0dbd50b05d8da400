"""Changing answers that were sent, and the surveys on each side of the work."""

import pytest

from annotation.models import Assignment, Edit
from annotation.work.workers import admit, work_path
from operations import erasure, lifecycle
from tests.support.every_type import ANSWERS, QUESTIONS, answer, answer_all, every_type_study, form_for, rows
from tests.support.forms import FormReader
from tests.support.studies import Visitor, free_seats, labels, study_of, text_study

pytestmark = pytest.mark.django_db
AGE = {"key": "age", "type": "number", "prompt": "Your age?"}
FUN = {"key": "fun", "type": "choice", "prompt": "Was it fun?", "options": ["Yes", "No"]}


def go_back(visitor, page="last"):
    """The earlier page's form, as a browser would send it."""
    visitor.reply = visitor.client.get(f"{visitor.path}?page={page}")
    forms = FormReader(visitor.reply.text).forms
    return {name: values[0] for name, values in forms[0].fields.items()} if forms else {}


def test_an_earlier_page_comes_back_with_every_answer_and_each_edit_is_kept():
    study = every_type_study()
    visitor = answer(Visitor(study))
    held, before = visitor.assignment, study.votes.values().get()
    assert visitor.send(go_back(visitor)).status_code == 200
    assert study.votes.values().get() == before and not Edit.objects.exists()

    for share in (50, 60):
        assert "Your changes are saved" in visitor.send(go_back(visitor) | {"q1-4": share}).text
    assert study.votes.values().get() == before | {"answers": ANSWERS | {"share": 60}}
    assert [edit.answers["share"] for edit in Edit.objects.order_by("id")] == [40, 50]
    assert visitor.assignment == held and study.workers.get().pages_done == 1


def test_an_edit_from_an_old_tab_does_not_undo_a_newer_one_and_a_repeat_changes_nothing():
    study = text_study()
    visitor = Visitor(study)
    first = visitor.form("RQ")
    visitor.send(first)
    old = go_back(visitor)
    assert [visitor.send(old | {"q1": "IQ"}).status_code for _ in range(2)] == [200, 200]
    assert [visitor.send(stale).status_code for stale in (old | {"q1": "I"}, first)] == [409, 409]
    assert labels(study.votes) == ["IQ"] and Edit.objects.count() == 1


def test_an_edit_that_is_refused_stays_an_edit():
    study = text_study()
    visitor = Visitor(study).vote()
    refused = visitor.send(go_back(visitor) | {"q1": ""})
    assert refused.status_code == 422 and 'name="edits"' in refused.text and labels(study.votes) == ["RQ"]


def test_earlier_leads_through_the_work_but_to_no_quiz_and_no_other_workers_page():
    quiz = {"role": "quiz", "text": "Quiz?", "label": "RQ"}
    study = text_study(2, checks=[quiz])
    other = Visitor(study).finish()
    visitor = Visitor(study)
    assert "at least 80% of the quiz right. You have 2 tries." in visitor.reply.text
    assert "You cannot change these answers" in visitor.reply.text
    pages = [visitor.assignment, visitor.vote().assignment, visitor.vote().assignment]
    assert "You cannot change" not in visitor.reply.text
    assert go_back(visitor.vote())["assignment"] == pages[2] and f"?page={pages[1]}" in visitor.reply.text
    assert go_back(visitor, pages[1])["assignment"] == pages[1] and "?page=" not in visitor.reply.text
    for page in (pages[0], go_back(other)["assignment"]):
        assert not go_back(visitor, page) and visitor.reply.status_code == 409
        assert visitor.send({"assignment": page, "edits": "0", "q1": "IQ"}).status_code == 409
    assert set(labels(study.votes)) == {"RQ"}


def test_a_closed_study_takes_no_edit_and_says_so_before_a_page_is_sent():
    study = text_study()
    visitor = Visitor(study).vote()
    form = go_back(visitor)
    lifecycle.move(study, "close")
    assert "You cannot change these answers" in visitor.reload().reply.text
    assert "can no longer be changed" in visitor.send(form | {"q1": "IQ"}).text and labels(study.votes) == [
        "RQ"
    ]


def test_an_edit_reopens_an_item_that_had_settled():
    study = text_study(30, votes_per_item=4, stop_early=True)
    visitors = [Visitor(study).finish("RQ") for _ in range(2)]
    assert not Visitor(study).assignment
    visitors[0].send(go_back(visitors[0]) | {"q1": "IQ"})
    assert Visitor(study).vote("IQ") and study.votes.count() == 61 and sum(free_seats(study)) <= 1


def test_retyping_a_word_does_not_clear_a_paste():
    study = every_type_study()
    visitor = Visitor(study)
    visitor.send(form_for(visitor) | {"q1-7": "x" * 99, "q1-7_keys": "0,99,0"})
    visitor.send(go_back(visitor) | {"q1-7": "x" * 99 + "y", "q1-7_keys": "1,0,99"})
    assert study.votes.get().traces["why"] == "pasted"


def test_surveys_stand_on_each_side_of_the_work_and_the_code_waits_for_the_last():
    study = text_study(1, survey_before=[AGE], survey_after=[FUN])
    worker = admit(study, "panel", "p", exit_url="https://panel.example/done", exit_code="C0DE")
    visitor = Visitor(path=work_path(worker))
    assert "Your age?" in visitor.reply.text and not visitor.assignment
    assert visitor.send({"survey": "survey_after", "s2": "Yes"}).status_code == 409
    assert visitor.send({"survey": "survey_before", "s1": "old"}).status_code == 422
    assert [visitor.send({"survey": "survey_before", "s1": age}).status_code for age in (30, 30, 31)] == [
        200,
        200,
        409,
    ]
    assert "Was it fun?" in visitor.vote().reply.text and "C0DE" not in visitor.reply.text
    assert "C0DE" in visitor.send({"survey": "survey_after", "s2": "No"}).text
    worker.refresh_from_db()
    assert [sent["answers"] for sent in worker.surveys.values()] in (
        [{"age": 30}, {"fun": "No"}],
        [{"fun": "No"}, {"age": 30}],
    )


def test_someone_who_stops_early_can_take_the_closing_survey():
    visitor = Visitor(text_study(5, survey_after=[FUN]))
    assert "?survey" not in visitor.reply.text and "?survey" in visitor.vote().reply.text
    assert "Was it fun?" in visitor.client.get(visitor.path + "?survey").text
    assert "Thank you" in visitor.send({"survey": "survey_after", "s2": "Yes"}).text
    assert not Assignment.objects.filter(state="leased").exists()
    assert "?survey" not in visitor.reload().reply.text and visitor.assignment


def test_erasing_a_worker_takes_their_edits_and_surveys():
    study = every_type_study(1, survey_after=[FUN])
    visitor = answer_all(Visitor(study))
    visitor.send({"survey": "survey_after", "s2": "Yes"})
    visitor.send(go_back(visitor) | {"q1": "Food"})
    assert Edit.objects.exists()
    erasure.erase([study.workers.get()])
    assert not Edit.objects.exists() and study.workers.get().surveys == {}


def test_a_prefilled_text_that_was_emptied_comes_back_empty():
    study = study_of(rows(2), QUESTIONS[6] | {"prefill": "ours"}, show=["article"])
    visitor = Visitor(study)
    visitor.send({"assignment": visitor.assignment, "q1": ""})
    assert go_back(visitor)["q1"] == ""
