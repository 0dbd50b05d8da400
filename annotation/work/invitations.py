"""A team's personal links, and what a researcher can do with its members."""

from collections.abc import Iterable

from django.db.models import QuerySet

from annotation.models import Study, Team, Worker
from annotation.studies import audit
from annotation.studies.locking import locked
from annotation.work import leasing, shares, worker_states
from annotation.work.workers import admit
from errors import UserError

INVITED = Worker.INVITED
MAX_INVITATIONS = 5000


def invited(study: Study) -> QuerySet[Worker]:
    """Everyone who was invited and not erased, by name."""
    return study.workers.filter(crowd=INVITED, erased=False).order_by("outside_id")


def invite(study: Study, names: Iterable[str]) -> list[Worker]:
    """Admit a worker for each name, and share the work anew.

    Someone who is invited again keeps their work and their link, or gets a new link if theirs was revoked.
    """
    distinct = list(dict.fromkeys(filter(None, (name.replace("\0", "").strip() for name in names))))
    if not 0 < len(distinct) <= MAX_INVITATIONS or max(map(len, distinct)) > 200:
        raise UserError(f"Give from 1 to {MAX_INVITATIONS:,} names, each of up to 200 characters.")
    with locked(study.id) as study:
        workers = [admit(study, INVITED, name, stage=Worker.Stage.INSTRUCTIONS) for name in distinct]
        for worker in (worker for worker in workers if worker.revoked):
            worker_states.move(study, worker, "invite again")
        shares.share_out(study)
    return workers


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
            audit.record(study, f"Revoked the link of {worker}")


def move_work(study: Study, giver: Worker, taker: Worker | None = None) -> int:
    """Give a member no more work, and move their share to `taker`, or spread it. Returns how many pages they had left.

    What the taker has already done or been given is spread too.
    """
    with locked(study.id) as study:
        if taker and not shares.is_shared(study):
            raise UserError(
                "Pages go to whoever comes first here, so there is no share to give to one person."
            )
        if taker and not shares.members(study).exclude(id=giver.id).filter(id=taker.id).exists():
            raise UserError(
                f"{taker.outside_id} cannot take this work: choose someone else who is still working."
            )
        left = shares.outlook(study).kept[giver.id]
        if taker:
            leasing.give_up(study, giver)
            shares.hand_over(study, giver, taker)
        if not worker_states.move(study, giver, "leave"):
            raise UserError(f"The work of {giver.outside_id} had already been moved, so nothing changed.")
        shares.rewind(study)
        audit.record(study, f"Moved the work of {giver} to {taker or 'the rest of the team'}")
    return left


def bring_back(study: Study, workers: Iterable[Worker]) -> None:
    """Give those whose work was moved a share again."""
    with locked(study.id) as study:
        for worker in workers:
            if worker_states.move(study, worker, "come back"):
                audit.record(study, f"Gave {worker} work again")


def choose_handing_out(study: Study, equally: bool) -> None:
    """Share the work equally from now on, or give each page to whoever comes first."""
    with locked(study.id) as study:
        if equally and shares.members(study).count() > shares.LARGEST_TEAM:
            raise UserError(f"Work can be shared equally among {shares.LARGEST_TEAM} people at most.")
        if shares.is_shared(study) != equally:
            audit.record(
                study, "Shared the work equally" if equally else "Let the team take work as they come"
            )
        Team.objects.update_or_create(study=study, defaults={"shares_equally": equally})
        shares.share_out(study)


def find_members(study: Study, names: list[str]) -> list[Worker]:
    """The invited people with these names or pseudonyms, in this order."""
    team = list(invited(study))
    known = {worker.pseudonym: worker for worker in team} | {worker.outside_id: worker for worker in team}
    if unknown := [name for name in names if name not in known]:
        raise UserError(f"{study} has no invited worker {unknown[0]}.")
    return [known[name] for name in dict.fromkeys(names)]
