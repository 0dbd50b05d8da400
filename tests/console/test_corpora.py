"""Reddit's and Twitter's files, from the browser through a Celery worker."""

import pytest
from playwright.sync_api import expect

from annotation.models import Dataset
from tests.support.browser import assert_accessible
from turnout.demo.sample import MIN_FIRST_TIER, write_sample


@pytest.mark.parametrize(
    ("name", "filters", "items"), [("ama", {"min_first_tier": MIN_FIRST_TIER}, 48), ("tweets", {}, 90)]
)
def test_a_corpus_is_recognised_filtered_and_shown(console, celery_worker, tmp_path, name, filters, items):
    write_sample(tmp_path)
    celery_worker("quick")
    page = console()
    page.goto("/new/")
    page.locator("#files").set_input_files(tmp_path / f"{name}.jsonl")
    page.get_by_role("button", name="Continue").first.click()
    for field, value in filters.items():
        page.locator(f"[name={field}]").fill(str(value))
    page.get_by_role("button", name="Import").click()
    page.wait_for_url(f"**/datasets/{name}/")
    expect(page.get_by_role("heading", name="Funnel")).to_be_visible()
    assert_accessible(page)
    assert Dataset.objects.get().items.count() == items
