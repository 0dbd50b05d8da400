"""Backups, restores and upgrades, through the commands."""

import json
import os
import shutil
import sqlite3
import subprocess
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from django.db import connection

from annotation.models import Vote
from tests.support.media import media_study, no_files_left, shown_in  # noqa: F401
from tests.support.processes import TURNOUT, serving
from tests.support.services import until
from tests.support.studies import Visitor, text_study
from turnout.backup import back_up

# One backup for each release, of a demo that has been paid for on the marketplace, and what it held.
RELEASES = sorted(Path(__file__).with_name("releases").glob("*.tar.gz"))


def install(home, database=""):
    return {**os.environ, "TURNOUT_HOME": str(home), "DATABASE_URL": database, "REDIS_URL": ""}


def new_database(name):
    """Its address, where the tests run on PostgreSQL."""
    if connection.vendor == "sqlite":
        return ""
    connection.cursor().execute(f"CREATE DATABASE {name}")
    return f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/{name}"


def run(env, *arguments):
    return subprocess.run([*TURNOUT, *map(str, arguments)], env=env, capture_output=True, text=True)


def result(env, *arguments):
    done = run(env, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_backup_taken_while_workers_vote_comes_back_whole(http, tmp_path):
    study, archive, stop = text_study(5000, items_per_page=2), tmp_path / "backup.tar.gz", threading.Event()
    visitors = [Visitor(study, http) for _ in range(2)]
    looking = Visitor(media_study(tmp_path, name="images"), http)

    def keep_voting(visitor):
        while not stop.wait(0.02):
            visitor.vote()

    with ThreadPoolExecutor() as pool:
        voting = [pool.submit(keep_voting, visitor) for visitor in visitors]
        try:
            before = until(Vote.objects.count)
            result(os.environ, "backup", archive)
        finally:
            stop.set()
    assert [each.exception() for each in voting] == [None, None]

    there = install(tmp_path / "there", new_database("restored"))
    assert before < result(there, "restore", archive)["votes"] <= Vote.objects.count()
    assert result(there, "doctor")["problems"] == []
    assert "already has a database" in run(there, "restore", archive).stderr
    with (
        serving("--no-workers", "--processes", "1", env=there) as server,
        httpx.Client(base_url=server["url"], trust_env=False) as client,
    ):
        assert Visitor(client=client, path=visitors[0].path).vote().assignment
        address = shown_in(looking.reply.text)[0]
        assert client.get(address).raise_for_status().content == http.get(address).content


@pytest.mark.install
def test_a_backup_holds_the_files_of_a_folder_that_is_a_link(transactional_db, tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path
    (tmp_path / "disk").mkdir()
    (tmp_path / "disk" / "1.jpg").write_bytes(b"1")
    (tmp_path / "media").symlink_to(tmp_path / "disk")
    back_up(tmp_path / "backup.tar.gz")
    with tarfile.open(tmp_path / "backup.tar.gz") as tar:
        assert tar.getmember("files/media/1.jpg").isfile()


def test_a_cut_off_backup_restores_nothing(tmp_path):
    (cut := tmp_path / "cut.tar.gz").write_bytes(RELEASES[0].read_bytes()[:-5])
    here = install(tmp_path / "home")
    assert "is damaged" in run(here, "restore", cut).stderr
    assert result(here, "restore", RELEASES[0])["studies"]


@pytest.mark.install
@pytest.mark.parametrize("archive", RELEASES, ids=lambda path: path.name)
def test_a_home_of_each_release_opens_whole(archive, tmp_path):
    with tarfile.open(archive) as tar:
        tar.extractall(tmp_path, filter="data")
    shutil.move(tmp_path / "database.sqlite", tmp_path / "turnout.sqlite3")
    # Work that waited for review then must still wait, however long ago that was.
    with closing(sqlite3.connect(tmp_path / "turnout.sqlite3")) as database, database:
        database.execute("UPDATE marketplace_assignment SET due_at = '2999-01-01' WHERE due_at IS NOT NULL")
    here, held = install(tmp_path), json.loads(archive.with_suffix("").with_suffix(".json").read_text())
    assert result(here, "doctor")["problems"] == []
    for command, then in held.items():
        now = result(here, *command.split())
        assert {key: now[key] for key in then} == then, command


@pytest.mark.install
def test_an_upgrade_backs_up_first_and_a_newer_database_is_left_alone(tmp_path):
    here = install(tmp_path / "home")
    stored = result(here, "restore", RELEASES[-1])
    shutil.rmtree(tmp_path / "home" / "backups")
    assert run(here, "migrate", "sessions", "zero").returncode == 0
    assert "Upgrading the database" in run(here, "doctor").stderr
    [copy] = (tmp_path / "home" / "backups").iterdir()
    assert result(install(tmp_path / "other"), "restore", copy) == stored

    with closing(sqlite3.connect(tmp_path / "home" / "turnout.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('jobs', '9999', '2099-01-01')"
        )
    assert "written by a newer Turnout" in run(here, "doctor").stderr


def test_machines_that_start_together_set_one_database_up_once(transactional_db, tmp_path):
    database = new_database("together")
    homes = [install(tmp_path / (f"home{n}" if database else "home"), database) for n in range(2)]
    with ThreadPoolExecutor() as pool:
        assert [found["problems"] for found in pool.map(lambda home: result(home, "doctor"), homes)] == [
            [],
            [],
        ]


@pytest.mark.install
def test_a_restore_warns_that_what_is_owed_may_have_been_paid(tmp_path):
    here = install(tmp_path / "home")
    [warning] = result(here, "restore", RELEASES[0])["notes"]
    owed = result(here, "payouts")
    assert owed["owed"] == "0.90" and owed["notes"] == [warning] and "check your own records" in warning
    assert all("May have been paid" in row["note"] for row in owed["workers"])
    assert warning in result(here, "doctor")["warnings"]


@pytest.mark.install
def test_work_that_was_under_way_at_an_upgrade_goes_on(tmp_path):
    """That home has a table of pairs with a held page and an unfetched HIT, imported votes, and a clone."""
    here = install(tmp_path / "home")
    result(here, "restore", RELEASES[1])

    def rows(statement):
        with closing(sqlite3.connect(tmp_path / "home" / "turnout.sqlite3")) as database, database:
            return database.execute(statement).fetchall()

    rows("UPDATE annotation_assignment SET expires_at = '2999-01-01' WHERE state = 'leased'")
    [(worker, held)] = rows("SELECT worker_id, id FROM annotation_assignment WHERE state = 'leased'")
    address = f"from annotation.work.workers import *; print(work_path(Worker.objects.get(id={worker})))"
    path = run(here, "shell", "-v", "0", "-c", address).stdout.strip()
    with serving("--no-workers", "--processes", "1", env=here) as server:
        old_form = {"assignment": held, **{f"q{n}": "A" for n in range(1, 9)}}
        assert httpx.post(server["url"] + path, data=old_form, trust_env=False).status_code == 200
        assert result(here, "sync", "hits")["votes"] == 24
    for study in ("hits", "link"):
        report = result(here, "report", study)
        assert report["majority"]["labels"][0]["items"] == 8 and report["fleiss_kappa"]["value"] == 1
        assert (report["votes"], report["raters"][-1]["name"]) == (24, "m")
    seats = "SELECT free_seats FROM annotation_page p JOIN annotation_study s ON s.id = study_id AND name = 'mixed'"
    assert rows(seats) == [(2,)] * 3 and result(here, "doctor")["problems"] == []
    assert not rows("SELECT 1 FROM annotation_worker WHERE pseudonym NOT LIKE 'w-%'")
    assert not rows("SELECT 1 FROM annotation_event WHERE what LIKE '%coder one%'")
    result(here, "share", "mixed", "borrower", "none")
    assert rows("SELECT DISTINCT username FROM annotation_member JOIN auth_user u ON u.id = user_id") == [
        ("lender",)
    ]
