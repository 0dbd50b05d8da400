"""The safe defaults: what a page may load, who may frame it, and what strangers may send."""

import logging
import os
import stat
import subprocess
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.processes import TURNOUT
from tests.support.studies import Visitor, text_study
from turnout import guards

pytestmark = pytest.mark.django_db


def test_only_worker_pages_can_be_framed_and_no_page_runs_inline_script(staff):
    study = text_study()
    framed = {study.path: True, Visitor(study).path: True}
    for path in [*framed, "/", "/login/", "/admin/", "/studies/study/", "/api/studies", "/nothing/"]:
        reply = staff.get(path)
        policy = reply["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "unsafe" not in policy, path
        assert ("frame-ancestors 'none'" not in policy) == (path in framed), path
        assert ("X-Frame-Options" not in reply) == (path in framed), path


def test_a_workers_link_expires(client, monkeypatch):
    path = Visitor(text_study()).path
    assert client.get(path).status_code == 200
    monkeypatch.setattr("annotation.work.workers.TOKEN_LIFE", timedelta(seconds=-1))
    assert client.get(path).status_code == 403


def test_a_flood_from_one_address_stops_neither_its_workers_nor_other_addresses(client, monkeypatch):
    monkeypatch.setattr(guards, "BURST", 3)
    monkeypatch.setattr(guards, "PER_SECOND", 0)
    study = text_study()
    at_work = Visitor(study)
    assert [client.get(study.path).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert client.get(study.path, headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 429
    assert client.post(at_work.path, at_work.form()).status_code == 200
    assert client.get(study.path, REMOTE_ADDR="192.0.2.7").status_code == 200


def test_behind_a_proxy_only_the_address_that_it_added_counts(client, monkeypatch, settings):
    monkeypatch.setattr(guards, "BURST", 1)
    monkeypatch.setattr(guards, "PER_SECOND", 0)
    settings.TURNOUT_URL = "http://turnout.example.org"
    chains = ["192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.2"]
    replies = [client.get("/login/", headers={"X-Forwarded-For": chain}) for chain in chains]
    assert [reply.status_code for reply in replies] == [200, 429, 200]


def test_a_stranger_cannot_send_a_large_body(client):
    study, large = text_study(), b"x" * 3_000_000
    assert client.post(study.path, {"file": SimpleUploadedFile("big", large)}).status_code == 413
    assert client.post(study.path, large, "application/x-www-form-urlencoded").status_code == 400
    assert not study.workers.exists()


def test_a_log_line_does_not_hold_a_workers_link():
    record = logging.makeLogRecord({"msg": "Internal Server Error: /w/1-2-3.secret/"})
    assert guards.WithoutSecrets().format(record) == "Internal Server Error: /w/…"


def test_health_answers_anyone_and_says_which_queues_are_served(client):
    idle = {"compute": False, "quick": False, "crowds": False}
    assert client.get("/health/").json() == {"database": True, "queues": idle}


def test_the_documented_https_set_up_is_clean_and_its_files_are_private(tmp_path):
    env = {**os.environ, "TURNOUT_HOME": str(tmp_path), "DATABASE_URL": "", "REDIS_URL": ""}
    env["TURNOUT_URL"] = "https://turnout.example.org"
    del env["DJANGO_ALLOW_ASYNC_UNSAFE"]
    subprocess.run([*TURNOUT, "check", "--deploy", "--fail-level", "WARNING"], env=env, check=True)
    subprocess.run([*TURNOUT, "backup", tmp_path], env=env, check=True, umask=0)
    stored = [path for path in tmp_path.iterdir() if path.suffix != ".lock"]
    assert {"secret_key", "turnout.sqlite3"} < {path.name for path in stored}
    assert {stat.S_IMODE(path.stat().st_mode) for path in stored} == {0o600}
