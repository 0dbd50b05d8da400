"""Removing an upload leaves a study as it would be had the file never come."""

import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError

from annotation.models import Dataset, Event, Study, Upload, VoteVersion
from tests.support.every_type import every_type_study
from tests.support.forms import Tab
from tests.support.studies import Visitor, free_seats, labels, statuses, text_study
from tests.turnout.test_backup import RELEASES, install, result

HEADER = "item,worker,label\n"


@pytest.fixture
def remove(turnout):
    def run(brought):
        removed = turnout("remove", brought["study"], "--upload", brought["upload"], "--yes")
        assert turnout("doctor")["problems"] == []
        return removed

    return run


def test_seats_free_and_late_votes_count(bring, remove, turnout):
    study = text_study(items=2, votes_per_item=1)
    first = bring("study", HEADER + "t0,ann,RQ\nt1,ann,RQ\n")
    bring("study", HEADER + "t0,bob,IQ\n")
    assert statuses(study) == {"counted": 2, "late": 1}
    asked = turnout("remove", "study", "--upload", first["upload"])
    assert (asked["removed"], asked["goes"], study.votes.count()) == (False, {"votes": 2, "workers": 1}, 3)
    remove(first)
    assert (statuses(study), sorted(free_seats(study))) == ({"counted": 1}, [0, 1])
    assert list(study.workers.values_list("outside_id", flat=True)) == ["bob"]
    assert "Removed upload" in study.events.latest("id").what
    with pytest.raises(CommandError, match="has no upload"):
        remove(first)


@pytest.mark.parametrize(("order", "left"), [((0, 1), ["IQ"]), ((1, 0), ["RQ", "RQ"])])
def test_a_vote_in_two_files_stays_until_both_are_gone(bring, remove, order, left):
    study = text_study()
    uploads = [bring("study", HEADER + rows) for rows in ("t0,ann,RQ\nt1,ann,RQ\n", "t0,ann,IQ\n")]
    remove(uploads[order[0]])
    assert labels(study.votes) == left and statuses(study) == {"counted": len(left)}
    remove(uploads[order[1]])
    assert not (study.votes.exists() or study.workers.exists() or VoteVersion.objects.exists())


def test_the_same_file_twice_is_one_upload(bring):
    text_study()
    first, second = (bring("study", HEADER + "t0,ann,RQ\n") for _ in range(2))
    assert first["upload"] == second["upload"] == Upload.objects.get().id


@pytest.mark.parametrize(
    ("gone", "left"), [(0, {"share": 5, "why": "Hm"}), (1, {"topic": "Food", "why": "Hm"})]
)
def test_completed_answers_go_with_their_upload(bring, remove, gone, left):
    study = every_type_study(1)
    cells = {"topic": "Food", "share": 5, "why": "Hm"}
    uploads = [bring("study", f"item,worker,{key}\nt0,a,{cell}\n") for key, cell in cells.items()]
    assert study.votes.get().answers == cells
    remove(uploads[gone])
    assert study.votes.get().answers == left


def test_a_removal_that_would_leave_a_contradiction_is_refused(bring, remove):
    study = every_type_study(1)
    first, _, last = (
        bring("study", f"item,worker,{c}\n")
        for c in ("fluency\nt0,a,1", "fluency\nt0,a,2", "faults\nt0,a,Untrue")
    )
    with pytest.raises(CommandError, match=f"remove upload {last['upload']} first"):
        remove(first)
    assert study.votes.get().answers == {"fluency": "1", "faults": ["Untrue"]}


def test_a_live_worker_keeps_their_votes_and_is_asked_again(bring, remove):
    study = text_study(items=3, votes_per_item=2)
    visitor = Visitor(study).vote("IQ")
    name = study.workers.get().pseudonym
    upload = bring("study", HEADER + "".join(f"t{n},{name},RQ\n" for n in range(3)))
    assert visitor.reload().assignment is None
    remove(upload)
    assert labels(study.votes) == ["IQ"]
    visitor.reload().finish("IQ")
    assert labels(study.votes) == ["IQ"] * 3


def test_rejections_go_with_the_last_file_that_has_them(bring, remove):
    study = text_study()
    header = "HITId,WorkerId,AssignmentId,AssignmentStatus,Input.id,Answer.label\nh,bad,x,Rejected,t0,IQ\n"
    uploads = [bring("study", f"{header}h,{name},{name},Approved,t0,RQ\n") for name in "ab"]
    for upload, left in zip(uploads, (1, 0), strict=True):
        remove(upload)
        assert study.imported_rejections.count() == left


def test_a_study_from_files_follows_them_and_goes_with_the_last(bring, remove, turnout):
    first = bring("new", HEADER + "1,a,x\n2,a,y\n")
    second = bring("new", HEADER + "1,b,x\n2,b,x\n1,c,x\n2,c,y\n")
    assert turnout("report", "new")["votes"] == 6
    assert [each["votes"] for each in turnout("remove", "new")["uploads"]] == [2, 4]
    remove(second)
    assert (Study.objects.get().votes_per_item, turnout("report", "new")["votes"]) == (1, 2)
    assert remove(first)["with_study"]
    assert not Study.objects.exists() and not Dataset.objects.exists()
    assert bring("new", HEADER + "8,a,p\n9,a,q\n")["added"] == 2


def test_only_an_owner_takes_the_study_with_its_upload(bring, researcher):
    bring("new", HEADER + "1,a,x\n2,a,y\n")
    client, path = (
        researcher("cy", new="collaborator"),
        f"/studies/new/uploads/{Upload.objects.get().id}/remove/",
    )
    viewer = researcher("vi", new="viewer")
    assert viewer.get(path).status_code == viewer.post(path).status_code == 403
    assert "votes.csv</" not in viewer.get("/studies/new/report/").text.partition("Downloads")[2]
    assert path in client.get("/studies/new/report/").text
    assert "Removed" in Tab(client, path).press("Remove").text
    assert not Study.objects.get().votes.exists()


def test_the_page_removes_only_what_it_showed_and_only_once(bring, staff):
    study = text_study()
    path = f"/studies/study/uploads/{bring('study', HEADER + 't0,a,RQ')['upload']}/remove/"
    old = Tab(staff, path)
    assert "1 vote<" in old.text
    bring("study", HEADER + "t0,a,IQ\n")
    assert "Nothing was removed" in old.press("Remove").text
    fresh = Tab(staff, path)
    assert "Removed" in fresh.press("Remove").text and "more than once" in fresh.press("Remove").text
    assert "has no upload" in old.press("Remove").text
    assert labels(study.votes) == ["IQ"]


def test_erasure_leaves_no_name_or_answer_in_an_upload(turnout, tmp_path, remove):
    uploads = []
    for label in "xy":
        for name in ("Alice", "bob"):
            (tmp_path / f"{name}.csv").write_text(f"item,label\n1,{label}\n2,x\n3,y\n")
        uploads.append(turnout("import_votes", "new", tmp_path / "Alice.csv", tmp_path / "bob.csv"))
    turnout("erase", "Alice", "--yes")
    study = Study.objects.get()
    assert "Alice" not in str(
        [*Upload.objects.values(), *study.events.values(), study.title, study.dataset.files]
    )
    remove(uploads[0])
    assert labels(study.votes) == ["y", "x", "y"]
    remove(uploads[1])
    assert "bob" not in str(list(Event.objects.values()))


@pytest.mark.install
def test_what_the_first_release_imported_is_one_upload(tmp_path):
    here = install(tmp_path / "home")
    result(here, "restore", RELEASES[1])
    with closing(sqlite3.connect(tmp_path / "home" / "turnout.sqlite3")) as database:
        from_files = """SELECT name, COUNT(*) FROM annotation_vote JOIN annotation_study s ON s.id = study_id
                        WHERE assignment_id IS NULL GROUP BY name"""
        name, count = database.execute(from_files).fetchall()[0]
    [upload] = result(here, "remove", name)["uploads"]
    assert result(here, "remove", name, "--upload", upload["upload"], "--yes")["goes"]["votes"] == count
    assert result(here, "doctor")["problems"] == []
