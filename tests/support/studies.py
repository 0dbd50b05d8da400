"""Small studies, and workers who use their pages as a browser without cookies or scripts would."""

import re
from collections import Counter
from datetime import timedelta
from html import unescape

from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from annotation.models import Assignment, Dataset, Item, Thread
from annotation.studies.design import checked, preset
from annotation.studies.editing import create_study


def dataset_of(name, rows, truths=None, thread="", **roles):
    """A dataset with these fields. Its keys start with the first letter of its kind."""
    kind = "pairs" if "other" in roles else "texts"
    columns = {"names": list(dict.fromkeys(name for row in rows for name in row)), **roles}
    dataset = Dataset.objects.create(
        name=name, kind=kind, truth_name="Dataset label", item_count=len(rows), columns_json=columns
    )
    Item.objects.bulk_create(
        Item(
            dataset=dataset, key=f"{kind[0]}{n}", thread=thread, fields=row, truth=truths[n] if truths else ""
        )
        for n, row in enumerate(rows)
    )
    return dataset


def text_study(items=3, name="study", text="Question {}?", draft=False, design_items=None, **design):
    rows = [{"prior": f"Prior {n}", "text": text.format(n)} for n in range(items)]
    dataset = dataset_of(
        name, rows, ["RQ"] * items, text="text", context=[["prior", "Prior tweet"]], label="label"
    )
    design = preset("tweets", **{"items_per_page": 1, "items": design_items, **design})
    return create_study(name, dataset, design, draft)


def pair_study(items=3, name="pairs", **design):
    """The host answered "Apple n?", and passed over "Berry n?"."""
    rows = []
    for n in range(items):
        a, b = ("Berry", "Apple") if n % 2 else ("Apple", "Berry")
        rows.append(
            {
                "id_a": f"{a.lower()}-{n}",
                "text_a": f"{a} {n}?",
                "id_b": f"{b.lower()}-{n}",
                "text_b": f"{b} {n}?",
            }
        )
    roles = {"text": "text_a", "other": "text_b", "ids": ["id_a", "id_b"], "label": "answered"}
    dataset = dataset_of(name, rows, ["AB"[n % 2] for n in range(items)], "thread", **roles)
    dataset.truth_name = "AMA host"
    dataset.save()
    Thread.objects.create(
        dataset=dataset, key="thread", title="I keep bees. AMA", intro="Ask u/queen_bee too."
    )
    return create_study(name, dataset, preset("ama", **design))


def study_of(rows, *questions, name="study", **design):
    """A study of these questions, about a table of these rows."""
    settings = {"title": "A study", "questions": list(questions), **design}
    return create_study(name, dataset_of(name, rows), checked(settings))


def expire_leases():
    Assignment.objects.filter(state="leased").update(expires_at=timezone.now() - timedelta(seconds=1))


class InProcess:
    """Django's client, with CSRF checks on and no cookie kept."""

    def get(self, path):
        return Client(enforce_csrf_checks=True).get(path)

    def post(self, path, data):
        return Client(enforce_csrf_checks=True).post(path, data)


class Visitor:
    """`client` may be an httpx.Client on a running server."""

    def __init__(self, study=None, client=None, path=None):
        self.client = client or InProcess()
        self.path = path or self.client.post(study.path, data={}).headers["Location"]
        self.reload()

    def reload(self):
        self.reply = self.client.get(self.path)
        return self

    def send(self, form):
        self.reply = self.client.post(self.path, data=form)
        return self.reply

    @property
    def assignment(self):
        """None where there is no page to do."""
        found = re.search(r'name="assignment" value="(\d+)"', self.reply.text)
        return found and found[1]

    @property
    def choices(self):
        """By field: each (value, text), in the order shown."""
        fields = {}
        for name, value, text in re.findall(
            r'name="(q\d+)" value="([^"]*)"[^>]*><span[^>]*>([^<]*)', self.reply.text
        ):
            fields.setdefault(name, []).append((unescape(value), unescape(text)))
        return fields

    def form(self, choose="RQ"):
        """`choose` is a label, or a function from an item's choices to one of them."""
        pick = (lambda choices: choose(choices)[0]) if callable(choose) else (lambda choices: choose)
        return {
            "assignment": self.assignment,
            **{name: pick(choices) for name, choices in self.choices.items()},
        }

    def vote(self, choose="RQ"):
        assert self.assignment, "this worker has no page"
        assert self.send(self.form(choose)).status_code == 200
        return self

    def finish(self, choose="RQ"):
        while self.assignment:
            self.vote(choose)
        return self

    def skip(self):
        self.send({"assignment": self.assignment, "skip": "1"})
        return self


def apple(choices):
    return min(choices, key=lambda choice: choice[1])


def berry(choices):
    return max(choices, key=lambda choice: choice[1])


def expert(study, name="ada"):
    """A researcher who votes from the report page."""
    client = Client()
    client.force_login(User.objects.filter(username=name).first() or User.objects.create_superuser(name))
    return Visitor(path=client.post(f"/studies/{study.name}/expert/").url)


def statuses(study):
    return Counter(study.votes.values_list("status", flat=True))


def free_seats(study):
    return list(study.work_pages.order_by("id").values_list("free_seats", flat=True))


def labels(votes):
    """The answers to the question `label`, in the order cast."""
    return [answers["label"] for answers in votes.order_by("id").values_list("answers", flat=True)]
