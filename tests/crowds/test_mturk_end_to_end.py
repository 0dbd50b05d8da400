"""Both studies through boto3 to a running Turnout, with some of the work done in Chromium."""

import pytest
from defusedxml import ElementTree
from playwright.sync_api import expect

from crowds.mturk.questions import html_question
from tests.crowds.hits import do_hits, remote_hits
from tests.support.browser import assert_accessible
from tests.support.marketplace import MarketWorker, sign_up_in_browser
from tests.support.studies import apple, pair_study, text_study


def accept_in_browser(page, site, title):
    sign_up_in_browser(page, site)
    page.locator("tr, article, li", has_text=title).get_by_role("button", name="Accept").first.click()
    task = page.frame_locator("iframe#task")
    expect(task.get_by_role("button", name="Submit")).to_be_enabled()
    return task


@pytest.mark.parametrize(
    ("pairs_form", "tweets_form", "pairs"), [("html", "external", 30), ("external", "html", 3)]
)
def test_publish_work_sync_review_report(
    site, turnout, browser, celery_worker, pairs_form, tweets_form, pairs
):
    celery_worker("crowds")
    ama, tweets = pair_study(pairs), text_study(10, text="AT&T <b> 😀 {}?", items_per_page=5)
    for study, form in ((ama, pairs_form), (tweets, tweets_form)):
        assert (
            turnout("publish", study.name, "--crowd", "mturk", "--form", form, "--yes")["published"]
            == study.page_count
        )
    assert len(remote_hits()) == pairs // 3 + 2

    seen = []
    for study, choice in [(ama, "Apple")] * 4 + [(tweets, "Rhetorical")]:
        page = browser()
        task = accept_in_browser(page, site, study.title)
        for item in task.locator(".item").all():
            if study == ama:
                seen.append(item.locator(".choice").first.inner_text())
            else:
                expect(item).to_contain_text("AT&T <b> 😀")
            item.locator(".choice", has_text=choice).click()
        with page.expect_navigation():
            task.get_by_role("button", name="Submit").click()
        if "/assignments/" in page.url:  # It went straight on to the next HIT.
            with page.expect_navigation():
                page.get_by_role("button", name="Return").click()
    for _ in range(5):
        do_hits(MarketWorker(site), lambda choices: apple(choices) if len(choices) == 2 else choices[1])

    for study in (ama, tweets):
        turnout("sync", study.name)
        reviewed, report = turnout("review", study.name, "--approve-all"), turnout("report", study.name)
        assert reviewed["paid"] == study.page_count * study.votes_per_item * study.reward
        assert report["votes"] == report["votes_wanted"] and report["observed_agreement"]["value"] == 1
        assert report["rater_pairs"][0]["agreement"]["value"] == 1
    in_browser = ama.votes.filter(traces__has_key="label").select_related("item")
    assert sorted(
        vote.item.fields[f"text_{vote.traces['label'][0].lower()}"] for vote in in_browser
    ) == sorted(seen)


def test_a_self_contained_hit_shuffles_for_each_worker_and_needs_no_server(db, browser, tmp_path):
    study, page, orders = pair_study(), browser(offline=True), []
    html = ElementTree.fromstring(html_question(study, study.pages.get())).findtext("{*}HTMLContent")
    (tmp_path / "hit.html").write_text(html)
    for assignment in ["ASSIGNMENT_ID_NOT_AVAILABLE", *(f"A{n}" for n in range(40))]:
        page.goto(
            f"{(tmp_path / 'hit.html').as_uri()}?assignmentId={assignment}&turkSubmitTo=http://127.0.0.1"
        )
        assert page.get_by_role("button").is_enabled() == ("NOT" not in assignment)
        orders.append(page.locator("[name=shown]").input_value())
    assert len(set(orders)) == 8 and 0.35 < "".join(order[::3] for order in orders).count("1") / 123 < 0.65
    assert_accessible(page)
