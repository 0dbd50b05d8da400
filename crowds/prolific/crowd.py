import math
import secrets
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import F, Sum

from annotation.address import public_address
from annotation.work import seats
from crowds.base import Crowd, Option, Quote
from crowds.ledger import intend
from crowds.models import Entry, Publication, Submission
from crowds.money import from_decimal, written
from crowds.prolific import participants, terms
from crowds.prolific.calls import Calls
from crowds.prolific.client import Client
from crowds.submissions import KnownSubmissions
from errors import UserError
from jobs.progress import Progress

Action = Entry.Action
ORDERS = (Action.DRAFT, Action.EXTEND)
SWITCHES = (Action.PUBLISH, Action.PAUSE, Action.RESUME, Action.STOP)


class Prolific(Crowd):
    OPTIONS = {
        "pages": Option(0, "pages for each participant; about ten minutes' worth if left out"),
        "minutes": Option(0, "the time that they will take; estimated if left out"),
        "wage": Option("", "the hourly wage to meet, such as 12.00; Prolific's minimum if left out"),
        "project": Option("", "the Prolific project's id, if you have more than one"),
    }
    SHORTEST_REJECTION = 100
    CAN_BLOCK = False

    @staticmethod
    def endpoint(name: str | None) -> str:
        return (name or settings.TURNOUT_PROLIFIC_ENDPOINT).rstrip("/")

    @cached_property
    def client(self) -> Client:
        return Client(self.publication.endpoint)

    @cached_property
    def calls(self) -> Calls:
        return Calls(self.publication, self.client)

    def quote(self) -> Quote:
        study, publication = self.study, self.publication
        if not publication.pk:
            self._settle_terms()
        options, (least, recommended) = publication.options, terms.WAGES[study.currency]
        balance = self.client.get(f"workspaces/{options['workspace']}/balance")
        if balance.get("currency_code") != study.currency:
            raise UserError(
                f"{study} is in {study.currency}, and the account is in {balance.get('currency_code')}."
            )
        by_page = study.reward * options["pages"]
        by_hour = math.ceil(from_decimal(options["wage"]) * options["minutes"] / 60) if options["wage"] else 0
        reward = publication.reward or max(by_page, by_hour, math.ceil(least * options["minutes"] / 60))
        places = max(self._needed() - self._vacant(), 0)
        total = self.client.write(
            "study-cost-calculator", {"reward": reward, "total_available_places": max(places, 1)}
        )
        fee = publication.fee or math.ceil(total["total_cost"] / max(places, 1)) - reward

        def money(amount: float) -> str:
            return written(round(amount), study.currency)

        hours = options["minutes"] / 60
        notes = [
            f"At an estimated {options['minutes']} minutes that is {money(reward / hours)} an hour. "
            f"Prolific's minimum is {money(least)}, and it recommends {money(recommended)}."
        ]
        if reward > by_page:
            notes.append(
                f"The study's {money(study.reward)} a page would be only {money(by_page / hours)} an hour, "
                f"so the reward is raised from {money(by_page)} to {money(reward)}."
            )
        summary = f"{places:,} participants who do {options['pages']} pages"
        further = terms.further_places(study, options["pages"])
        return Quote(places, reward, fee, balance.get("available_balance") or 0, summary, notes, further)

    def bonus_fee(self, amount: int) -> int:
        """An estimate, until Prolific names the fee."""
        return round(amount * self.publication.fee / self.publication.reward)

    def open_places(self) -> int:
        return 0 if self.publication.state == Publication.State.STOPPED else self._vacant()

    def order(self, most: int, reopen: bool) -> None:
        """Also pauses the study while there is no work for a newcomer, and starts it again when there is."""
        publication, needed = self.publication, self._needed()
        refused = publication.entries.filter(action__in=[*ORDERS, *SWITCHES], state=Entry.State.FAILED)
        if reopen:
            refused.update(state=Entry.State.CANCELLED)
        elif refused.exists():
            return
        if (more := min(needed - self._vacant(), most)) > 0:
            created = publication.entries.filter(
                action=Action.DRAFT, state__in=[*Entry.OPEN, Entry.State.DONE]
            ).exists()
            self._intend(Action.EXTEND if created else Action.DRAFT, more)
        if publication.state != Publication.State.OPEN:
            return
        last = self._last_switch()
        if needed and last != Action.PUBLISH and last != Action.RESUME:
            self._intend(Action.RESUME if last else Action.PUBLISH)
        elif not needed and self._vacant() and last in (Action.PUBLISH, Action.RESUME):
            self._intend(Action.PAUSE)

    def halt(self, action: str) -> None:
        """Prolific deletes only drafts, so deleting stops."""
        waiting = self.publication.entries.filter(state=Entry.State.INTENDED)
        waiting.filter(action__in=[*ORDERS, Action.PUBLISH, Action.RESUME]).update(
            state=Entry.State.CANCELLED
        )
        if self._last_switch():
            self._intend(Action.PAUSE if action == Action.PAUSE else Action.STOP)

    def fetch(self, progress: Progress, thorough: bool) -> None:
        publication = self.publication
        if not publication.remote_id:
            return
        progress(0, "Fetching submissions")
        listed = list(
            self.client.listed(
                "submissions", study=publication.remote_id, page_size=100, ordering="started_at"
            )
        )
        with seats.locked(self.study.id):
            known = KnownSubmissions(publication.submissions.all())
            for remote in listed:
                submission = known.get(remote["id"]) or participants.enrol(
                    publication, remote["id"], remote["participant_id"]
                )
                participants.follow(submission, remote)

    def send(self, entry: Entry) -> str:
        self.publication.refresh_from_db(fields=["remote_id", "places"])
        return self.calls.send(entry)

    def look_up(self, entries: Sequence[Entry]) -> dict[int, str | None]:
        """No call tells whether a bonus is on its way. Until it shows, only a person can decide."""
        paying = [entry for entry in entries if entry.action == Action.BONUS and entry.remote_id]
        arrived = {entry.id: "" for entry in paying if self.calls.bonus_arrived(entry)}
        return {entry.id: None for entry in entries if entry not in paying} | arrived

    def concluded(self, entry: Entry, made: str) -> None:
        if entry.state == Entry.State.DONE and entry.action in ORDERS:
            row = Publication.objects.filter(id=self.publication.id)
            row.update(places=F("places") + entry.places, **{"remote_id": made} if made else {})
            self.publication.refresh_from_db(fields=["remote_id", "places"])

    def _intend(self, action: str, places: int = 0) -> None:
        publication = self.publication
        money = {"amount": places * publication.reward, "fee": places * publication.fee}
        intend(publication, f"{action}:{publication.entries.count()}", action, places=places, **money)

    def _last_switch(self) -> str | None:
        made = self.publication.entries.filter(action__in=SWITCHES, state__in=[*Entry.OPEN, Entry.State.DONE])
        return made.order_by("id").values_list("action", flat=True).last()

    def _vacant(self) -> int:
        """Prolific itself reopens the place of a submission that is returned, timed out or rejected."""
        if not self.publication.pk:
            return 0
        ordered = self.publication.entries.filter(
            action__in=ORDERS, state__in=[*Entry.OPEN, Entry.State.DONE]
        )
        taken = self.publication.submissions.filter(status__in=Submission.COSTING).count()
        return max((ordered.aggregate(total=Sum("places"))["total"] or 0) - taken, 0)

    def _needed(self) -> int:
        busy = self.study.workers.filter(
            submissions__publication_id=self.publication.pk or 0,
            submissions__status=Submission.Status.WORKING,
            finished=False,
            blocked=False,
            excluded=False,
        ).exclude(stage="failed quiz")
        return terms.places_needed(self.study, self.publication.options["pages"], list(busy))

    def _settle_terms(self) -> None:
        """Fill in the options that were left out."""
        study, options = self.study, self.publication.options
        if study.currency not in terms.WAGES:
            raise UserError(
                f"Prolific pays in {' or '.join(terms.WAGES)}, and {study} is priced in {study.currency}."
            )
        if options["pages"] < 0 or options["minutes"] < 0:
            raise UserError("Pages and minutes cannot be negative.")
        local = urlsplit(self.publication.endpoint).hostname in ("127.0.0.1", "localhost")
        if not public_address().startswith("https://") and not local:
            raise UserError("Participants need a public https address: set TURNOUT_URL.")
        projects = {
            project["id"]: (workspace["id"], f"{project['id']} ({workspace['title']}: {project['title']})")
            for workspace in self.client.listed("workspaces")
            for project in self.client.listed(f"workspaces/{workspace['id']}/projects")
        }
        project = options["project"] or (next(iter(projects)) if len(projects) == 1 else "")
        if project not in projects:
            names = ", ".join(name for _, name in projects.values())
            raise UserError(f"Name the project that pays: {names or 'the account has none'}.")
        terms.filters(study, self.client)
        pages = terms.pages_each(study, options["pages"])
        options.update(
            project=project,
            workspace=projects[project][0],
            pages=pages,
            minutes=options["minutes"] or terms.minutes(study, pages),
            code=secrets.token_hex(4).upper(),
        )
