import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from marketplace.accounts import invite
from tests.marketplace.conftest import SCHEMAS, create_hit, external_question, html_question
from tests.support.browser import PHONE, assert_accessible
from tests.support.marketplace import sign_up_in_browser

CLASSIC = """<script src='https://s3.amazonaws.com/mturk-public/externalHIT_v1.js'></script>
<form id="mturk_form" method="post" action="https://www.mturk.com/mturk/externalSubmit">
<input type="hidden" name="assignmentId" id="assignmentId"><h1>Post {}</h1>
<label>Comment <input name="comment"></label><input type="submit" id="submitButton" value="Send"></form>
<script>turkSetAssignmentID()</script>"""
CROWD_FORM = """<script src="https://assets.crowd.aws/crowd-html-elements.js"></script><crowd-form>
<crowd-input name="city" label="City" required></crowd-input><crowd-checkbox name="sure">Sure</crowd-checkbox>
<crowd-classifier name="tone" categories="['Warm', 'Cold']" header="Tone?">
<classification-target>Hello</classification-target></crowd-classifier></crowd-form>"""
QUESTION_FORM = f"""<QuestionForm xmlns="{SCHEMAS}/2005-10-01/QuestionForm.xsd">
<Overview><Title>A short survey</Title></Overview>
<Question><QuestionIdentifier>age</QuestionIdentifier><IsRequired>true</IsRequired>
<QuestionContent><Text>Age &lt;years&gt;</Text></QuestionContent><AnswerSpecification><FreeTextAnswer>
<Constraints><IsNumeric minValue="18"/></Constraints></FreeTextAnswer></AnswerSpecification></Question>
<Question><QuestionIdentifier>pets</QuestionIdentifier><QuestionContent><Text>Pets</Text></QuestionContent>
<AnswerSpecification><SelectionAnswer><StyleSuggestion>checkbox</StyleSuggestion><Selections>
<Selection><SelectionIdentifier>c</SelectionIdentifier><Text>Cat</Text></Selection>
<Selection><SelectionIdentifier>items</SelectionIdentifier><Text>Dog</Text></Selection>
</Selections></SelectionAnswer></AnswerSpecification></Question></QuestionForm>"""
# What a page can get at. Any of our own pages gets at all of it.
REACH = """async (site) => {
  const attempts = {
    cookies: () => document.cookie,
    storage: () => localStorage.length,
    console: async () => (await fetch(site + "/marketplace/", { credentials: "include" })).text(),
    account: async () => (await fetch(site + "/mturk/earnings/", { credentials: "include" })).text(),
    around: () => { if (top === self) throw 0; return top.document.title; },
  };
  const reached = [];
  for (const [name, attempt] of Object.entries(attempts)) {
    try { await attempt(); reached.push(name); } catch {}
  }
  return reached;
}"""


@pytest.fixture
def page(browser, site):
    """A worker's tab, in which a request that would leave the test's server is stopped and fails the test."""
    tab, strays = browser(), []
    tab.context.route(
        lambda url: not url.startswith(site), lambda route: (strays.append(route.request), route.abort())
    )
    sign_up_in_browser(tab, site)
    yield tab
    assert strays == []


def accept(page):
    page.reload()
    page.get_by_role("button", name="Accept").click()
    page.wait_for_url("**/assignments/**")
    return page.frame_locator("#task")


def answers(mturk, hit):
    [done] = mturk.list_assignments_for_hit(HITId=hit["HITId"])["Assignments"]
    return {
        name.text: [part.text for part in parts] for name, *parts in ElementTree.fromstring(done["Answer"])
    }


def log_in_as_staff(page, site, staff):
    page.context.add_cookies([{"name": "sessionid", "value": staff.cookies["sessionid"].value, "url": site}])


def test_a_classic_template_is_previewed_then_done_twice_without_a_pause(mturk, page):
    hits = [create_hit(mturk, Question=html_question(CLASSIC.format(number))) for number in (1, 2)]
    page.reload()
    page.get_by_role("link", name="Preview").click()
    expect(page.frame_locator("#task").locator("#submitButton")).to_be_disabled()
    task = accept(page)
    for number in (1, 2):
        expect(task.get_by_role("heading")).to_have_text(f"Post {number}")
        expect(page.locator("#task")).to_be_focused()
        task.get_by_label("Comment").fill(f"😀 {number}")
        task.get_by_label("Comment").press("Enter")
    expect(page.get_by_role("heading")).to_have_text("No more of these HITs are open to you")
    assert [answers(mturk, hit) for hit in hits] == [{"comment": ["😀 1"]}, {"comment": ["😀 2"]}]


def test_a_crowd_form_gives_one_answer_of_json(mturk, page):
    hit = create_hit(mturk, Question=html_question(CROWD_FORM))
    task = accept(page)
    page.get_by_label("Go straight on").uncheck()
    task.get_by_label("City").fill("Oslo")
    task.get_by_label("Cold").check()
    task.get_by_role("button", name="Submit").click()
    expect(page.get_by_role("heading")).to_have_text("Your work was submitted")
    [text] = answers(mturk, hit)["taskAnswers"]
    assert json.loads(text) == [{"city": "Oslo", "sure": {"on": False}, "tone": {"label": "Cold"}}]


def test_a_question_form_is_shown_checked_and_answered(mturk, page, http):
    hit = create_hit(mturk, Question=QUESTION_FORM)
    task = accept(page)
    held = {"assignmentId": page.url.split("/")[-2]}
    assert "Question 1 needs an answer" in http.post("/mturk/externalSubmit", data=held).text
    assert http.post("/mturk/externalSubmit", data=held | {"age": "30", "pets": "fish"}).status_code == 409
    task.get_by_label("Age <years>").fill("30")
    task.get_by_label("Cat").check()
    task.get_by_label("Dog").check()
    task.get_by_role("button", name="Submit").click()
    page.wait_for_url("**/groups/**")
    assert answers(mturk, hit) == {"age": ["30"], "pets": ["c", "items"]}


def test_a_task_reaches_neither_the_staff_login_nor_the_workers_account(site, mturk, page, staff):
    log_in_as_staff(page, site, staff)
    assert page.evaluate(REACH, site) == ["cookies", "storage", "console", "account"]
    hit = create_hit(
        mturk,
        Question=html_question(
            '<form method="post" action="/marketplace/"><input name="requester" value="x"></form>'
        ),
    )
    # This page of ours has no sandbox of its own, so only the frame's can hold it.
    external = create_hit(mturk, Title="Ours", Question=external_question(f"{site}/mturk/externalSubmit?a=b"))
    for shown in (hit, external):
        page.goto(f"{site}/mturk/groups/{shown['HITTypeId']}/")
        assert shown["HITId"] in page.frames[1].url
        assert page.frames[1].evaluate(REACH, site) == []
    assert "?a=b&assignmentId=" in page.frames[1].url
    page.goto(f"{site}/mturk/frame/{hit['HITId']}/")
    assert page.evaluate(REACH, site) == []
    with page.expect_response(f"{site}/marketplace/") as posted:
        page.evaluate("document.forms[0].submit()")
    assert posted.value.status == 403


def test_a_task_on_another_port_keeps_its_storage_and_gets_no_cookies(site, mturk, browser, staff):
    cookies = []

    class Task(BaseHTTPRequestHandler):
        def do_GET(self):
            cookies.append(self.headers["Cookie"])
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<p>Task</p>")

    page = browser()
    sign_up_in_browser(page, site)
    log_in_as_staff(page, site, staff)
    with ThreadingHTTPServer(("127.0.0.1", 0), Task) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        create_hit(mturk, Question=external_question(f"http://127.0.0.1:{server.server_port}/mturk/"))
        expect(accept(page).get_by_text("Task")).to_be_visible()
        server.shutdown()
    assert cookies == [None]
    assert page.frames[1].evaluate("document.cookie") == ""
    assert page.frames[1].evaluate(REACH, site) == ["cookies", "storage"]


@pytest.mark.parametrize("look", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}])
def test_every_page_is_accessible(site, mturk, browser, staff, look):
    hit = create_hit(mturk, Title="Long" * 32, Question=QUESTION_FORM, AutoApprovalDelayInSeconds=0)
    create_hit(mturk)
    page = browser(**look)
    page.goto(site + invite("ann@example.org").path)
    assert_accessible(page)
    worker_id = sign_up_in_browser(page, site)
    assert_accessible(page)
    page.get_by_role("button", name="Accept").last.click()
    page.wait_for_url("**/assignments/**")
    assert_accessible(page)
    held = page.url.split("/")[-2]
    page.goto(page.frames[1].url)
    assert_accessible(page)
    page.get_by_label("Age").fill("30")
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_role("heading")).to_have_text("Submitted")
    mturk.send_bonus(WorkerId=worker_id, AssignmentId=held, BonusAmount="1", Reason=hit["Title"])
    mturk.notify_workers(Subject="Thanks", MessageText="More soon", WorkerIds=[worker_id])
    log_in_as_staff(page, site, staff)
    for path in ("/mturk/earnings/", "/marketplace/"):
        page.goto(site + path)
        expect(page.locator("main")).to_contain_text("$1.05")
        assert_accessible(page)
