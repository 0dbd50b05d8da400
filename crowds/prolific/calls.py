"""Each ledger action as calls to Prolific, and how to tell afterwards whether it took effect."""

from typing import Any

from crowds import states
from crowds.base import NoReply, NotYet, Refused
from crowds.models import Entry, Publication, Submission
from crowds.money import as_decimal
from crowds.prolific import terms
from crowds.prolific.client import Client

Action = Entry.Action
ORDERS = (Action.DRAFT, Action.EXTEND)
RECRUITING = ("ACTIVE", "PUBLISHING")
# By action, and by the study's status: Prolific's word for the step. In any other status there is none to take.
_STARTS = {"UNPUBLISHED": "PUBLISH", "PAUSED": "START", "AWAITING REVIEW": "START"}
TRANSITIONS: dict[str, dict[str, str]] = {
    Action.PUBLISH: _STARTS,
    Action.RESUME: _STARTS,
    Action.PAUSE: {"ACTIVE": "PAUSE", "SCHEDULED": "CANCEL_PUBLISH"},
    Action.STOP: {"ACTIVE": "STOP", "PAUSED": "STOP", "SCHEDULED": "CANCEL_PUBLISH"},
}


class Calls:
    def __init__(self, publication: Publication, client: Client) -> None:
        self.publication, self.client = publication, client

    def send(self, entry: Entry) -> str:
        """Every call but a bonus reads the state first, and does nothing if it is already as wanted."""
        if entry.action == Action.DRAFT:
            return (
                self.find_draft()
                or self.client.write("studies", terms.draft(self.publication, self.client, entry.places))[
                    "id"
                ]
            )
        if entry.action in TRANSITIONS:
            self._switch(entry.action)
        elif entry.action == Action.EXTEND:
            self._extend(entry)
        elif entry.action == Action.BONUS:
            self._pay_bonus(entry)
        else:
            self._decide(entry)
        return ""

    def study(self) -> dict[str, Any]:
        """The study as Prolific now has it."""
        return self.client.get(f"studies/{self.publication.remote_id}")

    def _switch(self, action: str) -> None:
        """Start, pause or stop the study, and note the status that this leaves it in."""
        starting, entries = TRANSITIONS[action] is _STARTS, self.publication.entries
        if entries.filter(action__in=ORDERS if starting else [Action.DRAFT], state__in=Entry.OPEN).exists():
            raise NotYet("Prolific has not yet confirmed the study's places.")
        if not self.publication.remote_id:
            if starting:
                raise Refused("The study was never created at Prolific.")
            return
        status = self.study()["status"]
        if word := TRANSITIONS[action].get(status):
            self.client.write(f"studies/{self.publication.remote_id}/transition", {"action": word})
            status = self.study()["status"]
        states.observe(self.publication, status)
        if status == "PUBLISHING" and not starting:
            raise NotYet(f"Prolific is still publishing the study, and cannot {action} it until it has.")

    def _extend(self, entry: Entry) -> None:
        earlier = self.publication.entries.filter(action__in=ORDERS, state__in=Entry.OPEN, id__lt=entry.id)
        if earlier.exists():
            raise NotYet("Prolific has not yet confirmed the earlier places.")
        if not self.publication.remote_id:
            raise Refused("The study was never created at Prolific.")
        # The value is the new total, so sending it twice adds nothing.
        total = self.publication.places + entry.places
        if self.study()["total_available_places"] < total:
            self.client.write(
                f"studies/{self.publication.remote_id}", {"total_available_places": total}, "PATCH"
            )
        states.observe(self.publication, self.study()["status"])

    def find_draft(self) -> str | None:
        studies = self.client.listed(f"projects/{self.publication.options['project']}/studies")
        return next(
            (s["id"] for s in studies if s.get("internal_name") == terms.internal_name(self.publication)),
            None,
        )

    def bonus_arrived(self, entry: Entry) -> bool:
        return self._bonuses_like(entry, self._submission(entry)) > entry.places

    def _decide(self, entry: Entry) -> None:
        remote = self._submission(entry)
        status, approving = remote["status"], entry.action == Action.APPROVE
        if status == ("APPROVED" if approving else "REJECTED"):
            return
        if status in ("ACTIVE", "RESERVED"):
            raise NotYet("The participant has not yet submitted on Prolific.")
        if status != "AWAITING REVIEW":
            raise Refused(f"Cannot {entry.action} a submission that Prolific has as {status.lower()}.")
        rejection = {"action": "REJECT", "message": entry.reason, "rejection_category": "OTHER"}
        self.client.write(
            f"submissions/{remote['id']}/transition", {"action": "APPROVE"} if approving else rejection
        )

    def _pay_bonus(self, entry: Entry) -> None:
        Entry.objects.filter(id=entry.id).update(remote_id="")
        try:
            remote = self._submission(entry)
            if remote["status"] in ("TIMED-OUT", "RETURNED") and not entry.key.startswith("partial:"):
                raise Refused(
                    f"Prolific has this submission as {remote['status'].lower()}, so no bonus was paid."
                )
            # In pounds or dollars here, unlike a reward.
            row = f"{remote['id']},{as_decimal(entry.amount)}"
            batch = self.client.write(
                "submissions/bonus-payments", {"study_id": self.publication.remote_id, "csv_bonuses": row}
            )
        except NoReply as error:
            raise NotYet(str(error)) from None  # Nothing is paid before the second step.
        if batch.get("amount") != entry.amount:
            raise Refused(
                f"Prolific would have paid {batch.get('amount')}, not {entry.amount}, so nothing was paid."
            )
        # Earlier bonuses show only after some minutes, so our own count of them may be the higher.
        alike = Entry.objects.filter(submission=entry.submission, action=Action.BONUS, amount=entry.amount)
        earlier = max(
            self._bonuses_like(entry, remote),
            alike.exclude(id=entry.id).filter(state__in=["done", "unknown"]).count(),
        )
        fee = round(batch["total_amount"]) - entry.amount
        Entry.objects.filter(id=entry.id).update(remote_id=batch["id"], places=earlier, fee=fee)
        try:
            self.client.write(f"bulk-bonus-payments/{batch['id']}/pay")
        except NotYet as error:
            raise Refused(f"{error} Nothing was paid: ask for the bonus again.") from None

    def _submission(self, entry: Entry) -> dict[str, Any]:
        remote_id = (entry.submission or Submission()).remote_id
        return self.client.get(f"submissions/{remote_id}") | {"id": remote_id}

    @staticmethod
    def _bonuses_like(entry: Entry, remote: dict[str, Any]) -> int:
        return sum(round(paid) == entry.amount for paid in remote.get("bonus_payments") or [])
