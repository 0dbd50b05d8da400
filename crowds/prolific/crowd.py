"""A study on Prolific. Each sync reads its status there, and steers it towards what the researcher asked for."""

import math
import secrets
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import F, Sum

from annotation.address import public_address
from annotation.models import Study
from annotation.plurals import counted
from annotation.studies import audit
from annotation.studies.locking import locked
from crowds import states
from crowds.base import Crowd, Option, Quote
from crowds.ledger import cancel_intended, intend
from crowds.models import Entry, Publication, Submission
from crowds.money import from_decimal, written
from crowds.prolific import participants, terms
from crowds.prolific.calls import ORDERS, RECRUITING, Calls
from crowds.prolific.client import Client
from crowds.submissions import KnownSubmissions
from errors import UserError
from jobs.progress import Progress

Action = Entry.Action
State = Publication.State
SWITCHES = (Action.PUBLISH, Action.PAUSE, Action.RESUME, Action.STOP)


class Prolific(Crowd):
    OPTIONS = {
        "pages": Option(0, "pages for each participant; about ten minutes' worth if left out"),
        "minutes": Option(0, "the time that they will take; estimated if left out"),
        "wage": Option("", "the hourly wage to meet, such as 12.00; Prolific's minimum if left out"),
        "project": Option("", "the Prolific project's id, if you have more than one"),
    }
    SHORTEST_REJECTION = 100
    CAN_BLOCK = HANDS_OUT_WORK = CAN_OVERTURN = False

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
        elif publication.round != study.round:
            terms.require_same_work(study, publication)
        options, (least, recommended) = publication.options, terms.WAGES[study.currency]
        balance = self.client.get(f"workspaces/{options['workspace']}/balance")
        if balance.get("currency_code") != study.currency:
            raise UserError(
                f"{study} is in {study.currency}, and the account is in {balance.get('currency_code')}."
            )
        by_page = study.reward * options["pages"]
        by_hour = math.ceil(from_decimal(options["wage"]) * options["minutes"] / 60) if options["wage"] else 0
        reward = publication.reward or max(by_page, by_hour, math.ceil(least * options["minutes"] / 60))
        if publication.remote_id:
            publication.remote_state = self.calls.study()["status"]
        needed = self._needed()
        if publication.remote_state == "COMPLETED" and publication.state != State.OPEN and not needed:
            raise UserError(
                f"{study} needs no further participant now, so it stays stopped on Prolific, "
                "which restarts a study only when it gains a place. Resume it if work is returned or rejected."
            )
        places = self._more(needed) + self._revived(needed)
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
        if publication.remote_state == "COMPLETED" and self._vacant() >= needed > 0:
            notes.append("Prolific restarts a stopped study only when it gains a place, so this adds one.")
        if publication.round != study.round:
            notes.append(
                "It is the same study on Prolific, so those who took part in an earlier round cannot again."
            )
        if (pages := terms.pages_each(study, options["pages"])) < options["pages"]:
            notes.append(f"The reward was set for {options['pages']:,} pages, and stays the same for fewer.")
        summary = f"{counted(places, 'participant')} for {counted(pages, 'page')} each"
        further = terms.further_places(study, options["pages"])
        return Quote(places, reward, fee, balance.get("available_balance") or 0, summary, notes, further)

    def bonus_fee(self, amount: int) -> int:
        """An estimate, until Prolific names the fee."""
        return round(amount * self.publication.fee / self.publication.reward)

    def open_places(self) -> int:
        return 0 if self.publication.state == Publication.State.STOPPED else self._vacant()

    def is_recruiting(self) -> bool:
        return self.publication.remote_state in RECRUITING

    def order(self, most: int, reopen: bool) -> None:
        """Also pauses the study while there is no work for a newcomer, and starts it again when there is."""
        entries, status, needed = self.publication.entries, self.publication.remote_state, self._needed()
        refused = entries.filter(action__in=[*ORDERS, *SWITCHES], state=Entry.State.FAILED)
        if reopen:
            refused.update(state=Entry.State.CANCELLED)
            cancel_intended(self, Action.PAUSE, Action.STOP)
            most -= self._revived(needed)
        elif refused.exists() or self._is_waiting():
            return
        self._add_places(min(self._more(needed), most))
        if not self._vacant():
            return
        is_idle = status in ("", "UNPUBLISHED", "PAUSED", "AWAITING REVIEW", "COMPLETED")
        if needed and (is_idle or self.publication.state != State.OPEN):
            never_published = status in ("", "UNPUBLISHED") and not self._stands(Action.PUBLISH)
            self._intend(Action.PUBLISH if never_published else Action.RESUME)
        elif not needed and status == "ACTIVE":
            self._intend(Action.PAUSE)

    def order_draft(self, most: int) -> None:
        self._add_places(most)

    def halt(self, action: str) -> None:
        """Prolific deletes only drafts, so deleting stops. It is always told, as its own site can start a study."""
        cancel_intended(self, *ORDERS, *SWITCHES)
        if self._stands(Action.DRAFT):
            self._intend(Action.PAUSE if action == Action.PAUSE else Action.STOP)

    def fetch(self, progress: Progress, thorough: bool) -> None:
        publication = self.publication
        if not publication.remote_id:
            return
        progress(0, "Fetching submissions")
        # Read first, so that the submissions hold all the work that its status stands for.
        remote_study = self.calls.study()
        listed = list(
            self.client.listed(
                "submissions", study=publication.remote_id, page_size=100, ordering="started_at"
            )
        )
        with locked(self.study.id) as study:
            known = KnownSubmissions(publication.submissions.all())
            for remote in listed:
                submission = known.get(remote["id"]) or participants.enrol(
                    publication, remote["id"], remote["participant_id"]
                )
                participants.follow(study, submission, remote)
            self._follow(study, remote_study["status"], remote_study["total_available_places"])

    def _follow(self, study: Study, status: str, places: int) -> None:
        """Take up what was done on Prolific's own site, or halt a study that should not be recruiting."""
        publication = self.publication
        publication.refresh_from_db(fields=["state", "remote_state"])
        before = publication.remote_state
        states.observe(publication, status)
        if self._is_waiting():
            return
        if places != publication.places:
            publication.places = places
            publication.save(update_fields=["places"])
        done_there = None
        if status == "COMPLETED" and self._vacant():
            done_there = "stop"
        elif status == "PAUSED" and before not in ("", "PAUSED") and publication.state == State.OPEN:
            done_there = "pause"
        elif status in RECRUITING and publication.state != State.OPEN:
            was_started = before not in ("", *RECRUITING) and publication.state == State.PAUSED
            if was_started and study.state == Study.State.OPEN:
                done_there = "publish"
            elif not publication.entries.filter(action__in=SWITCHES, state=Entry.State.FAILED).exists():
                self.halt(Action.PAUSE if publication.state == State.PAUSED else Action.STOP)
        if done_there and states.move(publication, done_there):
            audit.record(study, f"Found that it is {publication.state} on Prolific's own site")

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

    def _add_places(self, places: int) -> None:
        if places > 0:
            self._intend(Action.EXTEND if self._stands(Action.DRAFT) else Action.DRAFT, places)

    def _stands(self, action: str) -> bool:
        """Whether such a call has been made, or is on its way."""
        return self.publication.entries.filter(
            action=action, state__in=[*Entry.OPEN, Entry.State.DONE]
        ).exists()

    def _is_waiting(self) -> bool:
        """Whether a call that steers the study is still on its way."""
        return self.publication.entries.filter(action__in=[*ORDERS, *SWITCHES], state__in=Entry.OPEN).exists()

    def _vacant(self) -> int:
        """Places that nobody has. Prolific itself frees that of a returned, timed-out or rejected submission."""
        if not self.publication.pk:
            return 0
        on_order = self.publication.entries.filter(action__in=ORDERS, state__in=Entry.OPEN)
        places = self.publication.places + (on_order.aggregate(total=Sum("places"))["total"] or 0)
        return max(places - self.publication.submissions.filter(status__in=Submission.COSTING).count(), 0)

    def _more(self, needed: int) -> int:
        """The places to add. A stopped study restarts only by gaining one."""
        must_gain = needed and self.publication.remote_state == "COMPLETED" and not self._is_waiting()
        return max(needed - self._vacant(), 1 if must_gain else 0)

    def _revived(self, needed: int) -> int:
        """The vacant places that starting the study would put on offer again."""
        is_on_offer = self.is_recruiting() and self.publication.state == State.OPEN
        return self._vacant() if needed and not is_on_offer else 0

    def _needed(self) -> int:
        """How many more participants the free seats call for."""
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
