"""The report, the exports and `agreement` give one figure for one thing, wherever two features meet."""

import csv
import random

import krippendorff
import pytest
from django.core.management import CommandError

from tests.reports.votes import cast, predict
from tests.support.every_type import QUESTIONS, rows
from tests.support.studies import study_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def exported(turnout, tmp_path):
    def export(table="votes"):
        turnout("export", "study", "--table", table, "--out", tmp_path / f"{table}.csv")
        return tmp_path / f"{table}.csv", list(csv.DictReader((tmp_path / f"{table}.csv").open()))

    return export


def test_grades_do_not_split_a_sides_votes(exported):
    study = study_of(rows(3), QUESTIONS[4] | {"grades": ["A little", "Much"]}, show=[], votes_per_item=7)
    given = [["A", "A", "A+", "A+", "B", "B", "B"], ["B", "B+", "B+"], ["A+", "B"]]
    cast(
        study,
        [(n, str(w), {"better": label}) for n, labels in enumerate(given) for w, label in enumerate(labels)],
    )
    final = [(row["better"], row["better_chosen_text"]) for row in exported("labels")[1]]
    assert final == [("A", "Apple 0"), ("B+", "Berry 1"), ("", "")]


def test_shuffled_options_of_the_item_give_one_alpha_as_a_choice_as_ticks_and_from_the_export(
    turnout, exported
):
    columns, draw = ["title_1", "title_2", "title_3"], random.Random(0)
    asked = {"prompt": "Which?", "options_from": columns, "shuffle": True}
    study = study_of(
        rows(60), *({"key": kind, "type": kind, **asked} for kind in ("choice", "multi")), show=[]
    )
    picks = [(n, worker, draw.choices(columns, [18, 1, 1])[0]) for n in range(60) for worker in "abc"]
    cast(study, [(n, worker, {"choice": pick, "multi": [pick]}) for n, worker, pick in picks])
    report, file = turnout("report", "study")["questions"], exported()[0]
    from_file = [turnout("agreement", file, "--label", key) for key in report]
    alphas = [figures["krippendorff_alpha"]["value"] for figures in (*report.values(), *from_file)]
    assert alphas == pytest.approx([alphas[0]] * 4) and alphas[0] > 0.6
    assert report["multi"]["label_share"]["title_1"]["value"] == pytest.approx(0.9, abs=0.06)
    with pytest.raises(CommandError, match="from its study file"):
        turnout("import_votes", "other", file, "--label", "choice")


def test_a_point_that_discards_an_item_is_in_no_figure_of_numbers(turnout, exported):
    scale = {
        "key": "q",
        "type": "scale",
        "prompt": "How?",
        "options": [2, 1, 0, "-1 - cannot tell"],
        "discard": "-1",
    }
    study = study_of([row | {"label": "x"} for row in rows(5)], scale, show=["article"])
    given = [[2, 2], [0, 1], [0, 0], [1, 1], [2, -1]]
    cast(
        study,
        [(n, str(w), {"q": str(point)}) for n, points in enumerate(given) for w, point in enumerate(points)],
    )
    alpha = krippendorff.alpha(list(zip(*given[:4], strict=True)), level_of_measurement="interval")
    for figures in (turnout("report", "study"), turnout("agreement", exported()[0], "--type", "scale")):
        assert figures["krippendorff_alpha_interval"]["value"] == pytest.approx(alpha)
        assert figures["mean"]["value"] == pytest.approx(7 / 8)
    assert [row["q_mean"] for row in exported("labels")[1]] == ["2.0", "0.5", "0.0", "1.0", ""]


def test_scores_between_a_scales_points_are_compared_only_as_numbers(turnout):
    study = study_of(rows(12), QUESTIONS[1], show=["article"])
    cast(study, [(n, worker, {"fluency": str(n % 3)}) for n in range(12) for worker in "ab"])
    predict(study, "regression", "fluency", ["0", *(str(n % 3 + 0.2) for n in range(1, 12))])
    report = turnout("report", "study")
    assert report["rater_pairs"] == [] and report["closeness"][0]["spearman"]["value"] > 0.9


def test_a_worker_who_always_gives_one_number_is_flagged(turnout):
    study = study_of(rows(30), QUESTIONS[3], show=["article"], votes_per_item=4)
    cast(study, [(n, worker, {"share": 0 if worker == "z" else n}) for n in range(30) for worker in "abcz"])
    flags = {row["worker"]: row["flags"] for row in turnout("review", "study")["workers"] if row["flags"]}
    assert flags == {"w-z": ["Gave the same answer to share 100% of the time."]}


def test_files_for_each_question_give_the_same_votes_in_either_order(turnout, tmp_path):
    study = study_of(rows(2), QUESTIONS[1], QUESTIONS[3] | {"when": {"fluency": [0]}}, show=["article"])
    for text in ("share,fluency\nt0,a,,0\n", "share\nt0,a,7\nt1,a,\n", "fluency\nt1,a,2\n"):
        (file := tmp_path / "votes.csv").write_text(f"item,worker,{text}")
        turnout("import_votes", "study", file)
    assert [vote.answers for vote in study.votes.order_by("item")] == [
        {"fluency": "0", "share": 7},
        {"fluency": "2"},
    ]
