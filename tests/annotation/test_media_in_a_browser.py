"""Studies of images and of audio in Chromium, from the upload to the export, and as HITs."""

import csv
import io
import re
import zipfile

import pytest
from django.core.management import CommandError
from playwright.sync_api import expect

from annotation.datasets.from_table import import_items
from annotation.media.folders import folder_of
from annotation.models import Study
from annotation.studies.design import checked
from annotation.studies.editing import create_study
from jobs import running
from jobs.models import Job
from tests.crowds.test_mturk_end_to_end import accept_in_browser
from tests.support.browser import PHONE, act, assert_accessible
from tests.support.media import (  # noqa: F401
    CHOICE,
    colour_at,
    media_study,
    no_files_left,
    shown_in,
    sound,
    statuses_of,
    two_systems,
    write,
)
from tests.support.studies import Visitor


def upload_and_launch(page, found, start):
    """From files that are chosen, through the preview and the builder, to an open study."""
    page.get_by_role("button", name="Continue").click()
    expect(page.locator(".found")).to_have_text(found)
    page.get_by_label("Name").fill("study")
    yield
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/jobs/*/")
    running.run(Job.objects.latest("id").id)
    page.goto("/datasets/study/design/")
    page.get_by_role("link", name=start).click()
    yield
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Launch").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    yield Study.objects.get()


def start(page, site, study):
    page.goto(site + study.path)
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector(".media")


def wait_for_images(within, count):
    expect(within.locator("main img")).to_have_count(count)
    for image in within.locator("main img").all():
        expect(image).to_have_js_property("naturalWidth", 48)


def test_an_image_comparison_from_upload_to_export(console, browser, site, staff, tmp_path):
    files = two_systems(4)
    table = files.pop("table.csv").replace("sys_red", "image_a").replace("sys_blue", "image_b")
    del files["blue/secret3.png"]
    write(tmp_path, {"table.csv": table} | {f"out/{name}": content for name, content in files.items()})
    page = console()
    page.goto("/new/")
    page.locator("#files").set_input_files(tmp_path / "table.csv")
    page.locator("#folder").set_input_files(tmp_path / "out")
    steps = upload_and_launch(page, "3 items, 6 images", "Compare two images Suggested")
    next(steps)
    expect(page.locator(".notes")).to_contain_text("blue/secret3.png is not among the files")
    wait_for_images(page, 4)
    assert_accessible(page)
    next(steps)
    wait_for_images(page.frame_locator(".frames iframe").first, 2)
    study = next(steps)

    worker = browser(viewport=PHONE, color_scheme="dark")
    start(worker, site, study)
    wait_for_images(worker, 2)
    assert_accessible(worker)
    worker.keyboard.press("z")
    view = worker.get_by_role("dialog", name="Image 1").locator(".zoom-view")
    expect(view.locator("img")).to_have_js_property("width", 360)
    for key in ("+", "+", "ArrowRight", "1", "n"):
        worker.keyboard.press(key)
    view = worker.get_by_role("dialog", name="Image 2").locator(".zoom-view")
    expect(view).to_have_js_property("scrollLeft", (810 - 360) // 2 + 80)
    assert_accessible(worker)
    worker.keyboard.press("Escape")
    expect(worker.locator("dialog, :checked:not(option)")).to_have_count(0)

    for number in range(3):
        addresses = shown_in(worker.content())
        if number == 0:
            # With their files gone, the next page's images can only come from the browser's cache.
            worker.wait_for_function(
                "performance.getEntriesByType('resource').filter((each) => each.initiatorType === 'fetch').length === 2"
            )
        worker.keyboard.press(str(1 + [colour_at(each)[0] for each in addresses].index(200)))
        (folder := folder_of(study.dataset)).rename(tmp_path / "away")
        act(worker, lambda: worker.keyboard.press("Enter"))
        if number == 0:
            wait_for_images(worker, 2)
        (tmp_path / "away").rename(folder)

    other = Visitor(study)
    other.vote(str(1 + [colour_at(each)[0] for each in shown_in(other.reply.text)].index(30)))
    rows = list(
        csv.DictReader(
            io.StringIO(staff.get("/studies/study/export/votes.csv").getvalue().decode("utf-8-sig"))
        )
    )
    assert sorted(row["chosen_text"] for row in rows[:3]) == [f"red/secret{n}.png" for n in range(3)]
    staff.get("/studies/study/report/")
    for job in Job.objects.filter(state="waiting"):
        running.run(job.id)
    page.goto("/studies/study/report/")
    page.locator("#disputed").scroll_into_view_if_needed()
    wait_for_images(page, 2)
    assert "<img" not in staff.get("/studies/study/report.html").getvalue().decode()


def test_audio_is_played_by_keys_that_leave_the_numbers_to_the_answers(
    console, browser, site, staff, tmp_path
):
    with zipfile.ZipFile(tmp_path / "voices.zip", "w") as archive:
        archive.writestr("t.csv", "audio_a,audio_b\nours.wav,theirs.mp3\n")
        archive.writestr("ours.wav", sound(seconds=20))
        archive.writestr("theirs.mp3", sound(rate=16_000, format="MP3", seconds=20))
    page = console()
    page.goto("/new/")
    page.locator("#files").set_input_files(tmp_path / "voices.zip")
    *_, study = upload_and_launch(page, "1 item, 2 clips", "Compare two clips Suggested")

    worker = browser()
    worker.route("**/m/**", lambda route: route.abort())
    start(worker, site, study)
    expect(worker.get_by_role("alert")).to_have_count(2)
    worker.unroute("**/m/**")
    for _ in range(2):
        worker.get_by_role("button", name="Try again").first.click()
    first, second = worker.locator("audio").all()
    expect(worker.locator(".clock")).to_have_text(["0:00 / 0:20"] * 2)
    assert_accessible(worker)
    for key in "llljs":
        worker.locator(".question").press(key)
    expect(second).to_have_js_property("currentTime", 6)
    expect(second).to_have_js_property("playbackRate", 1.25)
    worker.keyboard.press("k")
    expect(second).to_have_js_property("paused", False)
    worker.keyboard.press("n")
    expect(first).to_have_js_property("paused", False)
    expect(second).to_have_js_property("paused", True)
    worker.get_by_role("button", name="Pause").click()
    # Of two clips that start before either's own event comes, the later plays on.
    worker.evaluate(
        """() => {
            for (const key of "nn") {
                document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
            }
        }"""
    )
    expect(worker.locator(".clock").first).to_have_text(re.compile("0:0[1-9] /"))
    expect(second).to_have_js_property("paused", True)
    worker.get_by_role("button", name="Pause").click()
    worker.get_by_role("slider").first.press("End")
    expect(worker.locator(".clock").first).to_have_text("0:20 / 0:20")
    worker.keyboard.press("2")
    act(worker, lambda: worker.keyboard.press("Enter"))
    vote = study.votes.get()
    assert vote.answers["label"] == vote.traces["label"][1]
    assert b"ours.wav" in staff.get("/studies/study/export/votes.csv").getvalue()


def test_a_clip_stops_when_its_question_is_no_longer_asked(site, browser, tmp_path):
    files = write(tmp_path, {"t.csv": "text,clip\nOne,1.wav\n", "1.wav": sound(seconds=60)})
    later = CHOICE | {"key": "later", "when": {"label": "Yes"}, "show": ["clip"]}
    design = checked({"title": "T", "show": ["text"], "questions": [CHOICE, later]})
    worker = browser()
    worker.goto(site + create_study("s", import_items("d", files), design).path)
    worker.get_by_role("button", name="Start").click()
    worker.get_by_label("Yes").first.check()
    worker.get_by_role("button", name="Play", exact=True).click()
    expect(worker.locator("audio")).to_have_js_property("paused", False)
    worker.get_by_label("No").first.check()
    expect(worker.locator("audio")).to_have_js_property("paused", True, timeout=3000)


def test_a_text_to_mark_is_in_sight_below_its_image(site, browser, tmp_path):
    marks = {"key": "a", "type": "spans", "prompt": "What is missing?", "field": "prompt", "options": ["X"]}
    worker = browser(viewport={"width": 1280, "height": 720})
    start(worker, site, media_study(tmp_path, marks, count=1, show=["sys_red"]))
    text, tools = (worker.locator(each).bounding_box() for each in (".markable", ".tools"))
    assert text["y"] + text["height"] <= tools["y"]


def test_an_external_hit_shows_its_images_while_it_is_on_offer(site, turnout, browser, tmp_path):
    study = media_study(tmp_path, count=1, votes_per_item=1, reward=5)
    with pytest.raises(CommandError, match="set the form to external"):
        turnout("publish", "study", "--crowd", "mturk", "--yes")
    assert not study.publications.exists()
    turnout("publish", "study", "--crowd", "mturk", "--form", "external", "--yes")
    page = browser()
    task = accept_in_browser(page, site, study.title)
    wait_for_images(task, 2)
    frame = page.locator("iframe#task").get_attribute("src")
    addresses = [image.get_attribute("src") for image in task.locator("img").all()]
    preview = shown_in(page.request.get(frame.partition("?")[0]).text())
    assert statuses_of(preview) == {200} and not set(preview) & set(addresses)
    task.get_by_role("link", name="Image 1").click()
    task.get_by_role("button", name="Close").click()
    task.get_by_label(f"Image {1 + [colour_at(each)[0] for each in addresses].index(200)}").check()
    with page.expect_navigation():
        task.get_by_role("button", name="Submit").click()
    turnout("sync", "study")
    assert study.votes.get().answers == {"label": "A"} and statuses_of(addresses + preview) == {404}
