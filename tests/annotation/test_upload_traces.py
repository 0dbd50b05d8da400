"""What an upload brings beside its votes: names, exclusions, known labels and a title."""

import pytest
from django.apps import apps

from annotation.models import Dataset, Event, Item, Study, Upload, Worker
from jobs.models import Job
from tests.support.forms import Tab
from tests.support.studies import statuses, text_study

HEADER = "item,worker,label\n"


@pytest.fixture
def remove(turnout):
    def run(brought):
        turnout("remove", brought["study"], "--upload", brought["upload"], "--yes")
        assert turnout("doctor")["problems"] == []

    return run


@pytest.fixture
def by_file(turnout, tmp_path):
    """Imports a file for each of two people."""
    for name, rows in (("Annika", "1,x\n2,x\n3,y\n4,y\n"), ("benno", "1,x\n2,y\n3,y\n")):
        (tmp_path / f"{name}.csv").write_text(f"item,label\n{rows}")
    files = tmp_path / "Annika.csv", tmp_path / "benno.csv"
    return turnout("import_votes", "new", *files, "--header", "Annika.csv:1")


def tables_with(name):
    models = apps.get_models()
    return {m.__name__ for m in models if name in str(list(m._base_manager.values_list())).casefold()}


def test_a_files_name_is_stored_only_where_collaborators_alone_look(by_file, researcher):
    viewer = researcher("vi", new="viewer")
    for path in ("", "report/", "report.json", "export/votes.csv", "export/card.md"):
        assert b"nnika" not in viewer.get(f"/studies/new/{path}").getvalue()
    assert tables_with("annika") == {"Worker", "Upload"}


def test_erasure_takes_the_name_from_uploads_and_jobs(transactional_db, by_file, turnout, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    (kept := tmp_path / "uploads" / "1-abc").mkdir(parents=True)
    arguments = {"reader": "import_votes", "folder": kept.name, "options": {"name": "new"}, "sent": "Annika"}
    Job.objects.create(kind="upload", title="Read Annika.csv", state="failed", arguments=arguments)
    turnout("erase", "Annika", "--yes")
    assert tables_with("annika") == set() and not kept.exists()


def test_erasure_takes_the_name_from_where_the_first_release_copied_it(by_file, turnout):
    for model in (Study, Upload):
        model.objects.update(title="Votes from Annika.csv")
    Dataset.objects.update(files=["Annika.csv"])
    Event.objects.update(what="Imported 7 votes from Annika.csv")
    turnout("erase", "Annika", "--yes")
    assert tables_with("annika") == set()


def test_an_uploads_counts_follow_an_erasure(by_file, turnout):
    turnout("erase", "Annika", "--yes")
    [upload] = turnout("remove", "new")["uploads"]
    assert [upload[key] for key in ("votes", "workers", "items", "added")] == [3, 1, 3, 3]


@pytest.mark.parametrize("name", ["study", "new"])
def test_a_researchers_exclusion_outlasts_the_upload(bring, remove, turnout, name):
    text_study()
    text = HEADER + "t0,ann,RQ\nt0,bob,IQ\n"
    first = bring(name, text)
    turnout("review", name, "--exclude", "ann")
    remove(first)
    assert turnout("report", name)["excluded_workers"] == 0
    bring(name, text)
    assert statuses(Study.objects.get(name=name)) == {"counted": 1, "excluded": 1}


def test_an_exclusion_goes_with_the_last_file_that_brought_it(bring, remove):
    study = text_study()
    excluding = [bring("study", f"item,worker,label,status\nt{n},ann,RQ,excluded\n") for n in (0, 1)]
    bring("study", HEADER + "t2,ann,RQ\n")
    remove(excluding[0])
    assert statuses(study) == {"excluded": 2}
    remove(excluding[1])
    assert statuses(study) == {"counted": 1} and not Worker.objects.get().excluded


def test_an_exclusion_that_a_researcher_made_again_is_theirs(bring, remove, turnout):
    study = text_study()
    first = bring("study", "item,worker,label,status\nt0,ann,RQ,excluded\n")
    bring("study", HEADER + "t1,ann,RQ\n")
    turnout("review", "study", "--include", "ann"), turnout("review", "study", "--exclude", "ann")
    remove(first)
    assert statuses(study) == {"excluded": 1}


def truths():
    return list(Item.objects.filter(dataset__name="new").order_by("key").values_list("truth", flat=True))


def test_known_labels_are_those_of_the_uploads_that_are_left(bring, remove, turnout):
    wrong, right = (f"item,worker,label,truth\n1,a,x,{x}\n2,a,y,{y}\n" for x, y in ("yx", "xy"))
    first, _, second = bring("new", wrong), bring("new", HEADER + "1,b,x\n2,b,y\n"), bring("new", right)
    assert truths() == ["y", "x"] and "Known labels" in second["notes"][-1]
    remove(first)
    assert truths() == ["x", "y"]
    remove(second)
    assert truths() == ["", ""] and turnout("report", "new")["rater_pairs"] == []
    bring("new", right)
    assert turnout("report", "new")["rater_pairs"][0]["agreement"]["value"] == 1


def test_an_exports_title_and_labels_go_with_it(bring, remove, turnout, tmp_path):
    study = text_study(2)
    bring("study", HEADER + "t0,a,RQ\nt1,a,IQ\n")
    turnout("export", "study", "--out", tmp_path / "own.csv")
    first = turnout("import_votes", "new", tmp_path / "own.csv")
    assert turnout("import_votes", "new", tmp_path / "own.csv")["upload"] == first["upload"]
    assert turnout("report", "new")["title"] == study.title and truths() == ["RQ", "RQ"]
    bring("new", HEADER + "t0,b,RQ\n")
    remove(first)
    assert turnout("report", "new")["title"] == "Imported votes" and truths() == ["", ""]


def test_the_page_says_when_a_paused_study_offers_the_seats(bring, staff):
    text_study()
    bring("study", HEADER + "t0,a,RQ\n")
    Tab(staff, "/studies/study/").press("Pause")
    assert "Once it is resumed" in staff.get(f"/studies/study/uploads/{Upload.objects.get().id}/remove/").text
