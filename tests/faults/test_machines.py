"""Four machines that share only PostgreSQL, Redis, the folder of files and the secret key."""

import random
import re

import msgspec
from django.contrib.auth.models import User

from annotation.models import AmaPost, Dataset, Study
from console.accounts import create_token
from jobs.models import Job
from pairs.pairing import COLUMNS
from tests.faults.checks import acknowledged_to, assert_votes_kept
from tests.faults.voters import LinkVoter
from tests.modeling.planted import FILLER
from tests.support.marketplace import new_client
from tests.support.services import until


def test_two_web_machines_and_two_workers_run_a_study_and_a_grid(machines, tmp_path):
    token = {"Authorization": f"Bearer {create_token(User.objects.create_superuser('researcher'), 'test')}"}
    webs = [machines(name) for name in ("web-1", "web-2")]
    # On busy cores a heartbeat can be seconds late, and no job here may run twice.
    workers = [
        machines(name, OMP_NUM_THREADS="1", TURNOUT_JOB_LAPSE_SECONDS="60")
        for name in ("worker-1", "worker-2")
    ]
    for web, worker in zip(webs, workers, strict=True):
        web.serve("--no-workers", "--processes", 1)
        worker.start("worker", "compute")
    until(lambda: all(web.health().get("queues", {}).get("compute") for web in webs), 60)
    first, second = (new_client(base_url=f"{web.url}/api", headers=token) for web in webs)

    items = [
        {
            "id": n,
            "text": f"{FILLER[n % 10]} {['please', 'seriously'][n % 2]} {n}?",
            "label": ["IQ", "RQ"][n % 2],
        }
        for n in range(60)
    ]
    first.post("/datasets", json={"name": "texts", "items": items}).raise_for_status()
    second.post("/studies", json={"name": "study", "dataset": "texts", "preset": "tweets"}).raise_for_status()
    training = first.post("/datasets/texts/runs", json={"model": "svm"}).raise_for_status().json()["id"]
    vote_across(webs, Study.objects.get())
    trained = until(lambda: second.get(f"/jobs/{training}").json()["result"], 120)
    reports = [api.get("/studies/study/report").raise_for_status().json() for api in (first, second)]
    assert reports[0] == reports[1] and reports[0]["votes"] == reports[0]["votes_wanted"] == 180

    (new := tmp_path / "new.csv").write_text("text\nseriously cake?\n")
    webs[1].run("predict", trained["run"], new, "--out", tmp_path / "labels.csv")
    assert "RQ" in (tmp_path / "labels.csv").read_text()

    tables = webs[0].run("tables", *small_grid(tmp_path))["tables"]
    assert not any("not run" in row for table in tables[:2] for row in table["rows"])
    cells = Job.objects.filter(kind="cell")
    assert set(cells.values_list("state", "attempt")) == {("done", 1)}
    ours = set(map(str, cells.values_list("id", flat=True)))
    shares = [ours & set(re.findall(r"Job (\d+) .* is done", worker.log.read_text())) for worker in workers]
    assert all(shares) and sorted([*shares[0], *shares[1]]) == sorted(ours)
    assert workers[0].run("doctor")["problems"] == []


def vote_across(webs, study):
    """Each worker arrives at one machine, and votes at the other."""
    voters = [LinkVoter(seed, webs[seed % 2].url, study) for seed in range(4)]
    try:
        for seed, voter in enumerate(voters):
            voter.http.base_url = webs[1 - seed % 2].url
            voter.start()
        until(lambda: len(acknowledged_to(voters)) >= study.page_count * study.votes_per_item, 120)
    finally:
        for voter in voters:
            voter.abandoned.set()
    assert_votes_kept(study, acknowledged_to(voters))
    assert not any(voter.refusals for voter in voters)


def small_grid(folder):
    """The arguments of `turnout tables` for the first paper's 18 models, on 200 questions."""
    draw = random.Random(0)
    dataset = Dataset.objects.create(
        name="questions", kind="pairs", columns_json=msgspec.to_builtins(COLUMNS)
    )
    dataset.threads.create(key="0")
    AmaPost.objects.bulk_create(
        AmaPost(
            dataset=dataset,
            key=n,
            thread=n // 9,
            text=" ".join(draw.sample(FILLER, 5)),
            answered=draw.random() < 0.5,
            asked_at=n,
        )
        for n in range(200)
    )
    (vectors := folder / "vectors.txt").write_text(
        "".join(f"{word} {draw.random()} {draw.random()}\n" for word in FILLER)
    )
    changes = [f"embeddings={vectors}", "epochs=1", "runs=1", "x=1"]
    return [dataset.name, *(f"--set={change}" for change in changes)]
