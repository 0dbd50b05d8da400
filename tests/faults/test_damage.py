"""The other tests here trust a clean `turnout doctor`, so it must notice each kind of damage."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from crowds.models import Entry, Publication
from jobs.models import Job, Queue
from jobs.queueing import enqueue
from operations.invariants import broken_invariants
from tests.support.studies import Visitor, text_study


def lose_a_vote(study):
    study.votes.first().delete()


def exceed_the_quota(study):
    study.votes_per_item = 1
    study.save()


def leak_a_seat(study):
    study.pages.update(free_seats=F("free_seats") - 1)


def pay(study, times):
    publication = Publication.objects.create(study=study, crowd="mturk")
    work = publication.submissions.create(worker=study.workers.first(), status="approved")
    for key in range(times):
        Entry.objects.create(
            publication=publication, key=key, action="approve", state="done", submission=work
        )


def strand_a_job(study):
    Queue.objects.create(name=enqueue("train", "Train").queue, seen_at=timezone.now() + timedelta(hours=1))
    Job.objects.update(state="running", heartbeat_at=timezone.now() - timedelta(hours=1))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lose_a_vote, "a vote is missing from 1 submitted page"),
        (exceed_the_quota, "round 1 has more than 1 vote on 2 items"),
        (leak_a_seat, "seats of 1 page do not add up"),
        (lambda study: pay(study, 2), "paid more than once"),
        (lambda study: pay(study, 0), "missing from the ledger"),
        (strand_a_job, "has lost its worker"),
    ],
)
def test_damage_is_named(db, damage, words):
    study = text_study(2, items_per_page=2)
    Visitor(study).vote(), Visitor(study).vote()
    assert list(broken_invariants()) == []
    damage(study)
    assert words in " ".join(broken_invariants())
