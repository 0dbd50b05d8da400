"""Snippets and Google's topics, against a fake on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

from errors import UserError
from jobs.progress import silent
from modeling.tweets import services, snippets, topics
from modeling.tweets.reader import Reader
from modeling.tweets.settings import Resources
from tests.support.relay import running

KEY = "not-a-real-key"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.calls.append((parse_qs(urlsplit(self.path).query), self.headers, body))
        status, reply = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Retry-After", "30")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


class Clock:
    now = 0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def fake(db, monkeypatch):
    with running(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as server:
        server.calls, server.replies, server.clock = [], [], Clock()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(services, "time", server.clock)
        monkeypatch.setattr(snippets, "WIKIPEDIA", url)
        monkeypatch.setattr(topics, "GOOGLE", url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("TURNOUT_SEARXNG_URL", url)
        monkeypatch.setenv("TURNOUT_GOOGLE_API_KEY", KEY)
        monkeypatch.delenv("TURNOUT_WIKIPEDIA_CONTACT", raising=False)
        yield server


def snippets_of(*priors, **settings):
    return Reader(Resources(**settings), silent).texts(pd.DataFrame({"prior": priors}), "prior_snippet")


def test_nothing_is_sent_unless_a_setting_says_so(fake, tmp_path):
    (tmp_path / "own.csv").write_text("prior,prior_snippet\nRain,Water that falls\n")
    assert snippets_of("Rain") == ["Rain"]
    assert snippets_of("Rain", "Snow", snippets=str(tmp_path / "own.csv")) == ["Water that falls", "Snow"]
    assert fake.calls == []


def test_searxng_is_filtered_and_asked_once(fake):
    results = [
        {"url": "https://mobile.twitter.com/a", "title": "A", "content": "the tweet"},
        {"url": "https://words.example", "title": "Urban Dictionary", "content": "a definition"},
        {"url": "https://netflix.com", "title": "Rain", "content": "A film"},
    ]
    fake.replies = [
        (200, {"results": [], "unresponsive_engines": [["bing", "timeout"]]}),
        (403, ""),
        (200, {"results": results}),
    ]
    for message in ("engines are not answering", "search.formats"):
        with pytest.raises(UserError, match=message):
            snippets_of("@ann !Rain", search="searxng")
    for _ in range(2):
        assert snippets_of("@ann !Rain", "", search="searxng") == ["A film", ""]
    assert [query["q"] for query, _, _ in fake.calls] == [["rain"]] * 3


def test_wikipedia_is_asked_at_its_rate_and_when_it_says(fake):
    page = {"title": "Rain", "snippet": '<span class="searchmatch">Rain</span> &amp; hail'}
    fake.replies = [(429, ""), (200, {"query": {"search": [page]}}), (200, {"query": {"search": []}})]
    assert snippets_of("Rain", "Qwzx", search="wikipedia") == ["Rain & hail", "Qwzx"]
    assert fake.clock.now == 30 + 6


@pytest.mark.parametrize(
    ("replies", "message"), [([(503, "")] * 4, "HTTP 503"), ([(200, [])], "cannot be read")]
)
def test_a_failing_service_is_explained(fake, replies, message):
    fake.replies = list(replies)
    with pytest.raises(UserError, match=message):
        snippets_of("Rain", search="wikipedia")


def test_googles_categories_are_taken_at_the_top_level(fake):
    found = [("/Travel & Transportation/Hotels", 0.6), ("/Travel/Air", 0.2), ("/Sports", 0.9)]
    fake.replies = [
        (200, {"categories": [{"name": name, "confidence": share} for name, share in found]}),
        (400, {"error": {"message": "Invalid text content: too few tokens (words) to process."}}),
    ]
    long, short = topics.topic_scores(["An away match", "Hi"], "google", silent)
    assert {name: c for name, c in zip(topics.CATEGORIES, long, strict=True) if c} == {
        "Travel": 0.6,
        "Sports": 0.9,
    }
    assert len(short) == 27 and not short.any()
    assert fake.calls[0][1]["X-Goog-Api-Key"] == KEY


def test_a_wrong_key_is_an_error_that_does_not_show_it(fake):
    fake.replies = [(400, {"error": {"message": f"API key {KEY} not valid."}})]
    with pytest.raises(UserError, match="TURNOUT_GOOGLE_API_KEY") as caught:
        topics.topic_scores(["An away match"], "google", silent)
    assert KEY not in str(caught.value)
