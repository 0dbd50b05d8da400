"""Files of votes for a study of several questions."""

import json
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from annotation.studies.design import design_of
from annotation.studies.editing import create_study
from jobs.models import Job
from jobs.queueing import wait_for
from modeling.models import Prediction
from tests.support.every_type import QUESTIONS, answer_all, every_type_study, random_answers
from tests.support.forms import Tab
from tests.support.studies import Visitor, study_of

LISTED = {"key": "pick", "type": "choice", "prompt": "Which?", "options_from": ["choices"], "shuffle": True}


def stored(study):
    fields = ("item__key", "worker__pseudonym", "answers", "traces", "status")
    return list(study.votes.order_by("id").values_list(*fields))


def answers(study):
    return [vote[2] for vote in stored(study)]


@pytest.fixture
def run(turnout, tmp_path):
    """Runs a command on a file with this text."""

    def on_file(command, text, *flags):
        (tmp_path / "file.csv").write_text(text)
        return turnout(command, "study", tmp_path / "file.csv", *flags)

    return on_file


def round_trip(turnout, study, path):
    twin = create_study("twin", study.dataset, design_of(study))
    turnout("export", study.name, "--out", path)
    turnout("import_votes", "twin", path)
    assert stored(twin) == stored(study) != []
    assert turnout("import_votes", "twin", path)["added"] == 0


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_an_export_gives_a_twin_the_same_figures(turnout, tmp_path, suffix):
    study, draw = every_type_study(8), random.Random(0)
    for why in ("=1+1", "Two\n\nlines,  spaced", None):
        answer_all(Visitor(study), lambda item, why=why: random_answers(draw) | {"why": why})
    round_trip(turnout, study, tmp_path / f"votes.{suffix}")
    assert turnout("report", "twin")["questions"] == turnout("report", "study")["questions"]


@pytest.mark.parametrize("key", ["label", "pick"])
def test_options_from_a_list_come_back_even_where_they_are_numbers(turnout, tmp_path, key):
    items = [{"choices": '["3", "1", "2", "1"]', "answer": "x", "task": "y", "user": "z"}]
    more = [LISTED | {"key": "all", "type": "multi"}] if key == "pick" else []
    study = study_of(items, LISTED | {"key": key}, *more, votes_per_item=4)
    for value in "1234":
        answer_all(Visitor(study), {key: value, "all": sorted({value, "2"})})
    round_trip(turnout, study, tmp_path / "votes.csv")


def test_systems_named_like_the_sides_are_not_swapped(turnout, tmp_path):
    better = QUESTIONS[4] | {"ids": ["first", "second"]}
    study = study_of([{"ours": "x", "theirs": "y", "first": "B", "second": "A"}], better)
    answer_all(Visitor(study), {"better": "A"})
    round_trip(turnout, study, tmp_path / "votes.csv")


def test_a_lists_entry_is_read_by_its_text_and_not_by_a_bare_number(run):
    study = study_of([{"choices": '["cat", "dog"]'}], LISTED)
    with pytest.raises(CommandError, match="may count from 0 or from 1"):
        run("import_votes", "item,worker,pick\nt0,a,1\n")
    with pytest.raises(CommandError, match="has the text in pick_text, 'dog'"):
        run("import_votes", "item,worker,pick,pick_text\nt0,a,1,dog\n")
    run("import_votes", "item,worker,pick\nt0,a,Dog\n")
    assert answers(study) == [{"pick": "2"}]


def test_a_name_that_two_options_share_is_refused(run):
    study_of([{"choices": '["cat", "cat"]'}], LISTED)
    with pytest.raises(CommandError, match="several go by 'cat'"):
        run("import_votes", "item,worker,pick\nt0,a,cat\n")


def test_a_file_for_each_question_fills_the_same_votes(run):
    study = every_type_study(2)
    run("import_votes", "item,worker,label\nt0,a,sport\n", "--question", "topic")
    result = run("import_votes", 'item,worker,share,topic\nt0,a,"2,5",Food\nt1,a,,Food\n')
    assert answers(study) == [{"topic": "Sport", "share": 2.5}, {"topic": "Food", "share": None}]
    assert "the file labels 1 differently" in result["notes"][-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,worker,label\nt0,a,Food", "several questions.* --question"),
        ("item,worker,share\nt0,a,101", "share takes a number from 0 up to 100"),
        ("item,worker,order\nt0,a,title_1|title_2", "each once"),
        ("item,worker,fluency,faults\nt0,a,2,Untrue", "only where fluency is 0 or 1"),
        ("item,worker,topic,not_asked\nt0,a,Food,topic", "lists it as not asked"),
        ("item,topic\nt0,Food", "give --worker"),
    ],
)
def test_a_doubtful_file_stores_nothing(run, text, message):
    study = every_type_study(1)
    with pytest.raises(CommandError, match=message):
        run("import_votes", text)
    assert not study.workers.exists()


def test_items_are_matched_by_their_own_columns(run):
    items = [{"doc": doc, "system": system, "body": "Text"} for doc in "12" for system in "xy"]
    study = study_of(items, QUESTIONS[0], show=["body"])
    text = "doc,system,worker,topic\n2,x,a,Food\n"
    with pytest.raises(CommandError, match="Several items of study have the doc '2'"):
        run("import_votes", text, "--item", "doc")
    run("import_votes", text, "--item", "doc", "--item", "system")
    assert stored(study)[0][0] == "t2"


def test_summeval_goes_into_four_scales(turnout, real_data):
    path, keys = (
        real_data / "systems/summeval_people.csv",
        ["coherence", "consistency", "fluency", "relevance"],
    )
    cells = [line.split(",") for line in path.read_text().splitlines()[1:]]
    items = [{"article": a, "system": b} for a, b in dict.fromkeys((row[0], row[1]) for row in cells)]
    scales = [{"key": key, "type": "scale", "prompt": key, "options": [1, 2, 3, 4, 5]} for key in keys]
    study = study_of(items, *scales, show=["article"])
    assert turnout("import_votes", "study", path, "--item", "article", "--item", "system")["added"] == len(
        cells
    )
    assert answers(study) == [dict(zip(keys, row[3:], strict=True)) for row in cells]
    models = turnout(
        "import_predictions", "study", path.with_stem("summeval_models"), "--item", "article,system"
    )
    assert all(run["predictions"] > 3 * len(items) for run in models["runs"])


def test_predictions_are_stored_and_replaced_by_question(run):
    every_type_study(1)
    run("import_predictions", "item,topic,faults,share\nt0,food,Untrue|Repeats,40\n", "--name", "m")
    run("import_predictions", "item,label\nt0,Sport\n", "--name", "m", "--question", "topic", "--replace")
    found = dict(Prediction.objects.values_list("question", "label"))
    assert found == {"topic": "Sport", "faults": json.dumps(["Repeats", "Untrue"]), "share": "40"}


def test_the_console_takes_a_file_for_one_question(staff, transactional_db):
    study = every_type_study(1)
    file = SimpleUploadedFile("votes.csv", b"item,worker,label\nt0,a,Food\n")
    tab = Tab(staff, reverse("add_file", args=["study"])).press("Continue", files=file, holds="votes")
    tab.press("topic").press("Import")
    wait_for(Job.objects.get(kind="upload"))
    assert answers(study) == [{"topic": "Food"}]
