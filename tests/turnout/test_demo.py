"""The whole path, in Chromium, on a server of its own."""

import json
import os
import signal
import subprocess
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, act, assert_accessible
from tests.support.processes import TURNOUT, serving
from tests.support.services import until

pytestmark = pytest.mark.install


def own_server(command, home):
    env = {**os.environ, "TURNOUT_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}
    with serving(command=[*TURNOUT, command], env=env, start_new_session=True) as server:
        yield {**server, "env": env}


@pytest.fixture
def demo(tmp_path):
    yield from own_server("demo", tmp_path)


@pytest.fixture
def server(tmp_path):
    yield from own_server("serve", tmp_path)


def test_from_the_demo_to_a_report(demo, browser):
    page = browser()
    page.goto(demo["address"])
    assert_accessible(page)
    page.get_by_label("Username").fill(demo["username"])
    page.get_by_label("Password").fill(demo["password"])
    page.keyboard.press("Enter")
    for name, raters in {"demo-ama": ["AMA host", "logreg"], "demo-tweets": ["svm"]}.items():
        page.get_by_role("link", name=name, exact=True).first.click()
        page.get_by_role("link", name="Report", exact=True).click()
        for rater in [*raters, "Crowd (simulated)", "Expert (simulated)"]:
            expect(page.get_by_role("group", name="Raters")).to_contain_text(rater)
        assert_accessible(page)
        page.get_by_role("link", name="Turnout").click()

    *papers, systems, team = demo["links"].values()
    expect(page.locator("article", has_text="demo-systems")).to_contain_text("Ahead: Alder")
    page.goto(demo["url"] + "/studies/demo-systems/report/")
    expect(page.locator(".headline").first).to_contain_text("Alder")
    for words in ("votes are simulated", "Dogwood", "simulated_score", "Kitchen"):
        expect(page.locator("main")).to_contain_text(words)
    assert_accessible(page)
    judge = browser(viewport=PHONE)
    judge.goto(systems)
    judge.get_by_role("button", name="Start").click()
    expect(judge.locator(".question").first).to_be_visible()

    member = browser(viewport=PHONE)
    member.goto(team)
    member.get_by_role("button", name="Start").click()
    expect(member.locator(".question")).to_have_count(3)
    page.goto(demo["url"] + "/studies/demo-team/report/")
    for words in ("Round 1", "Round 2", "Simulated A"):
        expect(page.locator("main")).to_contain_text(words)

    for link in papers:
        visitor = browser(viewport=PHONE)
        visitor.goto(link)
        visitor.get_by_role("button", name="Start").click()
        expect(visitor.locator(".question").first).to_be_focused()
        visitor.keyboard.type("11111\n")
        expect(visitor.locator("#done")).to_contain_text("1 of")

    page.goto(demo["url"] + "/datasets/demo-ama/models/")
    assert_accessible(page)
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator("#job")).to_contain_text("right within pairs", timeout=60_000)

    create = [
        *TURNOUT,
        "create_study",
        "mine",
        "--dataset",
        "demo-ama",
        "--preset",
        "ama",
        "--items",
        "12",
        "--json",
    ]
    path = json.loads(subprocess.check_output(create, env=demo["env"]))["path"]
    for _ in range(5):
        worker = browser()
        worker.goto(demo["url"] + path)
        worker.get_by_role("button", name="Start").click()
        worker.wait_for_selector("#task")
        while items := worker.locator(".item").all():
            for item in items:
                min(item.locator(".choice").all(), key=lambda choice: choice.inner_text()).click()
            act(worker, worker.get_by_role("button", name="Submit").click)
    page.goto(demo["url"] + "/studies/mine/report/")
    expect(page.locator(".tiles .card", has_text="Observed agreement")).to_contain_text("100%")
    expect(page.locator(".tiles .card", has_text="Fleiss")).to_contain_text("1.00")
    with page.expect_download() as download:
        page.get_by_role("link", name="Votes CSV").click()
    assert len(Path(download.value.path()).read_text().splitlines()) == 1 + 60


@pytest.mark.parametrize(
    "stop", [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGKILL)]
)
def test_stopping_the_server_stops_everything(server, stop):
    assert httpx.get(server["url"] + "/login/", trust_env=False).status_code == 200
    stop(server["process"].pid)
    server["process"].wait(20)

    def all_gone():
        states = subprocess.run(
            ["ps", "-o", "stat=", "-s", str(server["process"].pid)], capture_output=True
        ).stdout
        return all(state.startswith(b"Z") for state in states.split())

    assert until(all_gone)
