"""What a role, or its loss, must keep from a researcher."""

import json

import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotation.models import Dataset, Item, Study
from annotation.studies.design import preset
from annotation.studies.editing import create_study
from annotation.studies.sharing import share
from console.accounts import create_token
from jobs.models import Job
from jobs.queueing import wait_for
from modeling.models import Run
from reports.exports.tables import TABLES
from tests.support.forms import Tab
from tests.support.studies import Visitor, expert, text_study

pytestmark = pytest.mark.django_db


def api(name):
    return Client(
        headers={"Authorization": f"Bearer {create_token(User.objects.get(username=name), 'test')}"}
    )


@pytest.mark.parametrize("lose", ["none", "viewer", "deactivated"])
def test_an_expert_address_ends_with_its_researchers_role(researcher, lose):
    study = text_study()
    researcher("bo", study="collaborator")
    bo = expert(study, "bo").vote()
    User.objects.update(is_active=False) if lose == "deactivated" else share(study, "bo", lose)
    assert bo.send(bo.form()).status_code == 403 and study.votes.count() == 1


@pytest.mark.parametrize("how", ["console", "api"])
def test_a_study_made_from_a_lent_dataset_is_its_lenders_too(researcher, how):
    study = text_study()
    ada, bo = researcher("ada", study="owner"), researcher("bo", study="collaborator")
    Dataset.objects.update(owner=User.objects.get(username="ada"))
    if how == "api":
        api("bo").post(
            "/api/studies", {"name": "mine", "dataset": "study", "preset": "tweets"}, "application/json"
        )
    else:
        form = Tab(bo, "/datasets/study/design/tweets/")
        form.press(form.forms[-1].buttons[-1][0], name="mine")
    made = Study.objects.exclude(id=study.id).order_by("-id")
    assert made and all(each.get(f"/studies/{made[0].name}/").status_code == 200 for each in (ada, bo))
    Tab(ada, "/studies/study/people/").press("Give the role", username="bo", role="none")
    for path in ("/datasets/study/items/", f"/studies/{made[0].name}/"):
        assert bo.get(path).status_code == 404
    for name in [*made.values_list("name", flat=True), "study"]:
        Tab(ada, f"/studies/{name}/delete/").press("Delete", name=name)
    Tab(ada, "/datasets/study/delete/").press("Delete", name="study")
    assert not Dataset.objects.exists()


def two_studies(researcher):
    theirs = text_study(20, "theirs", votes_per_item=1)
    create_study("ours", theirs.dataset, preset("tweets"))
    return theirs, researcher("ada", theirs="collaborator"), researcher("bo", ours="collaborator")


def test_predictions_belong_to_the_study_that_they_were_sent_to(researcher):
    _, _, bo = two_studies(researcher)
    for name, study, label in (("ada", "theirs", "RQ"), ("bo", "ours", "IQ")):
        sent = {"model": "m", "predictions": [{"item": "t0", "label": label}]}
        api(name).post(f"/api/studies/{study}/predictions", sent, "application/json")
    for name, study, label in (("ada", "theirs", "RQ"), ("bo", "ours", "IQ")):
        assert [
            row["label"] for row in api(name).get(f"/api/studies/{study}/predictions").json()["results"]
        ] == [label]
        assert len(api(name).get("/api/datasets/theirs/runs").json()["results"]) == 1
    assert bo.get("/datasets/theirs/models/").text.count("Imported from") == 1


@pytest.mark.django_db(transaction=True)
def test_a_studys_labels_teach_only_its_own_researchers_models(researcher, turnout):
    theirs, ada, bo = two_studies(researcher)
    Item.objects.update(truth="")
    visitor = Visitor(theirs)
    for n in range(20):
        visitor.vote(["RQ", "IQ"][n % 2])
    bo.post("/datasets/theirs/train/", {"model": "svm"})
    with pytest.raises(Exception, match="no labels to learn from"):
        wait_for(Job.objects.latest("id"))
    page = ada.post("/datasets/theirs/train/", {"model": "svm"}).url
    run = wait_for(Job.objects.latest("id"))["run"]
    assert (
        bo.get(page).status_code == 404
        and not api("bo").get("/api/studies/ours/predictions").json()["results"]
    )
    assert "no finished run" in bo.post("/datasets/theirs/predict/", {"run": run}, follow=True).text
    assert turnout("apply", run, "ours")["items"] == 20


def test_a_viewer_gets_no_answers_to_checks_and_is_offered_no_dataset(researcher):
    Visitor(text_study(3, gold=1, check_every=2)).finish()
    viewer = researcher("bo", study="viewer")
    assert viewer.get("/studies/study/export/checks.csv").status_code == 403
    assert api("bo").get("/api/studies/study/export/checks.csv").status_code == 403
    assert "checks.csv" not in viewer.get("/studies/study/report/").text
    assert "/datasets/study/design/" not in viewer.get("/new/").text


@pytest.mark.parametrize(
    ("model", "runs"), [("/etc", 0), ("someone/huge", 0), ("HuggingFaceTB/SmolLM2-135M-Instruct", 1)]
)
def test_a_collaborator_runs_only_the_models_that_the_install_lists(researcher, model, runs):
    text_study()
    form = {"action": "rate", "study": "study", "llm": model, "where": "here", "max_calls": 1}
    researcher("bo", study="collaborator").post("/datasets/study/train/", form)
    assert Run.objects.count() == runs


def test_no_default_download_names_a_person(staff, bring):
    study = text_study(12)
    bring(
        "study",
        "item,worker,label\n"
        + "".join(f"t{n},{w},RQ\n" for n in range(12) for w in ("Maria Lopez", "jchen")),
    )
    expert(study, "ada@lab.example").finish()
    paths = [f"export/{table}.csv" for table in TABLES] + [
        "export/card.md",
        "report.html",
        "report.json",
        "report.tex",
    ]
    downloads = "".join(staff.get(f"/studies/study/{path}").text for path in paths)
    assert not [name for name in ("Maria", "jchen", "ada@") if name in downloads]
    assert [rater["kind"] for rater in json.loads(staff.get("/studies/study/report.json").text)["raters"]][
        -1
    ] == "expert"
    assert "Maria Lopez" in staff.get("/studies/study/export/votes.csv?real_ids").text
    assert "ada@lab.example" in staff.get("/studies/study/report/").text
