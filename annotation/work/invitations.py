"""Personal links. Each leads to one worker's record, so it resumes on any device."""

from collections.abc import Iterable

from annotation.models import Study, Worker
from annotation.studies.locking import locked
from annotation.work import worker_states
from annotation.work.workers import admit
from errors import UserError

INVITED = "invited"
MAX_INVITATIONS = 5000


def invite(study: Study, names: Iterable[str]) -> list[Worker]:
    """Admit a worker for each name. Someone who is invited again keeps their work."""
    distinct = list(dict.fromkeys(filter(None, (name.strip() for name in names))))
    if not 0 < len(distinct) <= MAX_INVITATIONS or max(map(len, distinct)) > 200:
        raise UserError(f"Give from 1 to {MAX_INVITATIONS:,} names, each of up to 200 characters.")
    with locked(study.id):
        return [admit(study, INVITED, name, stage=Worker.Stage.INSTRUCTIONS) for name in distinct]


def revoke(study: Study, workers: Iterable[Worker], seen_version: int | None = None) -> None:
    """Stop these workers' links from working. Their votes stay, and inviting them again gives a new link.

    `seen_version` names the link that the researcher meant, so that an old tab cannot revoke a newer one.
    """
    with locked(study.id) as study:
        for worker in workers:
            worker.refresh_from_db(fields=["link_version"])
            if seen_version not in (None, worker.link_version):
                raise UserError("That link had already been revoked, so nothing changed.")
            worker_states.move(study, worker, "revoke")
