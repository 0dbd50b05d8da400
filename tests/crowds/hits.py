"""Doing HITs, and seeing the marketplace as its API shows it."""

import re
from datetime import timedelta
from html import unescape

from django.db import connection
from django.utils import timezone

from crowds.mturk.client import Client
from marketplace.models import RequestToken


def age_request_tokens():
    """As if a day had passed. The relay calls this from a thread of its own."""
    RequestToken.objects.update(used_at=timezone.now() - timedelta(hours=25))
    connection.close()


def remote_hits():
    return list(Client("marketplace").listed("list_hits", "HITs"))


def remote_bonuses(assignment_id):
    return list(
        Client("marketplace").listed("list_bonus_payments", "BonusPayments", AssignmentId=assignment_id)
    )


def answers(html, choose):
    fields = {}
    for name, value, text in re.findall(r'name="(q\d+)" value="([^"]*)"[^>]*><span[^>]*>([^<]*)', html):
        fields.setdefault(name, []).append((value, unescape(text)))
    return {name: choose(choices)[0] if callable(choose) else choose for name, choices in fields.items()}


def do_hits(worker, choose="RQ", most=10**6, **fields):
    """Returns the assignments' ids."""
    done = []
    while len(done) < most and (task := worker.accept_next()):
        worker.submit(task.assignment_id, answers(task.html, choose) | fields)
        done.append(task.assignment_id)
    return done
