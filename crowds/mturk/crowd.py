"""One HIT for each page. A HIT holds the page's seats until it ends."""

from collections.abc import Sequence
from functools import cached_property
from urllib.parse import urlsplit

from django.db.models import F, Sum

from annotation.address import public_address
from annotation.models import Page
from annotation.plurals import counted
from annotation.work import seats
from crowds.base import Crowd, NotYet, Option, Quote
from crowds.decisions import blocked_elsewhere
from crowds.ledger import cancel_intended, intend
from crowds.models import Entry, Hit, Publication, Submission
from crowds.money import from_decimal
from crowds.mturk import fetching, questions
from crowds.mturk.calls import Calls
from crowds.mturk.client import MARKETPLACE, Client, endpoint_named
from crowds.mturk.needs import LARGE_HIT, Need, needs_of
from errors import UserError
from jobs.progress import Progress

Action = Entry.Action
LOOPBACK = ("127.0.0.1", "localhost")


class MTurk(Crowd):
    OPTIONS = {
        "form": Option(
            "html", "html is self-contained; external shows our own pages", tuple(questions.FORMS)
        ),
        "days": Option(7, "how long a HIT stays open"),
        "auto_approve_days": Option(3, "when undecided work is approved by itself"),
    }

    endpoint = staticmethod(endpoint_named)

    @property
    def moves_money(self) -> bool:
        return self.publication.endpoint != MARKETPLACE

    @cached_property
    def client(self) -> Client:
        return Client(self.publication.endpoint)

    @cached_property
    def calls(self) -> Calls:
        return Calls(self.publication, self.client)

    def quote(self) -> Quote:
        self._check_options()
        needs = list(needs_of(self.publication, self.study, reopen=True))
        self._check_sizes(
            [need.page for need in needs if need.replace or not (need.hit and need.hit.remote_id)]
        )
        places, reward = (
            sum(need.seats + need.revived for need in needs),
            self.publication.reward or self.study.reward,
        )
        fee = self._fee(reward)
        balance = from_decimal(self.client.call("get_account_balance")["AvailableBalance"])
        notes = (
            ["The built-in marketplace takes no fee and moves no money: it records what you owe each worker."]
            if self.publication.endpoint == MARKETPLACE
            else ["Fees are MTurk's: 20%, or 40% from ten assignments to a HIT."]
        )
        if self.study.max_pages or self.study.round_pages.exclude(purpose__in=Page.PAID).exists():
            notes.append(
                "HITs have no practice, quiz or cap on pages: those apply to links and Prolific only."
            )
        if self.study.stop_early and self.study.votes_per_item >= LARGE_HIT:
            notes.append(f"A HIT that starts small cannot grow past {LARGE_HIT - 1} assignments.")
        further = self.study.round_pages.aggregate(total=Sum("withheld_seats"))["total"] or 0
        summary = f"{counted(len(needs), 'HIT')} with {counted(places, 'assignment')}"
        return Quote(places, reward, fee, balance, summary, notes, further)

    def _fee(self, reward: int) -> int:
        """The fee for an assignment. The ledger knows one for the whole study, so its HITs must all have that."""
        study, publication, small = self.study, self.publication, self.bonus_fee(reward)
        fee = small * (2 if seats.first_seats(study) >= LARGE_HIT else 1)
        if fee != small and study.overlap < 100:
            raise UserError(
                f"MTurk's fee doubles from {LARGE_HIT} votes an item: ask for fewer, or an overlap of 100."
            )
        if publication.round != study.round and fee != publication.fee:
            wanted = "fewer than" if publication.fee == small else "at least"
            raise UserError(
                f"MTurk's fee depends on a HIT's size, so as in round {publication.round}, "
                f"ask for {wanted} {LARGE_HIT} votes an item."
            )
        return fee

    def bonus_fee(self, amount: int) -> int:
        return 0 if self.publication.endpoint == MARKETPLACE else max(1, (amount + 2) // 5)

    def open_places(self) -> int:
        hits = self.publication.hits.filter(replaced=False)
        return hits.aggregate(total=Sum("page__reserved_seats"))["total"] or 0

    def order(self, most: int, reopen: bool) -> None:
        cancel_intended(self, Action.DELETE)
        needs = list(needs_of(self.publication, self.study, reopen))
        most -= sum(need.revived for need in needs)
        for need in needs:
            if need.seats <= most:
                most -= need.seats
                self._order(need)
            elif need.revived:
                self._order(need._replace(seats=0, additional=0))

    def _order(self, need: Need) -> None:
        hit = need.hit
        if hit and need.replace:
            Hit.objects.filter(id=hit.id).update(replaced=True)
        if not hit or need.replace:
            hit = self.publication.hits.create(
                page=need.page, instructions_version=self.study.instructions_version
            )
        seats.reserve(need.page.id, need.seats)
        Hit.objects.filter(id=hit.id).update(counters="")
        if not (hit.remote_id or need.revived):
            self._intend(hit, Action.PUBLISH, need.additional)
            return
        if need.additional:
            self._intend(hit, Action.EXTEND, need.additional)
        self._intend(hit, Action.RESUME)

    def halt(self, action: str) -> None:
        """MTurk has no pause: both expire the HITs, and publishing again revives them."""
        cancel_intended(self, Action.PUBLISH, Action.EXTEND, Action.RESUME)
        for hit in self.publication.hits.exclude(state=Hit.State.DELETED).select_related("page"):
            if hit.state == Hit.State.LIVE or hit.reserved:
                self._intend(hit, Action.STOP)
            if action == Action.DELETE and hit.remote_id:
                self._intend(hit, Action.DELETE)

    def fetch(self, progress: Progress, thorough: bool) -> None:
        fetching.fetch(self.publication, self.client, progress, thorough)

    def send(self, entry: Entry) -> str:
        if (hit := entry.hit) and entry.action != Action.PUBLISH:
            hit.refresh_from_db(fields=["state", "remote_id", "max_assignments"])
            if not hit.remote_id:
                return ""  # The crowd refused to make it, so there is nothing to steer.
        if hit and entry.action == Action.DELETE:
            self.publication.refresh_from_db(fields=["state"])
            undecided = hit.submissions.filter(status=Submission.Status.SUBMITTED)
            # Its answers go with it, so they must all have been fetched.
            if (
                hit.state == Hit.State.LIVE
                or undecided.exists()
                or self.publication.state != Publication.State.STOPPED
            ):
                raise NotYet("A HIT is deleted once it has ended and all of its work is decided.")
        if entry.submission and entry.action == Action.UNBLOCK and blocked_elsewhere(entry.submission.worker):
            Entry.objects.filter(id=entry.id).update(reason="Not sent, since another study still blocks them")
            return ""
        return self.calls.send(entry)

    def look_up(self, entries: Sequence[Entry]) -> dict[int, str | None]:
        return self.calls.look_up(entries)

    def concluded(self, entry: Entry, made: str) -> None:
        if not entry.hit:
            return
        row = Hit.objects.filter(id=entry.hit.id)
        if entry.state != Entry.State.DONE:
            seats.unreserve(self.study, entry.hit.page_id, entry.places)
        elif entry.action == Action.PUBLISH:
            row.update(remote_id=made, state=Hit.State.LIVE, max_assignments=entry.places)
        elif entry.action == Action.EXTEND:
            row.update(max_assignments=F("max_assignments") + entry.places)
        elif entry.action == Action.RESUME and entry.hit.remote_id:
            row.update(state=Hit.State.LIVE)
        elif entry.action == Action.DELETE:
            row.update(state=Hit.State.DELETED)
        row.update(counters="")

    def _intend(self, hit: Hit, action: str, places: int = 0) -> None:
        number = "" if action in (Action.PUBLISH, Action.DELETE) else f":{hit.entries.count()}"
        money = {"amount": places * self.publication.reward, "fee": places * self.publication.fee}
        intend(self.publication, f"{action}:{hit.id}{number}", action, hit=hit, places=places, **money)

    def _check_options(self) -> None:
        options = self.publication.options
        if self.study.currency != "USD":
            raise UserError(f"MTurk pays in USD, and {self.study} is priced in {self.study.currency}.")
        if options["form"] not in questions.FORMS:
            raise UserError(f"The form must be {' or '.join(questions.FORMS)}.")
        if not (1 <= options["days"] <= 365 and 0 <= options["auto_approve_days"] <= 30):
            raise UserError("A HIT stays open for 1 to 365 days, and is approved by itself after 0 to 30.")
        if options["form"] == "html" and self.study.task.media:
            raise UserError(
                f"{self.study} shows images or audio, which do not fit into a self-contained HIT: "
                "set the form to external, so that they come from this server."
            )
        far = self.publication.endpoint != MARKETPLACE and urlsplit(self.client.url).hostname not in LOOPBACK
        if options["form"] == "external" and far and not public_address().startswith("https://"):
            instead = "" if self.study.task.media else ", or use the html form"
            raise UserError(f"The external form needs a public https address: set TURNOUT_URL{instead}.")

    def _check_sizes(self, pages: list[Page]) -> None:
        form = questions.FORMS[self.publication.options["form"]]
        sizes = [size for page in pages if (size := len(form(self.study, page))) > questions.MAX_BYTES]
        if sizes:
            raise UserError(
                f"{len(sizes):,} pages are over the limit of {questions.MAX_BYTES:,} bytes (one "
                f"has {max(sizes):,}): use the external form, or fewer items to a page."
            )
