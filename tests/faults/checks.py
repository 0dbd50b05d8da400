"""What must hold after any fault. Judged by what the workers saw and the marketplace paid, not by the ledger."""

from collections import defaultdict

from django.db.models import Count

from crowds import ledger
from jobs.models import Job
from marketplace import earnings
from marketplace import models as marketplace
from tests.support.services import until


def assert_votes_kept(study, acknowledged, key="assignment_id"):
    """`acknowledged` has the labels of each page. Nothing else may be stored, and no item be over its quota."""
    stored = defaultdict(list)
    for assignment, label in study.votes.order_by("id").values_list(key, "answers__label"):
        stored[assignment].append(label)
    assert acknowledged and stored == acknowledged
    counts = study.votes.filter(status="counted").values("item").annotate(n=Count("id"))
    assert max(row["n"] for row in counts) == study.votes_per_item


def acknowledged_to(voters):
    return {
        assignment: labels for voter in voters for assignment, labels in voter.acknowledged.copy().items()
    }


def assert_paid_once(traffic):
    study = traffic.paid_study
    ordered = marketplace.Hit.objects.values_list("max_assignments", flat=True)
    assert list(ordered) == [study.votes_per_item] * study.page_count
    earned = {
        account.worker.code: (account.rewards, account.bonuses)
        for account in earnings.accounts(marketplace.Worker.objects.all())
    }
    done = {voter.worker.worker_id: len(voter.acknowledged) for voter in traffic.paid}
    assert earned == {code: (pages * study.reward, traffic.bonuses[code]) for code, pages in done.items()}
    assert ledger.paid(traffic.publication) == sum(map(sum, earned.values()))


def assert_jobs_ended(traffic):
    assert not Job.objects.filter(state="failed", error="")
    for run in traffic.runs:
        run.job.refresh_from_db()
        if run.job.state == "done":
            assert run.predictions.count() == traffic.dataset.item_count
        else:
            assert "worker died" in run.job.error


def assert_unharmed(traffic, server):
    traffic.wait_for_votes()
    traffic.finish()
    assert_votes_kept(traffic.study, acknowledged_to(traffic.by_link))
    assert_votes_kept(traffic.paid_study, acknowledged_to(traffic.paid), "assignment__submission__remote_id")
    assert_paid_once(traffic)
    assert_jobs_ended(traffic)
    until(lambda: (health := server.health()) and all(health["queues"].values()), 60)
    assert server.run("doctor")["problems"] == []
