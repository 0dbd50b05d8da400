"""A team as its researchers see it: where each invited person stands, and what waits for whom."""

from typing import NamedTuple

from django.db.models import Count, Q

from annotation.models import Assignment, Page, Study, Worker
from annotation.plurals import counted
from annotation.studies.states import ENDED
from annotation.work import shares
from annotation.work.invitations import invited
from annotation.work.workers import work_path

OUT = {"revoked": "revoked", "blocked": "blocked", "excluded": "excluded", "has_left": "left"}


class Member(NamedTuple):
    worker: Worker
    # In the latest round, "not started", "working" or "done". Or why they get no work: "failed quiz" or a value of OUT.
    state: str
    # Pages of work in the latest round, without checks. `share` is None for someone who has none.
    done: int
    share: int | None

    @property
    def is_out(self) -> bool:
        return self.state not in ("not started", "working", "done")

    @property
    def path(self) -> str:
        """Their link without its host, or nothing while it is revoked."""
        return "" if self.worker.revoked else work_path(self.worker)


class Roster(NamedTuple):
    members: list[Member]
    is_shared: bool
    # Sentences on work that would otherwise wait unseen.
    notes: list[str]


def roster(study: Study) -> Roster:
    had = Assignment.objects.filter(worker__in=invited(study), page__round=study.round)
    is_sent = Q(state=Assignment.State.SUBMITTED, page__purpose=Page.Purpose.WORK)
    # It has only those who have had a page of this round.
    done = dict(had.values_list("worker_id").annotate(n=Count("id", filter=is_sent)))
    is_shared, outlook, members = shares.is_shared(study), shares.outlook(study), []
    for worker in invited(study):
        pages = done.get(worker.id, 0)
        share = None if worker.share_size is None else pages + outlook.kept[worker.id]
        state = "not started" if worker.id not in done else "done" if pages == share else "working"
        members.append(Member(worker, _why_out(worker) or state, pages, share))
    return Roster(
        members, is_shared, [] if study.state in ENDED or not members else _notes(members, outlook, is_shared)
    )


def _why_out(worker: Worker) -> str:
    """Why they get no work, or nothing."""
    failed = "failed quiz" if worker.stage == Worker.Stage.FAILED_QUIZ else ""
    return next((state for field, state in OUT.items() if getattr(worker, field)), failed)


def _notes(members: list[Member], outlook: shares.Outlook, is_shared: bool) -> list[str]:
    notes = []
    absent = [
        member.worker.outside_id for member in members if member.state == "not started" and member.share
    ]
    if absent and any(member.state == "done" for member in members):
        who = f"{absent[0]}, who has" if len(absent) == 1 else f"{len(absent):,} people who have"
        notes.append(f"Work is being kept for {who} not started. Move it if they will not come.")
    if is_shared and outlook.unkept:
        pages = counted(outlook.unkept, "page")
        notes.append(
            f"In nobody's share, as after a skip: {pages}. Whoever can do one gets it as they go on."
        )
    if outlook.short:
        notes.append(
            f"The team alone cannot give {counted(outlook.short, 'page')} all the votes wanted, "
            "as nobody gets a page twice. Add more people, or use a crowd."
        )
    return notes
