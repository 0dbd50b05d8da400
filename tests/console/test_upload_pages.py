"""A preview's page: its controls, its words, and what it shows when it is opened again."""

import json
import re
import shutil

import pytest

from annotation.models import Dataset, Study, Vote
from jobs import running
from jobs.models import Job
from tests.console.uploading import add, follow, new, store, votes, words
from tests.support.forms import Tab
from tests.support.studies import text_study

pytestmark = pytest.mark.django_db(transaction=True)
VOTES = ("a.csv", "item,worker,label\nt0,a,RQ\nt0,b,IQ\nt1,a,RQ\nt1,b,RQ\n")
UPDATE = "Update the preview"


def test_an_old_tab_says_what_became_of_its_upload(staff):
    old = votes(staff, VOTES)
    old.press("Import", name="pilot")
    waiting = old.press("Import", name="twin")
    assert "being imported" in words(waiting) and follow(waiting, "See how far").path.startswith("/jobs/")
    running.run(Job.objects.get().id)
    for tab in (Tab(staff, old.path), old.press(UPDATE), old.press("Import", name="twin")):
        assert tab.reply.status_code == 200 and "have been imported" in words(tab)
        assert follow(tab, "Go to").path == "/studies/pilot/report/"
    assert Study.objects.count() == 1


def test_files_whose_time_is_up_are_asked_for_again(staff, settings):
    text_study()
    path = add(staff, "votes", VOTES).path
    shutil.rmtree(f"{settings.MEDIA_ROOT}/uploads")
    tab = Tab(staff, path)
    assert tab.reply.status_code == 404 and follow(tab, "Send them again").path == "/studies/study/files/"


def test_a_reload_keeps_what_was_said_until_one_starts_over(staff):
    tab = votes(staff, VOTES).press(UPDATE, name="mine", **{"reading-skip_rows": "5"})
    again = Tab(staff, tab.path)
    assert "3 votes" in words(again) and again.forms[-1].fields["name"] == ["mine"]
    assert "4 votes" in words(again.press("Start over")) and "4 votes" in words(Tab(staff, tab.path))


def test_what_only_the_job_finds_leads_back_to_the_preview(staff):
    tab = votes(staff, VOTES).press(UPDATE, **{"reading-skip_rows": "5"}).press("Import", name="study")
    text_study()
    running.run(Job.objects.get().id)
    tab = follow(Tab(staff, tab.path), "Back to the preview")
    assert "already exists" in words(tab)
    assert json.loads(tab.forms[-1].fields["said"][0]) == {"skip_rows": "5"}
    store(tab.press(UPDATE, name="other"))
    assert Vote.objects.count() == 3


def test_neither_a_study_nor_a_job_is_named_after_a_workers_file(staff):
    store(votes(staff, *((f"{who}.csv", "item,label\n1,x\n2,y\n") for who in ("anna", "ben"))))
    assert "anna" not in Study.objects.get().name + Dataset.objects.get().name + Job.objects.get().title


def test_the_file_is_part_of_a_key(staff):
    batches = [(f"{n}.csv", f"id,worker,label\n1,a,{n}\n1,b,{n}\n2,a,x\n2,b,y\n") for n in "xy"]
    tab = votes(staff, *batches)
    assert re.search(r'name="reading-item" value="file"', tab.text)
    tab = tab.press(UPDATE, **{"reading-item": ["file"]}).press(UPDATE, **{"reading-item": ["id", "file"]})
    store(tab)
    assert sorted(Dataset.objects.get().items.values_list("key", flat=True)) == ["1:1", "1:2", "2:1", "2:2"]
    assert Job.objects.get().arguments["options"]["item"] == "file,id"


def test_several_columns_are_ticked_as_questions(staff):
    rows = [
        f"d{n},{system},{who},{1 + n % 3},{2 + (n + (system == 'p')) % 3}\n"
        for n in range(6)
        for system in "pq"
        for who in "abc"
    ]
    tab = votes(staff, ("a.csv", "article,system,worker,coherence,fluency\n" + "".join(rows)))
    assert re.search(r'type="checkbox" name="reading-label" value="fluency"', tab.text)
    tab = tab.press(
        UPDATE, **{"reading-item": ["article", "system"], "reading-label": ["coherence", "fluency"]}
    )
    assert "3 workers, 12 items, 36 votes" in words(tab)
    store(tab)
    assert list(Study.objects.get().task.by_key) == ["coherence", "fluency"]


def test_rows_are_skipped_in_one_of_several_files(staff):
    tab = votes(staff, *((f"{who}.csv", "item,label\n1,x\n2,y\n3,x\n") for who in ("ann", "bob")))
    assert "ann.csv:7" in words(tab)
    store(tab.press(UPDATE, **{"reading-skip_rows": "bob.csv:4"}))
    assert Vote.objects.count() == 5


def test_columns_with_a_role_come_first_and_are_spelled_as_in_the_file(staff):
    tab = votes(
        staff, ("a.csv", "Noted On,Item ID,Worker,Label\nMay,1,a,3\nMay,1,b,3\nMay,2,a,1\nMay,2,b,3\n")
    )
    assert "item Item ID worker Worker label Label Noted On" in words(tab) and "item_id" not in words(tab)
    assert "Label Votes 1 1 3 3" in words(tab) and 'aria-label="Steps"' not in tab.text
    tab = new(staff, ("b.csv", "Review Text,Stars\nIt is a fine thing,4\nIt is a poor thing,1\n"))
    assert "review_text" not in words(tab) and 'aria-label="Steps"' in tab.text


def test_a_control_keeps_its_hints_after_a_change(staff):
    tab = votes(staff, VOTES).press(UPDATE, **{"reading-separator": "tab", "reading-header": "x"})
    assert "As found: comma" in words(tab.press(UPDATE)) and "Such as 2" in words(tab)
