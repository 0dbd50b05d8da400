"""Votes, predictions and checks for a study that exists: the preview says what storing them would do."""

import html
import re

import pytest

from annotation.models import Study, Vote, Worker
from jobs import running
from jobs.models import Job
from modeling.models import Prediction, Run
from tests.console.uploading import add, files, store, words
from tests.support.forms import Tab
from tests.support.studies import Visitor, statuses, text_study

pytestmark = pytest.mark.django_db(transaction=True)
HEAD = "item,worker,label\n"


def tick(tab):
    return html.unescape(re.search(r'name="replace"[^>]* value="([^"]*)"', tab.text)[1])


@pytest.mark.parametrize("items_per_page", [1, 3])
def test_added_votes_are_told_apart_as_the_import_will(staff, bring, items_per_page):
    study = text_study(votes_per_item=2, items_per_page=items_per_page)
    bring("study", HEAD + "t0,a,RQ\nt1,a,IQ\n")
    revision = Study.objects.get().revision
    tab = add(staff, "votes", ("a.csv", HEAD + "t0,a,RQ\nt1,a,RQ\nt0,b,RQ\nt0,c,IQ\nt0,d,IQ\nt2,b,IQ\n"))
    for outcome in ("2 new", "2 late", "1 already there", "1 with another answer"):
        assert outcome in words(tab)
    assert (Worker.objects.count(), Vote.objects.count(), Study.objects.get().revision) == (1, 2, revision)
    store(tab)
    assert [study.votes.filter(status=status).count() for status in ("counted", "late")] == [2 + 2, 2]


def test_no_vote_is_late_in_a_study_made_from_files(staff, bring):
    bring("study", HEAD + "1,a,x\n1,b,y\n2,a,x\n2,b,x\n")
    tab = add(staff, "votes", ("a.csv", HEAD + "1,c,x\n1,d,y\n"))
    assert "2 new" in words(tab) and " late " not in words(tab)


def test_answers_to_a_further_question_are_not_called_old(staff, turnout, tmp_path):
    (tmp_path / "v.csv").write_text("item,worker,tone,topic\n1,a,x,p\n1,b,y,\n2,a,x,q\n2,b,x,q\n")
    turnout("import_votes", "study", tmp_path / "v.csv", "--label", "tone,topic")
    assert "1 with further answers" in words(add(staff, "votes", ("a.csv", "item,worker,topic\n1,b,p\n")))


def test_items_that_the_study_lacks_are_asked_about_before_any_job(staff):
    text_study()
    tab = add(staff, "votes", ("a.csv", "item,key,worker,label\n7,t0,a,RQ\n8,t1,a,IQ\n"))
    assert "What names the item?" in words(tab) and "'7'" in words(tab) and not tab.find("Import")
    store(tab.press("key"))
    assert Vote.objects.count() == 2


def test_a_study_that_stops_early_says_so_before_any_job(staff):
    text_study(stop_early=True, votes_per_item=5)
    tab = add(staff, "votes", ("a.csv", HEAD + "t0,a,RQ\n"))
    assert "stops early" in words(tab) and not tab.find("Import")


def test_a_run_is_replaced_only_with_leave(staff):
    text_study()
    store(add(staff, "predictions", ("gpt.csv", "id,label,pred\nt0,RQ,IQ\n")))
    tab = add(staff, "predictions", ("gpt.csv", "id,pred\nt0,RQ\nt99,RQ\n"))
    assert "will be left out: 1." in words(tab)
    assert "1 model, 1 item, 1 prediction" in words(tab) and "has other predictions by gpt" in words(tab)
    assert "tick the box" in words(tab.press("Import")) and Prediction.objects.get().label == "IQ"
    store(tab, replace=tick(tab))
    assert Prediction.objects.get().label == "RQ"
    store(add(staff, "predictions", ("gpt.csv", "id,pred\nt0,IQ\n")), model="other")
    assert sorted(Run.objects.values_list("model", flat=True)) == ["gpt", "other"]


def test_the_very_same_predictions_need_no_leave(staff):
    text_study()
    store(add(staff, "predictions", file := ("gpt.csv", "id,pred\nt0,IQ\n")))
    run, tab = Run.objects.get(), add(staff, "predictions", file)
    assert 'name="replace"' not in tab.text and "these very predictions" in words(tab)
    store(tab)
    assert Run.objects.get() == run


@pytest.mark.parametrize("is_queued", [False, True])
def test_leave_to_replace_one_run_is_none_to_replace_a_newer(staff, turnout, tmp_path, is_queued):
    def elsewhere(rows):
        (tmp_path / "gpt.csv").write_text("id,pred\n" + rows)
        turnout("import_predictions", "study", tmp_path / "gpt.csv", "--replace")

    text_study()
    elsewhere("t0,IQ\n")
    old = add(staff, "predictions", ("gpt.csv", "id,pred\nt0,RQ\n"))
    if is_queued:
        old.press("Import", replace=tick(old))
    elsewhere("t0,IQ\nt1,IQ\n")
    if is_queued:
        running.run(Job.objects.get().id)
        assert Job.objects.get().state == "failed"
    else:
        assert "tick the box" in words(old.press("Import", replace=tick(old))) and not Job.objects.exists()
    assert list(Prediction.objects.values_list("label", flat=True)) == ["IQ", "IQ"]


@pytest.mark.parametrize("rows", ["t0,IQ\nt1,\n", "t0,IQ\nt1,unsure\n", "t0,\n", "t0,IQ\nt0,RQ\n"])
def test_predictions_are_never_called_votes(staff, rows):
    text_study()
    said = words(add(staff, "predictions", ("gpt.csv", "id,pred\n" + rows))).replace("People's votes", "")
    assert not re.search("(?i)vote|worker", said), said


def test_files_columns_and_labels_keep_their_names_among_predictions(staff):
    text_study()
    said = words(add(staff, "predictions", ("votes.csv", "id,worker,pred\nt0,m,no vote\nt1,m,IQ\n")))
    assert "In votes.csv, 'no vote' is not a label" in said


def test_a_checks_answer_that_is_no_option_is_marked(staff):
    text_study()
    table = ("checks.csv", "role,text,label\nquiz,One?,iq\nquiz,Two?,sarcasm\n")
    tab = Tab(staff, "/studies/study/settings/").press("Save", check_file=files(table))
    assert "sarcasm not an option" in words(tab) and "iq not an option" not in words(tab)
    assert "Row 3 has the answer 'sarcasm'" in words(tab)


def test_seats_that_workers_hold_here_make_added_votes_late(staff):
    study = text_study(items=1, votes_per_item=2)
    Visitor(study)
    assert study.assignments.filter(state="leased").count() == 1
    tab = add(staff, "votes", ("a.csv", HEAD + "t0,a,RQ\nt0,b,RQ\nt0,c,IQ\n"))
    assert "1 new" in words(tab) and "2 late" in words(tab)
    store(tab)
    assert statuses(study) == {"counted": 1, "late": 2}
