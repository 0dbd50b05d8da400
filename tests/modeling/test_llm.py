import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from annotation.questions.choice import Choice
from annotation.questions.options import Option
from annotation.questions.showing import Showing
from modeling.llm import rating
from modeling.llm.prompts import read_reply
from tests.modeling.tiny import tiny_language_model
from tests.support.relay import running
from tests.support.studies import pair_study, text_study

pytestmark = pytest.mark.django_db(transaction=True)


class Chat(BaseHTTPRequestHandler):
    """Chooses the apple; but always the first in pair 0, and rambles in pair 1. Its first call is refused."""

    def do_POST(self):
        prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
        self.server.calls.append((prompt, self.headers["Authorization"]))
        letter, pair = re.search(r"([AB])\. Apple (\d+)", prompt).groups()
        reply = {"0": "A", "1": "Both are fine questions."}.get(pair, f"**{letter}.**")
        self.send_response(429 if len(self.server.calls) == 1 else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

    def log_message(self, *arguments):
        pass


def test_an_endpoint_rates_both_orders_within_its_cap_and_resumes(turnout, monkeypatch, settings):
    monkeypatch.setattr(rating, "PAUSES_WHEN_BUSY", (0,))
    study = pair_study(6)
    settings.TURNOUT_LLM_KEY, settings.TURNOUT_LLM_ENDPOINT = "secret", "https://elsewhere.example/v1"
    with running(ThreadingHTTPServer(("127.0.0.1", 0), Chat)) as chat:
        chat.calls = []
        rate = ("rate", "pairs", "--model", "m", "--endpoint", f"http://127.0.0.1:{chat.server_port}/v1")
        capped, resumed, again = turnout(*rate, "--max-calls", 7), turnout(*rate), turnout(*rate)
    assert [(r["calls"], r["items"], r["not_asked"]) for r in (capped, resumed, again)] == [
        (7, 1, 3),
        (6, 4, 0),
        (0, 4, 0),
    ]
    assert (again["inconsistent"], again["unreadable"]) == (1, 1)
    assert all(
        study.instructions.strip() in prompt and "queen_bee" not in prompt and key is None
        for prompt, key in chat.calls
    )
    report = turnout("report", "pairs")
    assert report["votes"] == 0 and report["rater_pairs"][-1]["second"] == "m (model-labelled)"
    assert report["rater_pairs"][-1]["agreement"]["value"] == 1


def test_a_local_model_that_talks_nonsense_labels_nothing(turnout, tmp_path):
    text_study(2)
    rated = turnout("rate", "study", "--model", tiny_language_model(tmp_path))
    assert (rated["calls"], rated["unreadable"], rated["items"]) == (2, 2, 0)


@pytest.mark.parametrize(
    ("reply", "label"),
    [("B", "RQ"), ("Answer: (a)", "IQ"), ("rhetorical.", "RQ"), ("<think>A?</think> B. Rhetorical", "RQ")]
    + [(reply, None) for reply in ("", "A rhetorical one", "A or B", "C", "Not rhetorical", "<think>B")],
)
def test_only_a_plain_choice_is_read(reply, label):
    question = Choice(
        key="label", prompt="?", options=[Option("IQ", "Information-seeking"), Option("RQ", "Rhetorical")]
    )
    assert read_reply(reply, question, Showing({}, {})) == label
