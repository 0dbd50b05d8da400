import io
from collections import Counter

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Dataset, Event, Study
from annotation.studies.design import changed, design_of
from annotation.studies.editing import add_items, redesign
from console.uploading.guessing import guess_columns
from errors import UserError
from jobs.models import Job
from jobs.queueing import wait_for
from reports import summaries
from tabular import read_table
from tests.support.forms import Tab
from tests.support.studies import Visitor, text_study

pytestmark = pytest.mark.django_db


def steer(staff, action, count=""):
    return staff.post("/studies/study/steer/", {"action": action, "count": count}, follow=True).text


def pages(study):
    keys = dict(study.dataset.items.values_list("id", "key"))
    return [
        [keys.get(item, "check") for item in page]
        for page in study.pages.order_by("id").values_list("item_ids", flat=True)
    ]


def test_more_votes_and_more_items_reach_workers_who_had_finished(staff):
    study = text_study(4, votes_per_item=1)
    redesign(study, changed(design_of(study), items=2))
    first, second = Visitor(study).finish(), Visitor(study)
    steer(staff, "votes", 1), steer(staff, "items", 5)
    first.reload().finish(), second.reload().finish()
    assert Counter(study.votes.values_list("item__key", flat=True)) == {f"t{n}": 2 for n in range(4)}
    assert "has every item" in steer(staff, "items", 1)


def test_pause_close_and_archive(staff):
    study = text_study(9)
    for action, state in [
        ("pause", "paused"),
        ("resume", "open"),
        ("close", "closed"),
        ("archive", "archived"),
    ]:
        steer(staff, action)
        assert Study.objects.get().state == state and ("Start" in staff.get(study.path).text) == (
            state == "open"
        )
    assert "Cannot pause" in steer(staff, "pause") and "/studies/study/" not in staff.get("/").text


def test_the_first_vote_locks_what_it_meant():
    study = text_study(4)
    question = {"key": "label", "type": "choice", "prompt": "Is it?", "options": ["Yes", "No"]}
    redesign(study, changed(design_of(study), questions=[question], items_per_page=2))
    study.refresh_from_db()
    Visitor(study).vote("Yes")
    with pytest.raises(UserError, match="questions cannot change"):
        redesign(study, changed(design_of(study), questions=[question | {"options": ["No", "Yes"]}]))
    redesign(study, changed(design_of(study), title="A better title", method="best"))
    assert study.votes.count() == 2 == study.page_count


def test_deleting_says_what_goes_and_stands_in_the_log(staff):
    Visitor(text_study(2, gold=1)).finish()
    assert "1 worker" in staff.get("/studies/study/delete/").text
    staff.post("/studies/study/delete/", {"name": "wrong"})
    assert Study.objects.exists()
    (
        staff.post("/studies/study/delete/", {"name": "study"}),
        staff.post("/datasets/study/delete/", {"name": "study"}),
    )
    assert not Dataset.objects.exists()
    assert [event.what[:15] for event in Event.objects.filter(by="researcher").order_by("id")] == [
        "Deleted it, wit",
        "Deleted the dat",
    ]


def test_a_study_file_gives_the_same_pages_elsewhere(turnout, tmp_path):
    (tmp_path / "items.csv").write_text("text,label\n" + "".join(f"Text {n},IQ\n" for n in range(40)))
    (tmp_path / "other.csv").write_text("text\nSomething else\n")
    for name, file in (("other", "other"), ("here", "items"), ("there", "items")):
        turnout("import_items", name, tmp_path / f"{file}.csv")
    turnout(
        "create_study",
        "first",
        "--dataset",
        "here",
        "--preset",
        "tweets",
        "--items",
        12,
        "--gold",
        5,
        "--seed",
        7,
    )
    add_items(Study.objects.get(), 6)
    turnout("study_file", "first", "--out", tmp_path / "study.toml")
    create = ("create_study", "second", "--file", tmp_path / "study.toml", "--dataset")
    assert turnout(*create, "there", "--check")["items"] == 18 and Study.objects.count() == 1
    with pytest.raises(CommandError, match="differs from the one"):
        turnout(*create, "other")
    turnout(*create, "there")
    first, second = Study.objects.order_by("id")
    assert pages(first) == pages(second) and design_of(first) == design_of(second)


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ('labels = ["a", "a"]', "line 7: The setting labels is not valid: two of them"),
        ('labels = ["a", "b"]\nvotes = 3', "line 8: The setting votes is not valid: there is no such"),
        ('labels = ["a", "b"]\n\nseed = "x"', "line 9: The setting seed"),
        (
            'labels = ["a", "b"]\n[[checks]]\nlabel = "a"\n[[checks]]\nlabel = 1',
            r"line 11: The setting checks\[1\].label",
        ),
        ("labels = [a]", "not valid TOML.*line 7"),
        ("", "The setting labels is not valid: give at least two"),
    ],
)
def test_a_mistake_in_a_study_file_names_its_line(turnout, tmp_path, ending, message):
    (tmp_path / "s.toml").write_text(
        f'kind = "label"\ntitle = "T"\nquestion = "Q"\ninstructions = """\nseed = 1\n"""\n{ending}'
    )
    with pytest.raises(CommandError, match=message):
        turnout("create_study", "s", "--file", tmp_path / "s.toml", "--check")


def test_the_columns_of_a_real_table_are_guessed(real_data):
    assert guess_columns(read_table(real_data / "rhetorical/qt30.csv")) == {
        "text": "processed_question_locution",
        "other": "",
        "context": ["processed_preceding_locution"],
        "label": "question_type",
        "split": "split",
    }


@pytest.mark.django_db(transaction=True)
def test_a_model_learns_which_of_two_texts_wins(turnout, tmp_path):
    rows = [[*[f"good thing {n}", f"poor thing {n}"][:: 1 - n % 2 * 2], "AB"[n % 2]] for n in range(40)]
    (tmp_path / "pairs.csv").write_text(
        "\n".join(map(",".join, [["x", "y", "label"], *rows, ["so", "so", "tie"]]))
    )
    turnout("import_items", "pairs", tmp_path / "pairs.csv", "--text", "x", "--other", "y")
    assert turnout("train", "pairs", "--model", "svm")["metrics"]["pair_accuracy"] == 1


@pytest.mark.django_db(transaction=True)
def test_votes_predictions_and_a_study_file_come_in_by_upload(staff):
    def upload(path, name, text, field="files", **more):
        file = io.BytesIO(text.encode())
        file.name = name
        return staff.post(path, {field: file, **more}).url

    votes = upload("/new/", "v.csv", "item,worker,label\n1,a,x\n1,b,x\n2,a,y\n2,b,y\n", votes=1)
    Tab(staff, votes).press("Import", name="mine")
    wait_for(Job.objects.latest("id"))
    predictions = upload("/studies/mine/files/", "p.csv", "id,label\n1,x\n2,x\n", holds="predictions")
    Tab(staff, predictions).press("Import", model="guess")
    assert "Crowd and guess agree on 50%" in staff.get(wait_for(Job.objects.latest("id"))["next"]).text
    design = 'kind = "scale"\ntitle = "T"\nquestion = "Q"\nlabels = [0, 1, 2]'
    assert staff.post(upload("/new/", "again.toml", design), {"dataset": "mine"}).url == "/studies/again/"


@pytest.mark.django_db(transaction=True)
def test_a_large_studys_figures_are_remade_by_a_job_and_never_pass_for_fresh(staff, monkeypatch):
    monkeypatch.setattr(summaries, "ON_THE_SPOT", 0)
    study = text_study(2)
    Visitor(study).finish(), Visitor(study).finish()
    for votes in (4, 2):
        assert "being brought up to date" in staff.get("/studies/study/report/").text
        wait_for(Job.objects.latest("id"))
        page = staff.get("/studies/study/report/").text
        assert "being brought up to date" not in page and f"We collected {votes} votes" in page
        staff.post(
            "/studies/study/review/decide/", {"action": "exclude", "worker": study.workers.first().pseudonym}
        )


PAGES = {
    "/": 11,
    "/studies/s0/": 14,
    "/studies/s0/report/": 12,
    "/studies/s0/review/": 17,
    "/studies/s0/crowds/": 9,
    "/datasets/s0/": 5,
}


def test_pages_take_as_many_queries_with_many_studies_and_votes_as_with_few(staff):
    def queries():
        for study in Study.objects.all():
            summaries.stored(study, "report")
        counts = {}
        for path in PAGES:
            with CaptureQueriesContext(connection) as captured:
                assert staff.get(path).status_code == 200
            counts[path] = len(captured)
        return counts

    study = text_study(12, "s0", votes_per_item=9)
    Visitor(study).vote()
    few = queries()
    for number in range(1, 8):
        Visitor(study).finish(), Visitor(text_study(2, f"s{number}")).finish()
    assert queries() == few and all(few[path] <= most for path, most in PAGES.items()), str(few)
