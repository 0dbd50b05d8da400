import time
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotation import sql
from errors import UserError
from jobs import running
from jobs.models import Job
from jobs.queueing import cancel, enqueue, wait_for
from jobs.sweep import MAX_DEATHS, recover_lapsed
from modeling.runs import start_run
from tests.modeling.planted import planted_texts
from tests.support.services import until

pytestmark = pytest.mark.django_db(transaction=True)

calls = []


def example(progress, outcome="fine"):
    calls.append(outcome)
    if outcome == "cancelled":
        cancel(Job.objects.get())
        for _ in range(200):
            progress(0.5, "Half way")
            time.sleep(0.05)
        calls.append("ran on")
    if outcome == "bad statement":
        # Each is an OperationalError there.
        too_many = ", ".join(["1"] * 2000)
        sql.rows("SELECT nothing" if connection.vendor == "sqlite" else f"SELECT {too_many}")
    if outcome != "fine":
        raise {"mistake": UserError, "bug": KeyError}[outcome]("No such column.")
    return {"calls": len(calls)}


@pytest.fixture(autouse=True)
def example_kind(settings):
    calls.clear()
    settings.TURNOUT_JOBS = {**settings.TURNOUT_JOBS, "example": ("compute", f"{__name__}.example")}


def test_a_message_that_comes_twice_runs_once():
    job = enqueue("example", "Example")
    running.run(job.id), running.run(job.id)
    assert calls == ["fine"] and Job.objects.get().result == {"calls": 1}


def test_unfinished_jobs_do_not_share_a_key():
    first = enqueue("example", "Example", key="sync")
    assert enqueue("example", "Example", key="sync") == first
    wait_for(first)
    assert enqueue("example", "Example", key="sync") != first


@pytest.mark.parametrize(
    ("outcome", "message"),
    [("mistake", "No such column"), ("bug", "unexpected KeyError"), ("cancelled", "cancelled")],
)
def test_a_job_that_does_not_finish_says_why(outcome, message):
    with pytest.raises(UserError, match=message):
        wait_for(enqueue("example", "Example", outcome=outcome))
    assert calls == [outcome]


def test_a_job_that_keeps_killing_its_worker_fails_visibly():
    job = enqueue("example", "Example")
    Job.objects.update(
        state="running", deaths=MAX_DEATHS - 1, heartbeat_at=timezone.now() - timedelta(hours=1)
    )
    recover_lapsed("compute")
    job.refresh_from_db()
    assert job.state == "failed" and "died" in job.error


def test_the_page_says_that_no_worker_runs_and_the_job_finishes_once_one_does(staff, celery_worker):
    planted_texts()
    page = staff.post("/datasets/planted/train/", {"model": "svm"}).url
    assert "No Celery worker is running" in staff.get(page).text
    celery_worker("compute")
    until(lambda: "macro-F1" in staff.get(page).text, 60)


def test_a_killed_workers_job_finishes_once_on_the_second_attempt(celery_worker):
    run = start_run(planted_texts(), "svm")
    doomed = celery_worker("compute")
    until(Job.objects.filter(state="running").exists, 60)
    doomed.kill()
    celery_worker("compute")
    until(Job.objects.filter(state="done").exists, 60)
    assert Job.objects.get().attempt == 2 and run.predictions.count() == run.dataset.item_count


def test_a_job_whose_parent_is_gone_is_refused():
    with pytest.raises(UserError, match="has been deleted"):
        enqueue("example", "Example", parent=10**6)


def test_a_faulty_statement_fails_the_job_and_is_not_taken_for_an_outage():
    job = enqueue("example", "Example", outcome="bad statement")
    running.run(job.id)
    assert Job.objects.get().state == "failed"
