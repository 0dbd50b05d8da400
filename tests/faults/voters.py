"""Simulated workers who keep voting through outages, and remember what the server acknowledged."""

import random
import threading

import httpx

from tests.crowds.hits import answers
from tests.support.marketplace import MarketWorker, new_client
from tests.support.studies import Visitor

PAUSE_SECONDS = 0.05


class Voter(threading.Thread):
    """Sends a form again until it is acknowledged, as a person does who sees an error."""

    def __init__(self, seed):
        super().__init__(daemon=True)
        self.draw = random.Random(seed)
        # By assignment, the labels of its page.
        self.acknowledged = {}
        self.refusals = 0
        self.unsent = None
        self.finishing, self.abandoned = threading.Event(), threading.Event()

    def run(self):
        while not self.abandoned.wait(PAUSE_SECONDS) and (self.unsent or not self.finishing.is_set()):
            try:
                self.unsent = self.unsent or self.fill_in()
                if self.unsent:
                    assignment, labels = self.unsent
                    self.send(assignment, labels).raise_for_status()
                    self.acknowledged[assignment], self.unsent = list(labels.values()), None
            except (httpx.HTTPError, AssertionError):  # MarketWorker asserts that its pages load.
                self.refusals += 1


class LinkVoter(Voter):
    def __init__(self, seed, site, study):
        super().__init__(seed)
        self.http = new_client(base_url=site)
        self.visitor = Visitor(client=self.http, path=self.http.post(study.path).url.path)

    def fill_in(self):
        if not self.visitor.assignment:
            self.visitor.reload()
        form = self.visitor.form(self.draw.choice)
        assignment = form.pop("assignment")
        return assignment and (int(assignment), form)

    def send(self, assignment, labels):
        return self.visitor.send({"assignment": assignment, **labels})


class PaidVoter(Voter):
    """Does only as many HITs as it is allowed, so that there is new work to pay for throughout."""

    allowed = 2

    def __init__(self, seed, site):
        super().__init__(seed)
        self.worker = MarketWorker(site)

    def fill_in(self):
        task = len(self.acknowledged) < self.allowed and self.worker.accept_next()
        return task and (task.assignment_id, answers(task.html, self.draw.choice))

    def send(self, assignment, labels):
        return self.worker.submit(assignment, labels)
