"""A preview follows its controls by itself where scripts run."""

from playwright.sync_api import expect

from annotation.studies.design import design_of
from tests.console.test_uploads import TWO_HEADERS
from tests.support.browser import PHONE, assert_accessible
from tests.support.studies import text_study


def test_previews_follow_their_controls(console, tmp_path):
    study, page = text_study(), console(viewport=PHONE)
    (tmp_path / "v.csv").write_text("item,rater1,rater2,rater3\nt0,RQ,RQ,real\nt1,IQ,IQ,plain\nt2,RQ,RQ,RQ\n")
    page.goto("/studies/study/files/")
    assert_accessible(page)
    page.get_by_label("People's votes").check()
    page.locator("#files").set_input_files(tmp_path / "v.csv")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#doubt")).to_contain_text("real")
    assert_accessible(page)
    page.get_by_label("real", exact=True).select_option(label="IQ")
    page.get_by_role("button", name="It means IQ").click()
    expect(page.locator(".found")).to_have_text("3 workers, 3 items, 9 votes")
    page.get_by_text("Where the votes are").click()
    page.get_by_role("group", name="Worker").get_by_label("rater1").uncheck()
    expect(page.locator(".found")).to_have_text("2 workers, 3 items, 6 votes")
    assert_accessible(page)
    page.reload()
    expect(page.locator(".found")).to_have_text("2 workers, 3 items, 6 votes")
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/jobs/*/")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("These files are being imported")

    (tmp_path / "c.csv").write_text("role,text,label\nquiz,Quiz one?,IQ\npractice,Try this?,RQ\n")
    page.goto("/studies/study/settings/")
    page.locator("[name=check_file]").set_input_files(tmp_path / "c.csv")
    expect(page.locator(".found")).to_have_text("2 checks")
    page.get_by_text("How the file is read").click()
    page.get_by_label("Rows to skip").fill("3")
    expect(page.locator(".found")).to_have_text("1 check")
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**/studies/study/*")
    study.refresh_from_db()
    assert len(design_of(study).checks) == 1


def test_a_reload_keeps_an_answer_and_what_was_changed_after_it(console, tmp_path):
    page = console()
    (tmp_path / "a.csv").write_text(TWO_HEADERS)
    page.goto("/new/")
    page.locator("#files").set_input_files(tmp_path / "a.csv")
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Row 2 if row 1").click()
    page.get_by_label("Rows to skip").fill("3-4")
    page.get_by_label("Rows to skip").blur()
    expect(page.locator(".found")).to_have_text("18 items")
    with page.expect_response(lambda reply: reply.status == 204):
        page.get_by_label("Name").fill("mine")
        page.get_by_label("Name").blur()
    page.reload()
    expect(page.locator(".found")).to_have_text("18 items")
    expect(page.get_by_label("Name")).to_have_value("mine")
