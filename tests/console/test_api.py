import re

import pytest

from console.accounts import add_researcher
from tests.conftest import ROOT
from tests.support.studies import Visitor, text_study


@pytest.fixture
def api(http, turnout):
    add_researcher("ada")
    http.headers["Authorization"] = f"Bearer {turnout('create_token', 'ada')['token']}"
    return http


def test_from_rows_to_a_report(api):
    rows = [{"id": 10**18 + n, "review": f"Review {n}", "shop": "Bakery"} for n in range(5)]
    assert (
        api.post(
            "/api/datasets",
            json={"name": "d", "items": rows, "columns": {"text": "review"}, "context": ["shop"]},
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
    job = api.post("/api/datasets/d/runs", json={"model": "svm"}).json()
    assert api.post(f"/api/jobs/{job['id']}/cancel").json()["state"] == "cancelled"


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/api/studies", {"name": "s"}, 422, "dataset: Field required"),
        ("/api/studies", {"name": "s", "dataset": "none"}, 404, "no dataset named 'none'"),
        ("/api/datasets", {"name": "d", "items": [{"words": "x"}]}, 400, "no column named question or text"),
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
