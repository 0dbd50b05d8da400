"""Publishing and paying, and what happens at the crowds meanwhile."""

import re

from hypothesis import strategies as st
from hypothesis.stateful import rule

from crowds.models import Entry, Hit, Submission
from marketplace import earnings
from marketplace.models import Payout, Worker
from tests.crowds.hits import answers
from tests.stateful.base import Install, in_round, labels, pick, picks, ways
from tests.stateful.workers import texts_on
from tests.support.forms import Tab
from tests.support.marketplace import MarketWorker
from tests.support.studies import Visitor

crowds = st.sampled_from(["mturk", "prolific"])
REASON = "Both attention checks were failed, though each said in plain words which answer to choose. " * 2


class Crowds(Install):
    @rule()
    def sync_the_crowds(self):
        self.sync()

    @rule(crowd=crowds, way=ways, then_sync=st.booleans())
    def publish(self, crowd, way, then_sync):
        query = {"prolific": "?pages=2", "mturk": "?form=external" if self.study.task.media else ""}[crowd]
        tab = self.tab(f"crowds/{crowd}/publish/{query}", way)
        if (result := self.press(tab, way, "Publish for")) and result.path.endswith("/crowds/"):
            dollars, cents = re.search(r"Publish for[^$]*\$(\d+)\.(\d\d)", tab.text).groups()
            self.model.confirmed[crowd] += int(dollars + cents)
            if crowd == "mturk":
                self.model.rounds_on_hits.add(tab.seen.round)
        if then_sync:
            self.sync()

    @rule(
        crowd=crowds, buttons=st.sampled_from(["Pause", "Stop", "Stop,Delete"]), way=ways, now=st.booleans()
    )
    def halt(self, crowd, buttons, way, now):
        for button in buttons.split(","):
            self.press(self.tab("crowds/", way), way, button, f"/{crowd}/")
        if now:
            self.sync()

    @rule(crowd=crowds, hold=st.booleans(), label=labels)
    def paid_work_comes_in(self, crowd, hold, label):
        """Several steps in one, since few random orders would get as far as work to decide on."""
        self.open_the_study()
        self.publish(crowd, "fresh", then_sync=True)
        if crowd == "mturk":
            self.work_on_hits(3, 1, label, hold)
        else:
            self.come_from_prolific(2, label, "done")
        self.sync()

    @rule(
        how=st.sampled_from(["Pause", "Stop", "Stop,Delete"]),
        crowd=crowds,
        pages=st.integers(0, 3),
        now=st.booleans(),
    )
    def halt_work_by_link_and_resume(self, how, crowd, pages, now):
        self.halt(crowd, how, "fresh", now)
        self.arrive()
        self.work(-1, pages, "RQ")
        self.publish(crowd, "fresh", then_sync=True)

    def work_to_decide(self, number):
        undecided = Submission.objects.filter(status="submitted").order_by("id")
        if not undecided.exists():
            self.paid_work_comes_in(["mturk", "prolific"][number % 2], False, "RQ")
        return pick(undecided, number)

    @rule(way=ways, then_sync=st.booleans())
    def approve_all(self, way, then_sync):
        tab, approvals = self.tab("review/", way), Entry.objects.filter(action="approve")
        before = approvals.count()
        if self.press(tab, way, "Approve all"):
            listed = int(re.search(r"Approve all (\d+)", tab.text)[1])
            assert approvals.count() - before <= listed, "more was approved than the button said"
        if then_sync:
            self.sync()

    @rule(number=picks, way=ways)
    def reject(self, number, way):
        if work := self.work_to_decide(number):
            name = work.worker.pseudonym
            asked = self.press(self.tab("review/"), "fresh", "Reject", worker=name, reason=REASON)
            if asked and "<h2>Reject" in asked.text:
                self.press(asked, way, "Reject", submission=work.id)
            self.sync()

    @rule(number=picks)
    def overturn_a_rejection(self, number):
        if not Submission.objects.filter(status="rejected").exists():
            self.reject(2 * number, "fresh")
        if work := pick(
            Submission.objects.filter(status="rejected").exclude(hit=None).order_by("id"), number
        ):
            self.model.confirmed["mturk"] += work.publication.price
            self.command("review", "study", "--approve", work.remote_id)

    @rule(number=picks, way=ways)
    def pay_a_bonus(self, number, way):
        if work := pick(Submission.objects.exclude(remote_id__startswith="erased").order_by("id"), number):
            typed = {"worker": work.worker.pseudonym, "amount": "0.07", "reason": "Thanks"}
            self.press(self.tab("review/", way), way, "Pay the bonus", **typed)
            assert Entry.objects.filter(action="bonus", submission__worker=work.worker).count() <= 1

    @rule(button=st.sampled_from(["Record as paid", "Record this list"]), undo=st.booleans(), way=ways)
    def record_a_payout(self, button, undo, way):
        def accounts():
            return earnings.accounts(Worker.objects.order_by("id"))

        if not earnings.unpaid():
            self.paid_work_comes_in("mturk", False, "RQ"), self.approve_all("fresh", then_sync=True)
        self.client.get("/marketplace/payouts.csv")
        before = accounts()
        recorded = self.press(Tab(self.client, "/marketplace/"), way, button)
        assert all(account.paid <= account.earned for account in accounts())
        if recorded and undo:
            paid = sum(account.paid for account in accounts())
            latest = Payout.objects.filter(state="paid").order_by("recorded_at", "id").last()
            self.press(recorded, way, "Undo")
            assert sum(account.paid for account in accounts()) == paid - latest.amount
        assert [account.earned for account in accounts()] == [account.earned for account in before]

    @rule(number=st.integers(0, 3), hits=st.integers(0, 4), label=labels, hold=st.booleans())
    def work_on_hits(self, number, hits, label, hold):
        self.model.synced = False
        if number >= len(self.hit_workers):
            self.hit_workers.append(MarketWorker(self.site))
        worker = self.hit_workers[min(number, len(self.hit_workers) - 1)]
        for done in range(hits + hold):
            if not (task := worker.accept_next()):
                return
            self.held_hits = [
                held for held in self.held_hits if held[1].hit_id != task.hit_id or held[0] != worker
            ]
            self.held_hits.append((worker, task))
            if done < hits:
                self.let_go_of_a_hit(-1, label)

    @rule(number=picks, label=st.sampled_from(["IQ", "RQ", "Nonsense", None]))
    def let_go_of_a_hit(self, number, label):
        """Submit it, or with no label return it."""
        if held := pick(self.held_hits, number):
            self.model.synced = False
            self.held_hits.remove(held)
            worker, task = held
            if not label:
                worker.give_back(task.assignment_id)
                return
            assert worker.submit(
                task.assignment_id, answers(task.html, label) | {"consent": "yes"}
            ).is_success
            texts = in_round(texts_on(task.html), Hit.objects.get(remote_id=task.hit_id).page.round)
            for text in texts if label != "Nonsense" else []:
                assert (worker.worker_id, text) not in self.model.answers, (
                    "one person was paid twice for a page"
                )
                self.model.answers[worker.worker_id, text] = label

    @rule(pages=st.integers(0, 2), label=labels, leaves=st.sampled_from(["done", "done", "RETURNED", None]))
    def come_from_prolific(self, pages, label, leaves):
        if self.prolific.studies and (sent := self.prolific.send_in()):
            entry, url = sent
            self.visitors.append(Visitor(path=self.http.get(url).headers["Location"]))
            self.participants.append(entry)
            self.work(-1, pages, label)
            if leaves:
                self.leave_prolific(-1, leaves)

    @rule(number=picks, how=st.sampled_from(["done", "RETURNED", "TIMED-OUT"]))
    def leave_prolific(self, number, how):
        if entry := pick(self.participants, number):
            self.model.synced = False
            self.participants.remove(entry)
            self.prolific.complete(entry) if how == "done" else entry.update(status=how)

    @rule(action=st.sampled_from(["PAUSE", "START", "STOP"]))
    def steer_on_prolifics_own_site(self, action):
        if self.prolific.studies and self.prolific.move(action):
            self.model.synced = False
            if action == "START":  # Whoever does that has agreed to the places that it has.
                self.model.confirmed["prolific"] = max(self.model.confirmed["prolific"], self.prolific.cost())
