"""The install that the rules act on, and a plain model of what it should hold."""

import io
import json
from contextlib import suppress
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine

from annotation.models import Study
from tests.support.forms import Tab

ITEMS, REWARD = 9, 15
# Picks among whatever there is at that step, so that no rule depends on the state to be drawn.
picks = st.integers(0, 11)
labels = st.sampled_from(["IQ", "RQ"])
# How a form is sent: from a page just opened or from an old tab, and once or twice.
ways = st.sampled_from(["fresh", "twice", "old", "old twice"])


def pick(things, number):
    things = list(things)
    return things[number % len(things)] if things else None


def in_round(texts, number):
    """Items' texts as the model knows them, since each round asks anew."""
    return [(number, text) for text in texts]


@dataclass
class Model:
    state: str
    quota: int
    round: int = 1
    # By number, the quota that each earlier round ended with.
    earlier_quotas: dict = field(default_factory=dict)
    # By (who, (the round, the item's text)), the label that they were told is saved. `who` is an id, or a name.
    answers: dict = field(default_factory=dict)
    # By the number of each upload, the answers in it that were not cast here.
    uploads: dict = field(default_factory=dict)
    # Each (who, the item's text, label) that an edit has replaced, and by (who, survey) the answer that was saved.
    replaced: list = field(default_factory=list)
    surveys: dict = field(default_factory=dict)
    # By crowd, the most that the researcher has agreed to spend on rewards and their fees.
    confirmed: dict = field(default_factory=lambda: {"mturk": 0, "prolific": 0})
    # The rounds for which they have agreed to pay for HITs.
    rounds_on_hits: set = field(default_factory=set)
    # Which end of the label is good, "high" or "low", while the systems are ranked.
    ranked: str = ""
    # Whether nothing has happened since the last sync, so that the crowds and Turnout must agree.
    synced: bool = True


class Install(RuleBasedStateMachine):
    # Set by the test: the running server's address, a client for it, the fake Prolific, and a folder.
    site = http = prolific = folder = None

    def __init__(self):
        super().__init__()
        call_command("flush", interactive=False, verbosity=0)
        self.prolific.reset()
        self.client = Client()
        self.client.force_login(User.objects.create_superuser("researcher"))
        self.old_tabs, self.visitors, self.old_forms, self.old_edits = {}, [], [], []
        self.hit_workers, self.held_hits, self.participants = [], [], []

    @property
    def study(self):
        return Study.objects.get(name="study")

    def command(self, *arguments):
        """What it printed, or None if it refused."""
        out = io.StringIO()
        with suppress(CommandError):
            call_command(*map(str, arguments), "--json", stdout=out, stderr=io.StringIO())
            return json.loads(out.getvalue())
        return None

    def tab(self, page, way="fresh"):
        """The page, which remembers in `seen` the model's state, quota and round when it was opened."""
        if "old" in way and page in self.old_tabs:
            return self.old_tabs[page]
        tab = Tab(self.client, f"/studies/study/{page}")
        assert tab.reply.status_code == 200
        tab.seen, tab.spent = Model(self.model.state, self.model.quota, self.model.round), set()
        self.old_tabs.setdefault(page, tab)
        return tab

    def press(self, tab, way, words, within="", **typed):
        """The page that the first press led to, or None if the tab has no such button."""
        if not tab.find(words, within):
            return None
        self.model.synced = False
        results = [tab.press(words, within, **typed) for _ in range(2 if "twice" in way else 1)]
        assert all(result.reply.status_code == 200 for result in results)
        return results[0]

    def sync(self):
        if self.study.publications.exists():
            assert self.command("sync", "study")
        self.model.synced = True
