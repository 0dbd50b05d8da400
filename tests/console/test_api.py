import re

import polars as pl
import pytest

from annotation.models import Study
from annotation.studies.sharing import share
from console.accounts import add_researcher
from tests.conftest import ROOT
from tests.support.every_type import ANSWERS, QUESTIONS, answer, rows
from tests.support.studies import Visitor, study_of, text_study


@pytest.fixture
def api(http, turnout):
    add_researcher("ada")
    http.headers["Authorization"] = f"Bearer {turnout('create_token', 'ada')['token']}"
    return http


def test_from_rows_to_a_report(api):
    items = [{"id": 10**18 + n, "review": f"Review {n}", "shop": "Bakery"} for n in range(5)]
    assert (
        api.post(
            "/api/datasets",
            json={"name": "d", "items": items, "columns": {"text": "review"}, "context": ["shop"]},
        ).status_code
        == 201
    )
    design = {"kind": "scale", "title": "T", "question": "Q", "labels": ["Bad", "Fine", "Good"]}
    path = api.post("/api/studies", json={"name": "s", "dataset": "d", "design": design}).json()["path"]
    for label in "13":
        assert "Bakery" in Visitor(client=api, path=api.post(path).headers["Location"]).vote(label).reply.text
    votes, following = [], "/api/studies/s/votes?limit=1"
    while following:
        page = api.get(following).json()
        votes, following = votes + page["results"], page["next"]
    assert [vote["label"] for vote in votes] == ["1", "3"] and re.fullmatch(r"10{17}\d", votes[0]["item"])
    assert api.get("/api/studies/s/report").json()["votes"] == 2
    assert pl.read_parquet(api.get("/api/studies/s/export/votes.parquet").content).height == 2
    job = api.post("/api/datasets/d/runs", json={"model": "svm"}).json()
    assert api.post(f"/api/jobs/{job['id']}/cancel").json()["state"] == "cancelled"


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/api/studies", {"name": "s"}, 422, "dataset: Field required"),
        ("/api/studies", {"name": "s", "dataset": "none"}, 404, "no dataset named 'none'"),
        (
            "/api/datasets",
            {"name": "d", "items": [{"words": "x"}], "columns": {"text": "body"}},
            400,
            "no column named body",
        ),
    ],
)
def test_an_error_is_one_sentence(api, path, body, status, message):
    reply = api.post(path, json=body)
    assert reply.status_code == status and message in reply.json()["error"]
    assert api.post(path, json=body, headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_the_example_in_the_docs_runs(site, http, turnout, monkeypatch, capsys):
    Visitor(text_study(2, "pilot")).finish("IQ")
    monkeypatch.setenv("TURNOUT_TOKEN", turnout("create_token")["token"])
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    exec(example.replace("http://127.0.0.1:8000", site), {})
    assert "Crowd and why-rule agree on 100%" in capsys.readouterr().out and len(example.splitlines()) <= 10
    assert "/api/studies/{name}/predictions" in http.get("/api/openapi.json").json()["paths"]


def test_any_rows_and_any_questions(api):
    items = [row | {"tags": ["a", 2, {"b": 0.5}], "score": 1.5, "ok": True} for row in rows(2)]
    assert api.post("/api/datasets", json={"name": "d", "items": items}).status_code == 201
    fields = api.get("/api/datasets/d/items").json()["results"][0]["fields"]
    assert fields == rows(1)[0] | {"tags": '["a", 2, {"b": 0.5}]', "score": "1.5", "ok": "true"}
    design = {"title": "T", "show": ["article"], "questions": QUESTIONS}
    made = api.post("/api/studies", json={"name": "s", "dataset": "d", "design": design}).json()
    assert (made["kind"], made["labels"], made["questions"][0]) == ("questions", [], QUESTIONS[0])
    assert api.get("/api/studies").json()["results"][0]["kind"] == "questions"
    answer(Visitor(Study.objects.get()))
    [vote] = api.get("/api/studies/s/votes").json()["results"]
    assert (vote["answers"], vote["label"], vote["shown"]) == (ANSWERS, None, "")

    given = [{"item": 1, "question": "faults", "label": ["untrue"]}, {"item": 1, "label": 2.5}]
    reply = api.post("/api/studies/s/predictions", json={"model": "m", "predictions": given})
    assert reply.status_code == 400 and "several questions" in reply.json()["error"]
    given[1]["question"] = "share"
    assert (
        api.post("/api/studies/s/predictions", json={"model": "m", "predictions": given}).status_code == 201
    )
    found = api.get("/api/studies/s/predictions").json()["results"]
    assert [(each["question"], each["label"]) for each in found] == [
        ("faults", '["Untrue"]'),
        ("share", "2.5"),
    ]


def test_a_preset_takes_other_labels(api):
    api.post("/api/datasets", json={"name": "d", "items": [{"prior": "Hi", "text": "Why?"}]})
    design = {"question": "So?", "labels": ["Yes", {"name": "I", "help": "Unclear"}]}
    made = api.post(
        "/api/studies", json={"name": "s", "dataset": "d", "preset": "tweets", "design": design}
    ).json()
    assert (made["kind"], made["questions"][0]["prompt"]) == ("label", "So?")
    assert made["labels"][1] == {"value": "I", "name": "I", "help": "Unclear"}
    [item] = api.get("/api/datasets/d/items").json()["results"]
    assert (item["text"], item["context"], item["options"]) == ("Why?", [["Before it", "Hi"]], [])


def test_a_viewer_gets_no_column_of_known_answers(api):
    study = study_of([{"body": "Hi", "known": "Food"}], QUESTIONS[0] | {"reference": "known"}, show=["body"])
    for role, columns in (("viewer", ["body"]), ("collaborator", ["body", "known"])):
        share(study, "ada", role)
        assert list(api.get("/api/datasets/study/items").json()["results"][0]["fields"]) == columns
