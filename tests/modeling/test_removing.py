import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.test import Client

from annotation.studies.sharing import share
from console.accounts import create_token
from jobs.models import Job
from modeling.models import Prediction, Run
from modeling.runs import start_run
from tests.support.forms import Tab
from tests.support.studies import Visitor, text_study


def api_as(study, role):
    user = User.objects.create_user(role, is_staff=True)
    share(study, role, role)
    return Client(headers={"Authorization": f"Bearer {create_token(user, 'test')}"})


def post(client, labels, **more):
    predictions = [{"item": f"t{n}", "label": label} for n, label in enumerate(labels)]
    body = {"model": "gpt", "predictions": predictions, **more}
    return client.post("/api/studies/study/predictions", body, "application/json")


def test_a_removed_run_leaves_the_report(staff):
    study = text_study()
    Visitor(study).finish()
    number = post(api_as(study, "collaborator"), ["RQ"] * 3).json()["runs"][0]["run"]
    assert "gpt" in staff.get("/studies/study/report.json").text
    path = f"/studies/study/runs/{number}/remove/"
    assert path in staff.get("/studies/study/report/").text
    assert f"/datasets/study/runs/{number}/remove/" in staff.get("/datasets/study/models/").text
    asked = Tab(staff, path)
    assert "3 predictions" in asked.text and "Removed gpt" in asked.press("Remove").text
    assert "gpt" not in staff.get("/studies/study/report.json").text
    assert "removed or replaced already" in Tab(staff, path).text


def test_a_trained_run_goes_with_its_folder_but_not_while_its_job_runs(turnout):
    study = text_study()
    run = start_run(study.dataset, "svm")
    run.folder.mkdir(parents=True, exist_ok=True)
    with pytest.raises(CommandError, match="under way"):
        turnout("remove", "study", "--run", run.id, "--yes")
    Job.objects.update(state="failed")
    for arguments in ({"source_id": run.id}, {"options": {"run": str(run.id)}}):
        using = Job.objects.create(kind="apply", arguments=arguments)
        with pytest.raises(CommandError, match="labelling items with"):
            turnout("remove", "study", "--run", run.id, "--yes")
        using.delete()
    # It stands in every study of the dataset, so a part in one of them is not enough.
    assert api_as(study, "collaborator").delete(f"/api/runs/{run.id}").status_code == 403
    assert turnout("remove", "study")["runs"] == [{"run": run.id, "model": "svm", "predictions": 0}]
    assert not turnout("remove", "study", "--run", run.id)["removed"] and run.folder.exists()
    turnout("remove", "study", "--run", run.id, "--yes")
    assert not (Run.objects.exists() or Job.objects.exists() or run.folder.exists())


def test_the_api_asks_about_labels_and_before_it_replaces(db):
    study = text_study()
    client, stored = api_as(study, "collaborator"), Prediction.objects.order_by("item").values_list("label")
    asked = post(client, ["rq", "Yes", "dunno"])
    assert (asked.status_code, asked.json()["match"]) == (400, {"Yes": None, "dunno": None})
    assert "--" not in asked.json()["error"] and "RQ" in asked.json()["choices"]
    assert post(client, ["rq", "Yes", "dunno"], match={"Yes": "IQ", "dunno": "dunno"}).status_code == 201
    assert list(stored.all()) == [("RQ",), ("IQ",), ("dunno",)]
    assert "`replace`" in post(client, ["IQ"]).json()["error"]
    number = post(client, ["IQ"], replace=True).json()["runs"][0]["run"]
    assert list(stored.all()) == [("IQ",)]
    assert api_as(study, "viewer").delete(f"/api/runs/{number}").status_code == 403
    assert [client.delete(f"/api/runs/{number}").status_code for _ in range(2)] == [204, 404]
