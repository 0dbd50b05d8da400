"""What people do on their own pages, whether they came by link, by invitation or from Prolific."""

import re

from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import rule

from annotation.models import Assignment
from crowds.models import Submission
from tests.stateful.base import Install, in_round, labels, pick, picks
from tests.support.media import shown_in, statuses_of
from tests.support.studies import Visitor, expire_leases


def texts_on(html):
    return re.findall(r'class="post[^>]*>(Question [^<]*)', html)


def texts_of(visitor):
    return in_round(texts_on(visitor.reply.text), Assignment.objects.get(id=visitor.assignment).page.round)


def relabelled(form, label):
    """With a reason and a span too, which count only where the study asks for them."""
    answers = {"": label, "-2": "Because.", "-3": f'[[0, 5, "{label}"]]'}
    return form | {name + ending: sent for name in form if name[0] == "q" for ending, sent in answers.items()}


def id_of(visitor):
    return int(visitor.path.split("-")[1])


class Workers(Install):
    @rule()
    def arrive(self):
        if self.model.state == "open":
            self.visitors.append(Visitor(self.study))
            self.open_a_page(self.visitors[-1])

    @rule(label=labels)
    def someone_new_does_all_they_can(self, label):
        self.arrive()
        self.work(-1, 12, label)

    @rule(number=picks, pages=st.integers(0, 3), label=labels)
    def work(self, number, pages, label):
        if visitor := pick(self.visitors, number):
            for _ in range(pages):
                if not self.open_a_page(visitor):
                    return
                self.submit(visitor, relabelled(visitor.form(), label), texts_of(visitor))
            self.open_a_page(visitor)

    @rule(number=picks, label=labels)
    def send_an_old_page(self, number, label):
        """It may be overdue, skipped, or already sent from another device."""
        if old := pick(self.old_forms[::-1], number):
            visitor, form, texts = old
            self.submit(visitor, relabelled(form, label), texts)

    @rule(number=picks, label=labels, steps=st.integers(0, 2), now=st.booleans())
    def go_back(self, number, label, steps, now):
        """Open an earlier page, and change it at once or leave the tab open."""
        if not (visitor := pick(self.visitors, number)):
            return
        self.model.synced, query = False, "?page=last"
        for _ in range(steps + 1):
            visitor.reply = visitor.client.get(visitor.path + query)
            if not (edits := re.search(r'name="edits" value="(\d+)"', visitor.reply.text)):
                return
            self.old_edits.append((visitor, visitor.form() | {"edits": edits[1]}, texts_of(visitor)))
            query = next(iter(re.findall(r'href="(\?page=\d+)"', visitor.reply.text)), query)
        if now:
            self.send_an_edit(0, label)

    @rule(number=picks, again=st.booleans())
    def vote_and_think_again(self, number, again):
        """Several steps in one, since few random orders would change an answer."""
        self.work(number, 1, "RQ")
        self.go_back(number, "IQ", 0, now=True)
        if again:
            self.send_an_edit(0, "RQ")

    @rule(number=picks, label=labels)
    def send_an_edit(self, number, label):
        """It may be stale, a repeat, or come after the study has closed or the work was paid."""
        if not (old := pick(self.old_edits[::-1], number)):
            return
        visitor, form, texts = old
        who, self.model.synced = id_of(visitor), False
        is_paid = Submission.objects.filter(worker=who, status="approved").exists()
        if visitor.send(relabelled(form, label)).status_code == 200:
            for text in (text for text in texts if self.model.answers[who, text] != label):
                assert not is_paid and self.model.state not in ("closed", "archived"), (
                    "final work was changed"
                )
                assert text[0] == self.model.round, "a closed round's work was changed"
                self.model.replaced.append((who, text, self.model.answers[who, text]))
                self.model.answers[who, text] = label

    @rule(number=picks, part=st.sampled_from(["survey_before", "survey_after"]), age=st.integers(20, 21))
    def send_a_survey(self, number, part, age):
        if visitor := pick(self.visitors, number):
            self.answer_the_survey(visitor, part, age)

    def answer_the_survey(self, visitor, part, age):
        self.model.synced = False
        if visitor.send({"survey": part, "s1": age, "s2": age}).status_code == 200:
            assert self.model.surveys.setdefault((id_of(visitor), part), age) == age

    @rule(number=picks)
    def skip(self, number):
        if (visitor := pick(self.visitors, number)) and self.open_a_page(visitor):
            visitor.skip()

    @rule(number=picks)
    def go_back_to_skipped_pages(self, number):
        if visitor := pick(self.visitors, number):
            self.model.synced = False
            visitor.send({"revisit": "1"})

    @rule()
    def time_passes(self):
        self.model.synced = False
        expire_leases()

    def open_a_page(self, visitor):
        self.model.synced = False
        visitor.reload()
        for button in ("consent", "start", "start"):
            if f'<button class="primary" name="{button}"' in visitor.reply.text:
                visitor.send({button: "1"})
        if survey := re.search(r'name="survey" value="(\w+)"', visitor.reply.text):
            self.answer_the_survey(visitor, survey[1], 20)
        assert visitor.reply.status_code in (200, 403)
        if visitor.assignment:
            self.old_forms.append((visitor, visitor.form(), texts_of(visitor)))
            assert "secret.jpg" not in visitor.reply.text
            assert statuses_of(shown_in(visitor.reply.text)[:1]) <= {200}, "a page lacks its image"
        return visitor.assignment

    def submit(self, visitor, form, texts):
        study, self.model.synced = self.study, False
        running = study.assignments.filter(state="leased", expires_at__gt=timezone.now())
        has_closed = self.model.state in ("closed", "archived") or any(n < study.round for n, _ in texts)
        is_over = has_closed and not running.filter(id=form["assignment"])
        before, status = study.all_votes.count(), visitor.send(form).status_code
        assert status in (200, 403, 409, 422), "a worker's page was lost without a word"
        assert not is_over or study.all_votes.count() == before, "a closed study took a vote"
        if status == 200:
            for position, text in enumerate(texts, 1):
                label = form[f"q{position}"]
                first = self.model.answers.setdefault((id_of(visitor), text), label)
                assert first == label, "different answers were acknowledged"
