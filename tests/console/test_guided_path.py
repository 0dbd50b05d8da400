"""From a spreadsheet to a report, in Chromium, for each kind of task."""

import pytest
from playwright.sync_api import expect

from annotation.models import Study, Vote
from tests.support.browser import PHONE, act, assert_accessible
from tests.support.studies import Visitor, apple, pair_study

TEXTS = "Survey of May\n\nID;Preceding turn;Utterance text;Type\n" + "".join(
    f"{n};Somebody said thing {n};Is it {['good', 'bad'][n % 2]} {n}?;{['Praise', 'Blame'][n % 2]}\n"
    for n in range(12)
)
PAIRS = "prompt,answer_a,answer_b,winner\n" + "".join(
    f"Explain thing {n},It is {['good', 'bad'][n % 2]} so,It is {['bad', 'good'][n % 2]} so,{'AB'[n % 2]}\n"
    for n in range(12)
)
TASKS = {
    "Classify": (
        TEXTS,
        lambda text: "Praise" if "good" in text else "Blame",
        "Crowd and Dataset label agree on 100%",
    ),
    "Rate on several criteria": (
        TEXTS,
        lambda text: "entirely" if "good" in text else "not at all",
        "agree 100% of the time",
    ),
    "Compare two answers": (PAIRS, lambda text: "good", "Crowd and Dataset label agree on 100%"),
}


@pytest.mark.parametrize("task", TASKS)
def test_from_upload_to_report(console, browser, celery_worker, tmp_path, task):
    table, choose, conclusion = TASKS[task]
    (tmp_path / "My data.csv").write_text(table)
    celery_worker("quick")
    page = console(viewport=PHONE, color_scheme="dark") if "two" in task else console()

    def press(name, role="button"):
        assert_accessible(page)
        with page.expect_navigation():
            page.get_by_role(role, name=name).first.click()

    page.goto("/")
    press("New study", "link")
    page.locator("#files").set_input_files(tmp_path / "My data.csv")
    press("Continue")
    expect(page.get_by_label("Preview", exact=True)).to_contain_text("thing 0")
    press("Import")
    page.wait_for_url("**/datasets/my-data/")
    press("Make a study of it", "link")
    press(task, "link")
    page.get_by_label("Instructions").fill("Be **fair**.")
    page.get_by_label("Votes for each item").fill("2")
    page.get_by_label("Items on a page").fill("6")
    if "two" in task:
        page.get_by_label("Allow a tie").check()
    if "Rate" in task:
        page.on("dialog", lambda dialog: dialog.accept())
        for number in (3, 2):
            page.get_by_role("button", name=f"Remove question {number}").click()
            expect(page.locator(".ask")).to_have_count(number - 1)
    press("Continue")
    expect(page.locator(".tiles")).to_contain_text("± 0.")
    press("Try it as a worker", "link")
    press("Start")
    for item in page.locator(".item").all():
        item.locator(".choice").last.click()
    assert_accessible(page)
    act(page, page.get_by_role("button", name="Submit").click)
    expect(page.locator("#done")).to_contain_text("1 of 2")
    press("Back to the study", "link")
    press("Launch")
    assert not Vote.objects.exists()

    for _ in range(2):
        worker = browser()
        worker.goto(page.locator("#link").inner_text())
        with worker.expect_navigation():
            worker.get_by_role("button", name="Start").click()
        while items := worker.locator(".item").all():
            for item in items:
                item.locator(".choice", has_text=choose(item.locator("div").first.inner_text())).click()
            act(worker, worker.get_by_role("button", name="Submit").click)
    press("See the report", "link")
    expect(page.locator("main")).to_contain_text(conclusion)
    assert_accessible(page)


@pytest.mark.parametrize("look", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}])
def test_the_other_pages_meet_wcag_aa(console, turnout, look):
    study = pair_study()
    Visitor(study).finish(apple), Visitor(study)
    page = console(**look)
    paths = [
        f"/studies/pairs/{tab}"
        for tab in ("", "crowds/", "crowds/mturk/publish/", "review/", "settings/", "people/", "delete/")
    ]
    paths += [f"/datasets/pairs/{tab}/" for tab in ("items", "models", "try")]
    for path in [*paths, "/", "/datasets/", "/account/", "/account/password/", "/people/"]:
        assert page.goto(path).ok
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert_accessible(page)
    assert Study.objects.count() == 1
