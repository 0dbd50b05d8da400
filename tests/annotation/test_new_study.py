"""The study that a file of votes makes."""

import csv
import json
import random
import secrets

import pytest
from django.core.management import CommandError

from annotation.models import Study
from tests.support.every_type import QUESTIONS, answer_all, random_answers, rows
from tests.support.studies import Visitor, apple, berry, pair_study, study_of

# What says how the votes came, and is no figure.
ORIGIN = {"study", "imported", "has_imported_votes", "crowds", "methods", "items_per_page"}
ORIGIN |= {"country", "min_approval"}


@pytest.fixture
def export(turnout, tmp_path):
    def run(name, suffix="csv"):
        turnout("export", name, "--out", tmp_path / f"{name}.{suffix}")
        return tmp_path / f"{name}.{suffix}"

    return run


def figures(turnout, name):
    left_out = {*ORIGIN, "rounds", "instructions_versions"}
    return {key: value for key, value in turnout("report", name).items() if key not in left_out}


def cells(file):
    """An export without its versions of the instructions, which a vote from a file does not have."""
    with file.open(newline="") as opened:
        return [list((row | {"instructions_version": ""}).items()) for row in csv.DictReader(opened)]


def rewrite(file, change):
    with file.open(newline="") as opened:
        header, *body = csv.reader(opened)
    with file.open("w", newline="") as opened:
        csv.writer(opened).writerows([header, *change(body)])


def answered_study():
    """Its items have columns that are named as an export's own are."""
    awkward = {"gold": "Food", "status": "=new", "score": "1.0", "text": " x ", "turnout_design": "no"}
    questions = [QUESTIONS[0] | {"reference": "gold"}, *QUESTIONS[1:]]
    pick = {
        "key": "pick",
        "type": "choice",
        "prompt": "Best?",
        "options_from": ["title_1", "title_2"],
        "shuffle": True,
    }
    study = study_of(
        [row | awkward for row in rows(6)], *questions, pick, show=["article"], method="dawid_skene"
    )
    draw = random.Random(1)
    for _ in range(3):
        answer_all(
            Visitor(study), lambda item: random_answers(draw) | {"pick": draw.choice(pick["options_from"])}
        )
    return study


def test_our_own_export_comes_back_whole_in_every_format(turnout, export):
    study = answered_study()
    table, report = cells(export("study")), figures(turnout, "study")
    for suffix in ("csv", "xlsx", "jsonl", "parquet"):
        turnout("import_votes", suffix, export("study", suffix))
        copy = Study.objects.get(name=suffix)
        assert (copy.task, copy.dataset.columns) == (study.task, study.dataset.columns)
        assert cells(export(suffix)) == table
    assert figures(turnout, "csv") == report


def test_pairs_come_back_as_pairs(turnout, export):
    study = pair_study(items=6, votes_per_item=3)
    study.dataset.items.filter(key__in=["p1", "p2"]).update(mirrored=True)
    for choose in (apple, apple, berry):
        Visitor(study).finish(choose)
    turnout("import_votes", "copy", export("pairs"))
    assert cells(export("copy")) == cells(export("pairs"))
    assert figures(turnout, "copy") == figures(turnout, "pairs")


def test_a_long_design_survives_a_workbook_and_sorting(turnout, export):
    options = [f"{n} {'a b ' * 45}c" for n in range(100)]
    study = study_of(
        rows(9), {"key": "label", "type": "choice", "prompt": "?", "options": options}, show=["ours"]
    )
    Visitor(study).finish(options[0])
    rewrite(file := export("study"), reversed)
    for name, source in {"sorted": file, "book": export("study", "xlsx")}.items():
        turnout("import_votes", name, source)
        assert Study.objects.get(name=name).task == study.task


def test_an_export_that_lost_its_design_asks_and_a_spoilt_one_is_refused(turnout, export):
    answered_study()
    rewrite(file := export("study"), lambda body: body[1:])
    with pytest.raises(CommandError, match=r"only one question.*--label"):
        turnout("import_votes", "copy", file)
    assert turnout("import_votes", "copy", file, "--label", "topic")["added"] == 17
    file = export("study")
    file.write_text(file.read_text().replace('""when"":{""fluency""', '""when"":{""gone""'))
    with pytest.raises(CommandError, match=r"cannot be read, as .*no earlier question"):
        turnout("import_votes", "other", file)


def test_a_viewers_export_has_no_reference(turnout, researcher, tmp_path):
    answered_study()
    text = researcher("vi", study="viewer").get("/studies/study/export/votes.csv").text
    assert "gold" not in text
    (tmp_path / "seen.csv").write_text(text)
    assert turnout("import_votes", "copy", tmp_path / "seen.csv")["added"] == 18


def test_pairs_that_the_first_release_exported(bring):
    result = bring(
        "old",
        "item,worker,label,status,simulated,thread,shown,seconds,submitted_at,truth,truth_name,discards,"
        "chosen_id,chosen_text\n"
        "p,w,A,counted,False,t,BA,2,2026-01-01T10:00:00Z,B,AMA host,False,q1,Why?\n"
        "p,v,B,counted,False,t,AB,2,2026-01-01T10:00:00Z,B,AMA host,False,q2,How?\n"
        "r,v,B,counted,False,t,AB,2,2026-01-01T10:00:00Z,A,AMA host,False,q4,Who?\n",
    )
    study = Study.objects.get()
    assert (study.task.kind, study.dataset.kind) == ("pair", "pairs") and "lack a text" in result["notes"][0]
    assert list(study.dataset.items.order_by("id").values_list("fields", "truth")) == [
        ({"text_a": "Why?", "id_a": "q1", "text_b": "How?", "id_b": "q2"}, "B"),
        ({"text_b": "Who?", "id_b": "q4"}, "A"),
    ]


def label_studio(file, *names):
    def results(n):
        every = {
            "How does it feel?": ("choices", {"choices": [["good", "bad"][n % 2]]}),
            "status": ("choices", {"choices": ["x", "y"][: 1 + n % 2]}),
            "1-5": ("rating", {"rating": 1 + n % 3}),
            "price": ("number", {"number": n + 0.5}),
            "any remarks?": ("textarea", {"text": [f"Remark {n}"]}),
        }
        return [
            {"from_name": name, "to_name": "t", "type": every[name][0], "value": every[name][1]}
            for name in names
        ]

    tasks = [
        {
            "id": item,
            "data": {"sentence": f"Text {item}", "Source": "web"},
            "annotations": [{"completed_by": who, "result": results(item + who // 3)} for who in (1, 2, 3)],
        }
        for item in range(1, 7)
    ]
    file.write_text(json.dumps(tasks))
    return file


def test_a_tools_export_brings_all_of_its_questions_and_fields(turnout, tmp_path, export):
    file = label_studio(tmp_path / "ls.json", "How does it feel?", "status", "1-5", "price", "any remarks?")
    turnout("import_votes", "ls", file)
    study = Study.objects.get()
    assert {key: question.type for key, question in study.task.by_key.items()} == {
        "How_does_it_feel": "choice",
        "status_2": "multi",
        "q_1_5": "scale",
        "price": "number",
        "any_remarks": "text",
    }
    assert study.dataset.items.get(key="1").fields == {"sentence": "Text 1", "source": "web"}
    again = turnout("import_votes", "ls", file)
    assert again["added"] == 0 and "labels 0 differently" in again["notes"][-1] and study.uploads.count() == 1
    turnout("import_votes", "copy", export("ls"))
    assert figures(turnout, "copy") == figures(turnout, "ls")


def test_remarks_beside_one_closed_question_leave_its_figures_at_the_top(turnout, tmp_path, staff):
    turnout("import_votes", "plain", label_studio(tmp_path / "ls.json", "How does it feel?"))
    file = label_studio(tmp_path / "ls.json", "How does it feel?", "any remarks?")
    turnout("import_votes", "ls", file)
    plain, report = turnout("report", "plain"), turnout("report", "ls")
    assert list(report["questions"]) == ["label", "any_remarks"]
    assert (report["fleiss_kappa"], report["labels"]) == (plain["fleiss_kappa"], plain["labels"])
    assert "Remark 2" in staff.get("/studies/ls/report/").text
    assert turnout("import_votes", "ls", file)["upload"] == Study.objects.get(name="ls").uploads.get().id


def test_lists_make_a_question_of_several_ticks(bring):
    bring("new", 'item,worker,label\n1,a,"[""x"", ""y""]"\n1,b,[]\n2,a,"[""y""]"\n')
    study = Study.objects.get()
    assert (study.task.only.type, list(study.task.only.labels())) == ("multi", ["x", "y"])
    assert [vote.answers["label"] for vote in study.votes.order_by("id")] == [["x", "y"], [], ["y"]]


@pytest.mark.parametrize("column", ["text", "review"])
def test_a_long_text_can_name_an_item(turnout, tmp_path, column):
    start, file = secrets.token_hex(4000), tmp_path / "long.csv"
    file.write_text(
        f"{column},worker,label\n" + "".join(f"{start}{n},{who},x\n" for n in "12" for who in "ab")
    )
    assert [turnout("import_votes", "new", file, "--item", column)["added"] for _ in range(2)] == [4, 0]
    items = Study.objects.get().dataset.items.order_by("id")
    assert [(len(item.key) < 300, item.fields["text"]) for item in items] == [(True, start + n) for n in "12"]
