"""A lab's whole project on qt30.csv, in Chromium and in one study. The annotators' answers are simulated."""

import csv
import re
import zipfile
from collections import Counter
from functools import partial

from playwright.sync_api import expect

from annotation.models import Study
from tests.support.browser import PHONE, act, assert_accessible, press
from tests.support.hub import load_datasets

TEAM, PILOT, MAIN = ["Ada", "Bo", "Cy"], 6, 12
REVISION = "A question that only makes a point is rhetorical."


def work(page, link, choose):
    """Answer every page by its number key, and return how many there were."""
    page.goto(link)
    if page.locator("[name=start]").count():
        press(page, re.compile("Start|Continue"))
    done = 0
    while page.locator("#task").count():
        expect(page.locator(".question")).to_be_focused()
        key = choose(page.locator(".item").inner_text())
        act(page, partial(page.keyboard.type, f"{key}\n"))
        done += 1
    return done


def test_three_annotators_go_through_two_rounds_adjudication_and_release(
    console, browser, celery_worker, real_data, turnout, tmp_path
):
    celery_worker("quick")
    page = console()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/new/")
    page.locator("#files").set_input_files(real_data / "rhetorical" / "qt30.csv")
    press(page, "Continue")
    press(page, "Import")
    page.wait_for_url("**/datasets/qt30/")
    press(page, "Make a study of it", "link")
    press(page, "Classify", "link")
    page.get_by_label("Instructions").fill("Say what the quesiton is for.")
    page.get_by_label("Items", exact=True).fill(str(PILOT))
    page.get_by_label("Items on a page").fill("1")
    press(page, "Continue")
    press(page, "Launch")

    press(page, "Workers", "link")
    page.get_by_label("Names, one to a line").fill("\n".join(TEAM))
    press(page, "Make their links")
    page.reload()
    links = dict(zip(TEAM, page.locator(".own-link").all_inner_texts(), strict=True))
    tabs = {name: browser(viewport=PHONE) if name == "Cy" else browser() for name in TEAM}

    # In the pilot each has a label of their own, and a typo is mended after the first of them.
    assert work(tabs["Ada"], links["Ada"], lambda text: 1) == PILOT
    press(page, "Overview", "link")
    press(page, "Rounds and instructions", "link")
    page.get_by_label("Instructions", exact=True).fill("Say what the question is for.")
    press(page, "Save the instructions")
    assert work(tabs["Bo"], links["Bo"], lambda text: 2) == PILOT
    assert work(tabs["Cy"], links["Cy"], lambda text: 3) == PILOT

    press(page, "Leave out round 1")
    press(page, "Begin round 2", "link")
    page.get_by_label("Items", exact=True).fill(str(MAIN))
    page.get_by_label("Votes for each item").fill("2")
    page.get_by_label("Overlap").fill("50")
    page.get_by_label("Instructions", exact=True).fill(f"Say what the question is for.\n\n{REVISION}")
    press(page, "Begin round 2")
    tabs["Bo"].goto(links["Bo"])
    expect(tabs["Bo"].locator("ins").last).to_contain_text(REVISION)
    assert_accessible(tabs["Bo"])

    # Cy always differs from the others, so each item that Cy shares is a tie.
    def usual(text):
        return 1 + sum(map(str.isalpha, text)) % 2

    for name in TEAM:
        assert work(tabs[name], links[name], (lambda text: 3) if name == "Cy" else usual) == 6
    press(tabs["Ada"], "My answers", "link")
    expect(tabs["Ada"].locator(".earlier li")).to_have_count(PILOT + 6)
    press(page, "Close")

    press(page, "Adjudicate", "link")
    expect(page.locator("#left")).to_contain_text("4 ties")
    press(page, "Start with the ties", "link")
    for left in (4, 3, 2, 1):
        expect(page.locator("#left")).to_contain_text(f"{left} left")
        expect(page.locator(".said")).to_contain_text("Cy")
        with page.expect_navigation():
            page.keyboard.press("3")
    press(page, "Go on to Release", "link")
    page.get_by_label("Licence").select_option("apache-2.0")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the release").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path / "release")
    [folder] = (tmp_path / "release").iterdir()
    [splits] = load_datasets(tmp_path / "cache", folder)

    turnout("export", Study.objects.get().name, "--out", tmp_path / "votes.csv")
    votes = list(csv.DictReader((tmp_path / "votes.csv").read_text("utf-8-sig").splitlines()))
    versions = Counter((vote["round"], vote["instructions_version"]) for vote in votes)
    assert versions == {("1", "1"): 6, ("1", "2"): 12, ("2", "3"): 18}
    pilot, main = ({vote["item"] for vote in votes if vote["round"] == number} for number in "12")
    rows = [row for split in splits.values() for row in split]
    assert list(splits) == ["train", "validation", "test"] and all(splits.values())
    assert sorted(row["item"] for row in rows) == sorted(main) and main.isdisjoint(pilot)
    assert Counter(len(row["votes"]) for row in rows) == {1: 6, 2: 6}
    for row in rows:
        given = {vote["label"] for vote in row["votes"]}
        assert (row["label_outcome"] == "adjudicated") == (len(given) > 1)
        assert row["label"] == ("Rhetorical Questioning" if len(given) > 1 else given.pop())
    card = (folder / "README.md").read_text()
    assert (
        "license: apache-2.0" in card
        and "−0.50" in card
        and not re.search(r"\b(Ada|Bo|Cy)\b", card + str(rows))
    )
    assert REVISION in (folder / "instructions" / "version-3.md").read_text()
