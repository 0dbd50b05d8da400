"""What goes on while things break: votes by link, a paid study on the marketplace, and training."""

from collections import Counter

from django.db import transaction

from crowds import decisions
from crowds.models import Entry
from crowds.publishing import propose, publish
from crowds.syncing import start_sync
from jobs.models import Job
from modeling.runs import start_run
from tests.faults.voters import LinkVoter, PaidVoter
from tests.modeling.planted import planted_texts
from tests.support.services import until
from tests.support.studies import text_study

PATIENCE = 120


class Traffic:
    def __init__(self, site):
        self.site = site
        self.study = text_study(12_000, "by-link", items_per_page=2)
        self.paid_study = text_study(48, "paid", items_per_page=2)
        self.dataset = planted_texts()
        self.by_link, self.paid, self.runs = [], [], []
        # By the marketplace's id of a worker, in cents.
        self.bonuses = Counter()
        self.rounds = 0

    def start(self):
        """There are more workers than seats on a page, so they compete for each."""
        self.by_link = [LinkVoter(seed, self.site, self.study) for seed in range(4)]
        self.paid = [PaidVoter(seed, self.site) for seed in range(4)]
        self.publication, quote = propose(self.paid_study, "mturk")
        publish(self.publication, quote)
        for voter in self.by_link + self.paid:
            voter.start()

    def pages_acknowledged(self):
        return sum(len(voter.acknowledged) for voter in self.by_link)

    def hits_acknowledged(self):
        return sum(len(voter.acknowledged) for voter in self.paid)

    def wait_for_votes(self):
        """Until each voter has had another page acknowledged."""
        before = {voter: len(voter.acknowledged) for voter in self.by_link}
        until(lambda: all(len(voter.acknowledged) > count for voter, count in before.items()), PATIENCE)

    def train(self):
        self.runs.append(start_run(self.dataset, "svm"))

    def pay(self):
        """Approve what has been handed in, and give each worker some bonuses. Returns as the calls go out."""
        handed_in = max(self.hits_acknowledged(), 1)
        self.sync_until(lambda: self.publication.submissions.count() >= handed_in)
        self.rounds += 1
        with transaction.atomic():
            for worker in self.paid_study.workers.all():
                for cents in (1, 2):
                    decisions.bonus([worker], cents, f"Round {self.rounds}")
                    self.bonuses[worker.outside_id] += cents
            decisions.approve(self.publication.submissions.all())
            waiting = self.unsent()
        for voter in self.paid:
            voter.allowed += 1
        self.sync_until(lambda: self.unsent() < waiting)

    def unsent(self):
        return self.publication.entries.filter(state__in=Entry.OPEN).count()

    def sync_until(self, check):
        """Asks for each sync at once, which is quicker than the schedule."""
        until(lambda: check() or not start_sync(self.publication), PATIENCE)

    def finish(self):
        """Stop voting, and wait until all work is fetched and paid, and every job has ended."""
        for voter in self.by_link + self.paid:
            voter.finishing.set()
        until(lambda: not any(voter.is_alive() for voter in self.by_link + self.paid), PATIENCE)

        def all_paid():
            decisions.approve(self.publication.submissions.all())
            approved = self.publication.submissions.filter(status="approved").count()
            return approved >= self.hits_acknowledged() and not self.unsent()

        # The schedule alone must get there.
        until(all_paid, PATIENCE)
        until(lambda: not Job.objects.filter(state__in=Job.UNFINISHED), PATIENCE)

    def abandon(self):
        for voter in self.by_link + self.paid:
            voter.abandoned.set()
