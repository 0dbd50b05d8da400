"""What must hold after every step."""

import json
from collections import Counter

from hypothesis.stateful import invariant

from annotation.models import Edit
from crowds import ledger
from crowds.models import Hit, Submission
from marketplace import earnings
from marketplace import models as market
from operations.invariants import broken_invariants
from tests.stateful.base import REWARD, Install


class Invariants(Install):
    @invariant()
    def the_study_is_as_the_model_has_it(self):
        study, model = self.study, self.model
        assert (study.state, study.votes_per_item, study.round) == (model.state, model.quota, model.round)

    @invariant()
    def no_acknowledged_answer_is_lost_and_none_is_made_up(self):
        stored = {}
        for vote in self.study.all_votes.select_related("worker", "item"):
            who = vote.worker.outside_id if vote.worker.crowd in ("mturk", "import") else vote.worker_id
            stored[who, (vote.round, vote.item.fields["text"])] = vote.answers["label"]
            assert vote.answers["label"] == "RQ" or "why" not in vote.answers, (
                "an unasked question has an answer"
            )
            marked = [{"start": 0, "end": 5, "label": vote.answers["label"]}]
            assert vote.answers.get("marks") in (None, marked), "the spans are from another sending"
        assert stored.items() <= self.model.answers.items()
        on_hits = {worker.worker_id for worker in self.hit_workers}
        missing = {who for who, _ in self.model.answers.keys() - stored.keys()}
        assert missing <= (set() if self.model.synced else on_hits)

    @invariant()
    def every_edit_and_survey_is_kept(self):
        edits = Edit.objects.order_by("id").values_list(
            "worker_id", "round", "item__fields__text", "answers__label"
        )
        assert [(who, (number, text), label) for who, number, text, label in edits] == self.model.replaced
        surveys = self.study.workers.values_list("id", "surveys")
        stored = {
            (who, part): sent["answers"][part] for who, parts in surveys for part, sent in parts.items()
        }
        assert stored == self.model.surveys

    @invariant()
    def nobody_votes_without_consent(self):
        voters = self.study.workers.filter(votes__assignment__isnull=False, consented_at=None)
        assert not (self.study.consent and voters.exists())

    @invariant()
    def no_item_is_over_its_quota_and_no_vote_is_late_beside_a_free_seat(self):
        study = self.study
        assert max(self.counted().values(), default=0) <= self.model.quota
        # A file's late vote stays late when its worker is excluded, and waits for no seat.
        waiting = study.votes.filter(status="late", worker__excluded=False).exclude(
            assignment__withdrawn="late"
        )
        has_room = {item for page in study.work_pages.filter(free_seats__gt=0) for item in page.item_ids}
        assert not has_room & set(waiting.values_list("item_id", flat=True))

    @invariant()
    def nothing_is_bought_beyond_what_was_confirmed(self):
        on_offer = {hit.code: hit.available + hit.pending for hit in market.Hit.objects.all()}
        owed = market.Assignment.objects.filter(state__in=["Submitted", "Approved"]).count()
        assert (owed + sum(on_offer.values())) * REWARD <= self.model.confirmed["mturk"]
        assert self.prolific.cost() <= self.model.confirmed["prolific"]
        counted, offered = self.counted(), Counter()
        earlier = Hit.objects.filter(page__round__lt=self.model.round).values_list("remote_id", flat=True)
        still_open = [hit for hit in market.Hit.objects.all() if hit.available and hit.code in earlier]
        assert not (self.model.synced and still_open), "a closed round is on offer"
        for hit in Hit.objects.filter(page__purpose="work", page__round=self.model.round).select_related(
            "page"
        ):
            offered[hit.page] += on_offer.get(hit.remote_id, 0)
        for page, places in offered.items():
            assert (
                places + max(counted[item] for item in page.item_ids) <= page.votes_wanted <= self.model.quota
            )

    @invariant()
    def the_ledger_matches_the_crowds(self):
        at_the_crowd = {
            "mturk": sum(account.earned for account in earnings.accounts(market.Worker.objects.all())),
            "prolific": sum(amount for _, amount in self.prolific.payments),
        }
        for publication in self.study.publications.all():
            payments = publication.entries.filter(action__in=["approve", "bonus"], state="done")
            assert sum(entry.amount for entry in payments) == at_the_crowd[publication.crowd]
            assert ledger.paid(publication) >= at_the_crowd[publication.crowd]

    @invariant()
    def a_crowd_recruits_exactly_when_turnout_says_so(self):
        if not self.model.synced:
            return
        recruiting = {
            "mturk": any(hit.available for hit in market.Hit.objects.all()),
            "prolific": any(study["status"] == "ACTIVE" for study in self.prolific.studies),
        }
        for publication in self.study.publications.all():
            # A decision may be refused, if the work has been returned meanwhile.
            assert not publication.entries.filter(state="failed", submission=None).exists()
            if publication.state != "open" or self.model.state != "open":
                assert not recruiting[publication.crowd]
            elif publication.crowd == "prolific" and self.prolific_idles_beside_work():
                # The other crowd's sync may have freed the seat, after this one's.
                self.sync()
                assert not self.prolific_idles_beside_work()

    @invariant()
    def the_stored_report_equals_a_fresh_one(self):
        stored = json.loads(self.client.get("/studies/study/report.json").content)
        assert stored == self.command("report", "study")

    @invariant()
    def doctor_finds_nothing(self):
        assert list(broken_invariants()) == []

    def counted(self):
        return Counter(self.study.votes.filter(status="counted").values_list("item_id", flat=True))

    def prolific_idles_beside_work(self):
        if not self.prolific.vacant() or self.prolific.study["status"] in ("ACTIVE", "PUBLISHING"):
            return False
        someone_may_do_it = Submission.objects.filter(status="working").exists()
        return self.study.work_pages.filter(free_seats__gt=0).exists() and not someone_may_do_it
