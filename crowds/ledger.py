"""Makes each call that costs money exactly once, whatever dies or times out along the way."""

from typing import Any

from django.db.models import F, Sum
from django.utils import timezone

from annotation.studies.locking import locked
from crowds.base import Crowd, NotYet, Refused
from crowds.models import Entry, Publication, Submission
from crowds.submissions import set_status
from jobs.progress import Progress

DECISIONS: dict[str, str] = {
    Entry.Action.APPROVE: Submission.Status.APPROVED,
    Entry.Action.REJECT: Submission.Status.REJECTED,
}


def intend(publication: Publication, key: str, action: str, **fields: Any) -> bool:
    """Record a call for the next sync. False if it is already recorded; one that failed is tried again."""
    fields |= {"action": action, "state": Entry.State.INTENDED, "error": "", "remote_id": ""}
    entry, created = publication.entries.get_or_create(key=key, defaults=fields)
    void = Entry.objects.filter(id=entry.id, state__in=[Entry.State.FAILED, Entry.State.CANCELLED])
    return created or bool(void.update(**fields))


def settle(crowd: Crowd, progress: Progress) -> None:
    """Send what is intended, in order. Raises NoReply at the first call whose outcome is unknown."""
    entries = crowd.publication.entries.select_related("hit__page", "submission__worker").order_by("id")
    if unknown := list(entries.filter(state=Entry.State.UNKNOWN)):
        progress(0, "Checking calls that had no reply")
        outcomes = crowd.look_up(unknown)
        for entry in unknown:
            if (made := outcomes.get(entry.id)) is not None:
                conclude(crowd, entry, Entry.State.DONE, made)
            elif entry.id in outcomes:
                _move(entry, Entry.State.INTENDED)
    intended = list(entries.filter(state=Entry.State.INTENDED))
    for number, entry in enumerate(intended):
        progress(number / len(intended), f"Sending: {entry.action}")
        if not _move(entry, Entry.State.UNKNOWN, sent_at=timezone.now(), error=""):
            continue
        try:
            made = crowd.send(entry)
        except NotYet as reason:
            _move(entry, Entry.State.INTENDED, error=str(reason))
        except Refused as refusal:
            conclude(crowd, entry, Entry.State.FAILED, error=str(refusal))
        else:
            conclude(crowd, entry, Entry.State.DONE, made)


def conclude(crowd: Crowd, entry: Entry, state: str, made: str = "", error: str = "") -> None:
    """Give an entry its final state, and bring our own records into line with it."""
    with locked(crowd.study.id):
        if _move(entry, state, error=error):
            if entry.submission and state == Entry.State.DONE and entry.action in DECISIONS:
                entry.submission.refresh_from_db()
                set_status(entry.submission, DECISIONS[entry.action])
            crowd.concluded(entry, made)


def cancel_intended(crowd: Crowd, *actions: str) -> None:
    """Withdraw the calls of these kinds that have not been made yet."""
    for entry in crowd.publication.entries.filter(state=Entry.State.INTENDED, action__in=actions):
        conclude(crowd, entry, Entry.State.CANCELLED)


def _move(entry: Entry, state: str, **fields: Any) -> bool:
    """Change an entry's state. It names the old one, so that of two workers only one goes on."""
    moved = Entry.objects.filter(id=entry.id, state=entry.state).update(state=state, **fields)
    entry.state = state
    return bool(moved)


def doubt_open_entries() -> None:
    """After a restore: what the backup has as still to be sent may have been sent since."""
    Entry.objects.filter(state=Entry.State.INTENDED).update(state=Entry.State.UNKNOWN)
    Entry.objects.filter(state=Entry.State.UNKNOWN, action=Entry.Action.BONUS, remote_id="").update(
        remote_id="restored"
    )


def paid(publication: Publication) -> int:
    """Rewards, bonuses and their fees that the crowd has confirmed."""
    payments = publication.entries.filter(action__in=Entry.PAYMENTS, state=Entry.State.DONE)
    return payments.aggregate(total=Sum(F("amount") + F("fee")))["total"] or 0


def committed(crowd: Crowd) -> int:
    """What rewards and their fees come to if every open place is taken and all work is approved."""
    taken = crowd.publication.submissions.filter(status__in=Submission.COSTING).count()
    return (taken + crowd.open_places()) * crowd.publication.price
