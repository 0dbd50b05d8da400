"""Personal links. Each leads to one worker's record, so it resumes on any device."""

from collections.abc import Iterable

from django.db.models import F

from annotation.models import Study, Worker
from annotation.work import leasing, seats
from annotation.work.onboarding import first_stage
from annotation.work.workers import admit
from errors import UserError

INVITED = "invited"
MAX_INVITATIONS = 5000


def invite(study: Study, names: Iterable[str]) -> list[Worker]:
    """Admit a worker for each name. Someone who is invited again keeps their work."""
    distinct = list(dict.fromkeys(filter(None, (name.strip() for name in names))))
    if not 0 < len(distinct) <= MAX_INVITATIONS or max(map(len, distinct)) > 200:
        raise UserError(f"Give from 1 to {MAX_INVITATIONS:,} names, each of up to 200 characters.")
    with seats.locked(study.id):
        return [admit(study, INVITED, name, stage=first_stage(study)) for name in distinct]


def revoke(study: Study, workers: Iterable[Worker]) -> None:
    """Stop these workers' links from working. Their votes stay, and inviting them again gives a new link."""
    with seats.locked(study.id):
        for worker in workers:
            Worker.objects.filter(id=worker.id).update(link_version=F("link_version") + 1)
            leasing.give_up(study, worker)
