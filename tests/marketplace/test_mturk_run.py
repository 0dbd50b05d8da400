"""No script here can reach Amazon even if the launcher is broken: each checks its address before any call."""

import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from marketplace.accounts import create_key
from marketplace.launcher import script_environment
from tests.marketplace.conftest import TERMS, html_question, requester

SCRIPT = f"""
import sys, boto3
client = boto3.client("mturk", endpoint_url="https://mturk-requester-sandbox.us-east-1.amazonaws.com",
                      aws_access_key_id=sys.argv[1], aws_secret_access_key=sys.argv[2])
assert client.meta.endpoint_url.startswith("http://127.0.0.1:")
client.create_hit(**{TERMS!r}, LifetimeInSeconds=60, Question={html_question()!r})
sys.exit(int(sys.argv[3]))
"""
# Raises the events that a look-up or a proxied request would, with no socket.
EVENTS = """
import sys
for event, *arguments in [
    ("socket.getaddrinfo", "mturk-requester.us-east-1.amazonaws.com", 443),
    ("socket.getaddrinfo", b"MTurk-Requester-Sandbox.us-east-1.amazonaws.com.", 443),
    ("socket.connect", None, ("workersandbox.mturk.com", 443)),
    ("http.client.send", None, b"CONNECT mturk-requester.us-east-1.amazonaws.com:443 HTTP/1.0"),
    ("socket.getaddrinfo", "s3.amazonaws.com", 443),
    ("socket.getaddrinfo", None, 0),
]:
    try:
        sys.audit(event, *arguments)
        print("allowed")
    except RuntimeError:
        print("stopped")
"""


def test_a_script_with_amazons_address_runs_against_the_marketplace(site, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_") and "METADATA" not in name]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    script, key = tmp_path / "publish.py", create_key("Lab")
    script.write_text(SCRIPT)
    call_command("mturk_run", str(script), "AKIAEXAMPLE", "secret", "0")
    with pytest.raises(CommandError) as failure:
        call_command("mturk_run", str(script), key.access_key_id, key.secret, "3")
    assert failure.value.returncode == 3
    assert [requester(site, name).list_hits()["NumResults"] for name in ("Scripts", "Lab")] == [1, 1]


def test_any_other_way_to_an_mturk_host_is_stopped():
    environment = script_environment("http://127.0.0.1:1/mturk/api", "id", "secret")
    printed = subprocess.check_output([sys.executable, "-c", EVENTS], env=environment, text=True)
    assert printed.split() == ["stopped"] * 4 + ["allowed"] * 2
