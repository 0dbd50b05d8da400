"""Workers who use the marketplace's real pages, over HTTP or in a browser."""

import html
import re
import uuid
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

import httpx

from marketplace.accounts import invite


@dataclass
class Accepted:
    assignment_id: str
    hit_id: str
    frame_url: str
    html: str


def new_client(**options):
    # Loading certificates would take longer than a sign-up, and the tests speak plain HTTP.
    return httpx.Client(timeout=60, trust_env=False, verify=False, follow_redirects=True, **options)


class MarketWorker:
    def __init__(self, site, country="US", **profile):
        invited = invite(f"worker-{uuid.uuid4().hex[:8]}")
        self.site, self.worker_id = site, invited.code
        self.http = new_client(base_url=site)
        # A frame gets no cookies.
        self.frame = new_client(base_url=site)
        self._accept_path = None
        self.http.get(invited.path).raise_for_status()
        assert self.post(invited.path, country=country, **profile).url.path == "/mturk/"

    def post(self, path, **fields):
        return self.http.post(path, data={"csrfmiddlewaretoken": self.http.cookies["csrftoken"], **fields})

    def accept_next(self):
        """The next HIT of the same type, else one of any type that is on offer, else None."""
        if self._accept_path and (accepted := self._accept()):
            return accepted
        for self._accept_path in re.findall(r'action="([^"]+/accept/)"', self.http.get("/mturk/").text):  # noqa: B020
            if accepted := self._accept():
                return accepted
        return None

    def submit(self, assignment_id, fields):
        """Returns the response, whose status is 200 if the answer was taken."""
        return self.frame.post("/mturk/externalSubmit", data={"assignmentId": assignment_id, **fields})

    def give_back(self, assignment_id):
        self.post(f"/mturk/assignments/{assignment_id}/return/").raise_for_status()

    def _accept(self):
        page = self.post(self._accept_path)
        assert page.status_code in (200, 403), page.text
        if "/assignments/" not in page.url.path:
            return None
        url = html.unescape(re.search(r'<iframe id="task"[^>]* src="([^"]+)"', page.text)[1])
        query = parse_qs(urlsplit(url).query)
        on_loopback = urlsplit(url).hostname in ("127.0.0.1", "localhost")
        shown = self.frame.get(url).raise_for_status().text if on_loopback else ""
        return Accepted(query["assignmentId"][0], query["hitId"][0], url, shown)


def sign_up_in_browser(page, site, country="US"):
    """Leaves the page on the list of HITs, and returns the worker's id."""
    invited = invite(f"worker-{uuid.uuid4().hex[:8]}")
    page.goto(site + invited.path)
    page.get_by_label("Country").fill(country)
    page.get_by_role("button", name="Sign up").click()
    page.wait_for_url(f"{site}/mturk/")
    return invited.code
