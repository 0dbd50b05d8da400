import pytest
from django.core.management import CommandError

from annotation.models import Dataset, Study, Vote
from annotation.studies.frames import study_item_ids
from tests.support.studies import Visitor, apple, pair_study, text_study

HEADER = "item,worker,label\n"


def stored(name):
    fields = (
        "item__key",
        "worker__pseudonym",
        "answers__label",
        "status",
        "traces__label",
        "seconds",
        "worker__simulated",
    )
    return set(Vote.objects.filter(study__name=name).values_list(*fields, "item__truth", "item__thread"))


def test_a_real_file_makes_a_closed_study_once(turnout, real_data):
    result = turnout("import_votes", "zc", real_data / "votes/ZC_in/label.csv")
    assert [result[key] for key in ("votes", "workers", "items", "conflicts")] == [10495, 25, 2040, 131]
    assert turnout("import_votes", "zc", real_data / "votes/ZC_in/label.csv")["added"] == 0
    study = Study.objects.get()
    assert (study.state, list(study.task.only.labels()), len(study_item_ids(study))) == (
        "closed",
        ["0", "1"],
        2040,
    )
    assert study.votes.filter(status="counted").count() == 10495


def test_every_mark_is_kept(bring):
    bring(
        "new",
        "item,worker,label,status,simulated,thread,shown,seconds,truth,truth_name,discards,in_sample\n"
        "1,w,A,counted,True,t,BA,1.5,B,AMA host,False,True\n1,v,X,counted,False,t,,,B,AMA host,True,False\n"
        "1,e,B,expert,False,t,AB,,B,AMA host,False,\n2,x,B,excluded,False,,,,,AMA host,False,\n",
    )
    study = Study.objects.get()
    assert (
        "1",
        study.workers.get(outside_id="w").pseudonym,
        "A",
        "counted",
        "BA",
        1.5,
        True,
        "B",
        "t",
    ) in stored("new")
    assert (study.task.only.discard, study.votes_per_item, study.dataset.truth_name) == ("X", 2, "AMA host")
    assert list(study.votes.order_by("id").values_list("sampled", flat=True)) == [True, False, None, None]
    assert study.workers.get(outside_id="e").is_expert and study.workers.get(outside_id="x").excluded


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_an_export_comes_back_the_same(turnout, tmp_path, suffix):
    study = pair_study(items=6, votes_per_item=3)
    for choose in (apple, apple, max):
        Visitor(study).finish(choose)
    turnout("export", "pairs", "--out", tmp_path / f"votes.{suffix}")
    turnout("import_votes", "copy", tmp_path / f"votes.{suffix}")
    assert stored("copy") == stored("pairs") and len(stored("copy")) == 18
    assert turnout("import_votes", "pairs", tmp_path / f"votes.{suffix}")["added"] == 0


def test_imported_votes_take_seats(bring):
    study = text_study(items=2, votes_per_item=2)
    result = bring("study", HEADER + "t0,a,rq\nt0,b,RQ\nt0,c,RQ\nt1,a,RQ\n")
    assert "late" in result["notes"][-1]
    Visitor(study).finish()
    assert Visitor(study).assignment is None
    counted = study.votes.filter(status="counted")
    assert (
        sorted(counted.values_list("item__key", "answers__label")) == [("t0", "RQ")] * 2 + [("t1", "RQ")] * 2
    )


def test_a_held_seat_stays_with_its_worker(bring):
    study = text_study(items=1, votes_per_item=2)
    visitor = Visitor(study)
    bring("study", HEADER + "t0,a,RQ\nt0,b,RQ\n")
    visitor.vote()
    assert list(study.votes.order_by("id").values_list("status", flat=True)) == ["counted", "late", "counted"]


def test_a_link_worker_in_the_file_is_not_asked_again(bring):
    study = text_study(items=2, votes_per_item=2)
    visitor = Visitor(study)
    name = study.workers.get().pseudonym
    bring("study", HEADER + f"t0,{name},RQ\nt1,{name},RQ\n")
    assert visitor.reload().assignment is None
    assert list(study.pages.values_list("free_seats", flat=True)) == [1, 1]


def test_a_study_that_stops_early_takes_no_file(bring):
    study = text_study(stop_early=True)
    with pytest.raises(CommandError, match="stops early"):
        bring("study", HEADER + "t0,a,RQ\n")
    assert not study.workers.exists()


def test_more_votes_all_count_in_an_imported_study(bring):
    bring("new", HEADER + "1,a,x\n2,a,y\n")
    bring("new", HEADER + "1,A1B2C3D4E5F6G,x\n2,A1B2C3D4E5F6G,x\n")
    study = Study.objects.get()
    assert (study.votes.filter(status="counted").count(), study.votes_per_item) == (4, 2)
    assert study.workers.get(outside_id="A1B2C3D4E5F6G").pseudonym.startswith("w-")


@pytest.mark.parametrize(
    ("row", "message"), [("t9,a,RQ", "such as 't9'"), ("t1,a,odd", "'odd' is not a label")]
)
def test_one_bad_row_stores_nothing(bring, row, message):
    study = text_study()
    with pytest.raises(CommandError, match=message):
        bring("study", HEADER + f"t0,a,RQ\n{row}\n")
    assert (study.votes.count(), study.workers.count(), Dataset.objects.count()) == (0, 0, 1)
