import csv

import pytest

from annotation.models import Item
from tests.support.studies import Visitor, apple, berry, expert, expire_leases, pair_study, text_study

pytestmark = pytest.mark.django_db


def exported(turnout, tmp_path, study, table):
    turnout("export", study.name, "--table", table, "--out", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_figures_by_hand(turnout):
    study = pair_study(12)
    for choose in (apple, apple, apple, apple, berry):
        Visitor(study).finish(choose)
    expert(study).finish(berry)
    ada = f"Expert ({study.workers.latest('id').pseudonym})"
    report = turnout("report", study.name)
    assert (report["votes"], report["workers"]) == (60, 5)
    assert report["observed_agreement"]["value"] == pytest.approx(0.6)
    assert report["fleiss_kappa"]["value"] == pytest.approx(0.2)
    assert [(row["agreeing"], row["share"], row["at_least"]) for row in report["consensus"]] == [
        (5, 0, 0),
        (4, 1, 1),
        (3, 0, 1),
    ]
    assert sorted(pair["kappa"]["value"] for pair in report["worker_pairs"]) == [-1] * 4 + [1] * 6
    assert {
        (pair["first"], pair["second"]): pair["agreement"]["value"] for pair in report["rater_pairs"]
    } == {
        ("Crowd", "AMA host"): 1,
        ("Crowd", ada): 0,
        ("AMA host", ada): 0,
    }


@pytest.mark.parametrize("make", [pair_study, text_study])
def test_a_study_without_votes_reports_and_exports(turnout, tmp_path, staff, make):
    study = make()
    assert turnout("report", study.name)["fleiss_kappa"]["value"] is None
    assert exported(turnout, tmp_path, study, "votes") == []
    assert {row["outcome"] for row in exported(turnout, tmp_path, study, "labels")} == {"no votes"}
    assert staff.get(f"/studies/{study.name}/report/").status_code == 200


def test_ties_and_discards_are_kept_out_of_the_comparison(turnout, tmp_path):
    study = text_study(3, votes_per_item=4)
    for labels in ("RQ RQ RQ", "RQ RQ RQ", "IQ RQ RQ", "IQ I IQ"):
        visitor = Visitor(study)
        for label in labels.split():
            visitor.vote(label)
    Item.objects.update(truth="rhetorical")
    report = turnout("report", study.name)
    assert (report["majority"]["ties"], report["majority"]["discarded"]) == (1, 1)
    assert (report["rater_pairs"][0]["agreement"]["value"], report["rater_pairs"][0]["agreement"]["n"]) == (
        1,
        1,
    )
    rows = exported(turnout, tmp_path, study, "labels")
    assert sorted((row["outcome"], row["label"]) for row in rows) == [
        ("discarded", ""),
        ("majority", "RQ"),
        ("tie", ""),
    ]


def test_a_late_vote_is_in_no_figure(turnout):
    study = text_study(1, votes_per_item=1)
    late = Visitor(study)
    expire_leases()
    Visitor(study).vote("RQ"), late.vote("IQ")
    report = turnout("report", study.name)
    assert (report["votes"], report["late_votes"], report["majority"]["ties"]) == (1, 1, 0)


def test_exports_have_a_row_for_each_vote_and_for_each_item(turnout, tmp_path):
    study = pair_study(2)
    for _ in range(3):
        Visitor(study).finish(apple)
    votes, labels = (exported(turnout, tmp_path, study, table) for table in ("votes", "labels"))
    assert (
        sorted((row["item"], row["chosen_id"]) for row in votes)
        == [("p0", "apple-0")] * 3 + [("p1", "apple-1")] * 3
    )
    assert [(row["label"], row["chosen_text"], row["votes"]) for row in labels] == [
        ("A", "Apple 0?", "3"),
        ("B", "Apple 1?", "3"),
    ]


def test_a_post_cannot_run_as_a_formula_and_an_id_keeps_its_digits(turnout, tmp_path):
    study = text_study(1, text="=cmd|'/c calc'!A{}")
    Item.objects.update(key="1234567890123456789")
    [row] = exported(turnout, tmp_path, study, "labels")
    assert (row["item"], row["text"]) == ("1234567890123456789", "'=cmd|'/c calc'!A0")
