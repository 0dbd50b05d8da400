from pathlib import Path

from django.apps import apps
from django.db import connection

from annotation.work.invitations import invite
from annotation.work.workers import work_path
from tests.crowds.hits import do_hits
from tests.support.forms import Tab
from tests.support.marketplace import MarketWorker
from tests.support.studies import Visitor, free_seats, text_study


def traces(*texts):
    """Those of the texts that are in SQLite's files, or in any of PostgreSQL's rows."""
    if connection.vendor == "sqlite":
        files = Path(connection.settings_dict["NAME"]).parent.glob("turnout.sqlite3*")
        stored = b"".join(file.read_bytes() for file in files)
    else:
        stored = str([list(model._base_manager.values_list()) for model in apps.get_models()]).encode()
    return [text for text in texts if text.encode() in stored]


def test_erasing_names_the_person_and_leaves_no_row_in_any_list(staff, turnout, bring):
    study = text_study(2)
    [worker] = invite(study, ["Zelda Quill"])
    bring("study", "item,worker,label\nt0,Zelda Quill,RQ\n")
    asked = Tab(staff, "/studies/study/review/").press("Erase", worker=worker.pseudonym)
    assert "Zelda Quill" in asked.text and "<b>study</b> alone" in asked.text and study.votes.exists()
    asked.press("Erase")
    for path in ("review/", "crowds/", "export/workers.csv"):
        assert "erased-" not in staff.get(f"/studies/study/{path}").text
    assert free_seats(study) == [3, 3] and turnout("doctor")["problems"] == []
    assert "We erased the data of 1 worker" in turnout("report", "study")["methods"]


def test_erased_text_leaves_the_files_while_the_server_runs(http, turnout):
    visitor = Visitor(client=http, path=work_path(invite(text_study(), ["Zelda Quill"])[0]))
    visitor.send({"start": "1"})
    visitor.send(visitor.form() | {"q1_note": "My address is 9 Elm Row"})
    assert traces("Zelda Quill", "9 Elm Row") == ["Zelda Quill", "9 Elm Row"]
    turnout("erase", "Zelda Quill", "--yes")
    assert traces("Zelda Quill", "9 Elm Row") == []


def test_a_hits_comment_leaves_the_marketplaces_copy_too(site, turnout):
    text_study(1)
    turnout("publish", "study", "--crowd", "mturk", "--yes")
    do_hits(worker := MarketWorker(site), q1_note="I live at 4 Oak Row")
    turnout("sync", "study"), turnout("review", "study", "--approve-all")
    turnout("erase", worker.worker_id, "--yes")
    assert traces("4 Oak Row") == []
