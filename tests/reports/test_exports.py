import csv
import json
import subprocess
import sys

import polars as pl
import pytest

from annotation.adjudication.rulings import adjudicate
from annotation.models import Edit, Item
from reports.exports.rounds import WHEN
from reports.exports.tables import TABLES
from tabular import read_table
from tests.support.every_type import ANSWERS, QUESTIONS, answer, answer_all, every_type_study, rows
from tests.support.studies import Visitor, apple, berry, pair_study, study_of, text_study

OF_A_VOTE = "item worker label status simulated thread shown seconds submitted_at truth truth_name discards"


@pytest.fixture
def export(turnout, tmp_path):
    def run(study, table="votes"):
        turnout("export", study.name, "--table", table, "--out", tmp_path / "out.jsonl")
        return [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]

    return run


def picked(row, wanted):
    return {name: row[name] for name in wanted}


def test_a_study_of_one_label_keeps_its_columns_and_adds_the_others_after(export):
    texts, pairs = text_study(1), pair_study(2)
    Visitor(texts).finish("I"), Visitor(pairs).finish(apple)
    [vote], [label] = export(texts), export(texts, "labels")
    assert list(vote) == [*OF_A_VOTE.split(), "text", "prior", *WHEN, "turnout_design"]
    assert (vote["label"], vote["discards"], vote["text"], vote["shown"]) == ("I", True, "Question 0?", "")
    assert " ".join(label) == (
        "item label outcome crowd_label probability votes agreeing votes_IQ votes_RQ votes_I simulated "
        "truth thread split prior text"
    )
    vote, label = export(pairs)[0], export(pairs, "labels")[0]
    assert " ".join(vote).startswith(f"{OF_A_VOTE} chosen_id chosen_text rejected_id rejected_text id_a")
    assert vote["chosen_text"].startswith("Apple") and vote["rejected_text"].startswith("Berry")
    assert " ".join(label).endswith(
        "simulated chosen_id chosen_text truth thread gap_seconds id_A text_A id_B text_B rejected_id rejected_text"
    )


def test_a_lone_scale_gives_its_label_as_text_and_its_mean_as_a_number(export):
    study = study_of(rows(1), QUESTIONS[1] | {"key": "label"}, show=["article"])
    for point in "022":
        Visitor(study).finish(point)
    assert [vote["label"] for vote in export(study)] == ["0", "2", "2"]
    assert picked(export(study, "labels")[0], ["label", "mean"]) == {
        "label": "2",
        "mean": pytest.approx(4 / 3),
    }


def test_each_question_has_a_column_and_a_blank_differs_from_not_asked(export, turnout, tmp_path):
    study = every_type_study(1)
    answer(Visitor(study))
    answer(Visitor(study), ANSWERS | {"fluency": "2", "why": None})
    first, second = export(study)
    assert picked(first, ANSWERS) == ANSWERS | {"fluency": 0}
    assert picked(first, rows(1)[0]) == rows(1)[0] and first["not_asked"] == []
    assert (first["better_chosen_text"], first["better_rejected_text"]) == ("Berry 0", "Apple 0")
    assert first["better_shown"] in ("AB", "BA") and first["why_entry"] == "typed"
    assert (second["faults"], second["why"], second["not_asked"]) == (None, None, ["faults"])
    for suffix in ("csv", "xlsx"):
        turnout("export", "study", "--out", tmp_path / f"votes.{suffix}")
        assert read_table(tmp_path / f"votes.{suffix}", ["worker"]).column("faults") == [
            '["Repeats","Untrue"]',
            "",
        ]
    card = (tmp_path / "votes.card.md").read_text()
    assert "`faults` (multi; only where `fluency` is 0 or 1): What is wrong?" in card
    assert "`secret`, which workers did not see" in card
    assert [name for name in first if f"- `{name}`" not in card] == ["submitted_at"]


def test_parquet_holds_what_json_lines_hold(export, turnout, tmp_path):
    study = every_type_study(2)
    answer(Visitor(study))
    answer(Visitor(study), ANSWERS | {"fluency": "2", "why": None})
    for table in TABLES:
        turnout("export", study.name, "--table", table, "--out", tmp_path / "out.parquet")
        assert pl.read_parquet(tmp_path / "out.parquet").to_dicts() == export(study, table)


def test_each_type_has_its_final_answer(export):
    study = every_type_study(1)
    assert export(study, "labels")[0]["topic_outcome"] == "no votes"
    other = {"topic": "Food", "fluency": "1", "faults": ["Untrue"], "share": 10, "why": None}
    for answers in (ANSWERS, ANSWERS | {"better": "A"}, ANSWERS | other):
        answer(Visitor(study), answers)
    adjudicate(study, "t0", "Other", "ada", question_key="topic")
    wanted = {
        **{
            "topic": "Other",
            "topic_outcome": "adjudicated",
            "topic_crowd_label": "Sport",
            "topic_votes_Food": 1,
        },
        **{"fluency": 0, "fluency_mean": pytest.approx(1 / 3), "share": 30, "share_votes": 3},
        **{"faults": ["Repeats", "Untrue"], "faults_votes_Untrue": 3, "faults_votes_Out of order": 0},
        **{"better": "B", "better_votes_A": 1, "better_chosen_text": "Berry 0", "article": "Article 0"},
        **{"order": ANSWERS["order"], "why": ["It rambles."] * 2},
    }
    assert picked(export(study, "labels")[0], wanted) == wanted


def test_mirrored_pairs_are_exported_as_their_columns_have_them(export):
    study = pair_study(6, method="dawid_skene")
    Item.objects.filter(key__in=["p0", "p1", "p4"]).update(mirrored=True)
    for choose in (apple, apple, berry):
        Visitor(study).finish(choose)
    for row in export(study, "labels"):
        side = row["truth"]
        assert (row["label"], row[f"votes_{side}"], row[f"probability_{side}"]) == (
            side,
            2,
            row["probability"],
        )
    assert {vote["item"] for vote in export(study) if vote["mirrored"]} == {"p0", "p1", "p4"}


def test_an_items_column_gives_way_to_ours(export):
    row = {"body": "Hello", "topic": "theirs", "worker": "them", "mirrored": "no", "item_topic": "too"}
    study = study_of([row], QUESTIONS[0] | {"key": "Topic"}, show=["body"])
    Visitor(study).finish("Food")
    wanted = {"Topic": "Food", "item_topic": "theirs", "item_worker": "them", "item_item_topic": "too"}
    [vote] = export(study)
    assert picked(vote, wanted) == wanted and not {"mirrored", "not_asked"} & set(vote)


def test_the_tables_beside_the_votes(export):
    checks = [{"id": "t0", "role": "quiz", "answers": {"topic": "Sport", "share": 10}}]
    age = {"key": "age", "type": "number", "prompt": "Age?"}
    study = every_type_study(
        3, checks=checks, survey_before=[age], survey_after=[age | {"key": "fun"}], quiz_pass=0
    )
    assert all(export(study, table) == [] for table in set(TABLES) - {"labels"})
    for _ in range(2):
        visitor = Visitor(study)
        visitor.send({"survey": "survey_before", "s1": "33"})
        answer_all(visitor)
    worker = study.workers.first()
    for item in (Item.objects.get(key="t1"), Item.objects.get(dataset=None)):
        Edit.objects.create(worker=worker, item=item, answers={"topic": "Food"}, traces={})
    [edit] = export(study, "edits")
    assert (edit["item"], edit["topic"], edit["replaced_at"][-1]) == ("t1", "Food", "Z")
    assert picked(export(study, "surveys")[0], ["age", "not_asked"]) == {"age": 33, "not_asked": ["fun"]}
    graded = [list(row.values())[2:] for row in export(study, "checks")[:2]]
    assert sorted(graded, key=str) == [
        ["Sport", "Sport", "topic", True, 1, 1],
        [40, 10, "share", False, 1, 1],
    ]
    assert [row["question"] for row in export(study, "pairs")] == ["topic", "fluency", "better"]
    by_question = picked(export(study, "workers")[0], ["why_answers", "topic_agreement"])
    assert by_question == {"why_answers": 2, "topic_agreement": 1}


def test_a_viewer_gets_no_column_of_known_answers(researcher):
    items = [{"body": f"Text {n}", "known": "Other"} for n in range(2)]
    Visitor(study_of(items, QUESTIONS[0] | {"reference": "known"}, show=["body"])).finish("Food")
    for name, role, gets_it in (("vic", "viewer", False), ("col", "collaborator", True)):
        client = researcher(name, study=role)
        for table in ("votes", "labels"):
            header = next(csv.reader(client.get(f"/studies/study/export/{table}.csv").text.splitlines()))
            assert "body" in header and ("known" in header) == gets_it


def test_the_votes_load_no_pandas():
    code = "import django, sys; django.setup(); import reports.exports.votes, reports.exports.card; "
    code += "sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
