"""Studies of entities, of errors with severities, and of relations, from upload to export in Chromium."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotation.models import Study
from tests.support.browser import act, assert_accessible
from tests.support.spans import drag, point_at, press, span

TEXTS = ["🙂 Ada joined Acme in Paris.", "In 北京, Ada left Acme."]


class Researcher:
    def __init__(self, page, file):
        self.page = page
        self.preview = page.locator(".frames iframe").first.content_frame
        page.goto("/new/")
        page.locator("#files").set_input_files(file)
        self.press("Continue")
        self.press("Import")
        page.wait_for_url("**/datasets/*/")
        self.press("Make a study of it", "link")
        self.press("Mark spans", "link")

    def press(self, name, role="button"):
        with self.page.expect_navigation():
            self.page.get_by_role(role, name=name).first.click()

    def list_options(self, title, *names):
        group = self.page.get_by_role("group", name=title)
        group.get_by_text("Paste a list").click()
        group.get_by_role("textbox", name="Options, one to a line").fill("\n".join(names))
        expect(self.preview.locator(f'button[value="{names[-1]}"]')).to_be_attached()

    def export(self, table):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=f"{table} as jsonl").click()
        return list(map(json.loads, Path(download.value.path()).read_text().splitlines()))


def entities(researcher):
    def mark(page):
        drag(page, "Ada"), press(page, "1"), drag(page, "Acme"), press(page, "2")

    return mark, [{}, {}]


def errors(researcher):
    def mark(page):
        drag(page, "Ada"), press(page, "1", "2"), drag(page, "Acme"), press(page, "2", "1")

    researcher.list_options("Then choose for each span", "Minor", "Major")
    return mark, [{"follow_up": "Major"}, {"follow_up": "Minor"}]


def relations(researcher):
    def mark(page):
        point_at(page, "Ada"), point_at(page, "Acme"), press(page, "2")

    researcher.page.get_by_label("Start from", exact=True).select_option("found")
    researcher.page.get_by_label("Keep the spans that it starts from").check()
    researcher.list_options("Relations between spans", "Owns", "Works for")
    expect(researcher.preview.locator(".tag")).to_have_count(2)
    return mark, [{"links": [{"to": 1, "label": "Works for"}]}, {"links": []}]


@pytest.mark.parametrize("design", [entities, errors, relations])
def test_from_upload_to_export(console, browser, celery_worker, tmp_path, design):
    marked = {text: [span("Ada", "Person", text), span("Acme", "Organisation", text)] for text in TEXTS}
    rows = [{"text": text, "found": spans} for text, spans in marked.items()]
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, rows)))
    celery_worker("quick")
    researcher = Researcher(page := console(), tmp_path / "news.jsonl")
    mark, more = design(researcher)
    page.get_by_label("Votes for each item").fill("2")
    assert_accessible(page)
    researcher.press("Continue")
    researcher.press("Launch")

    for _ in range(2):
        worker = browser()
        worker.goto(page.locator("#link").inner_text())
        worker.get_by_role("button", name="Start").click()
        for _ in TEXTS:
            worker.wait_for_selector(".markable svg", state="attached")
            mark(worker)
            act(worker, worker.get_by_role("button", name="Submit").click)

    researcher.press("See the report", "link")
    expect(page.locator(".headline")).to_contain_text("F1")
    assert_accessible(page)
    for table, count in (("votes", 4), ("labels", 2)):
        exported = researcher.export(table)
        assert len(exported) == count
        for row in exported:
            wanted = zip(marked[row["text"]], ("Ada", "Acme"), more, strict=True)
            assert row[Study.objects.get().task.only.key] == [
                each | {"text": words} | rest for each, words, rest in wanted
            ]
