"""A team as its researchers see it: where each invited person stands, and what waits for whom."""

from typing import NamedTuple

from django.db.models import Count

from annotation.models import Assignment, Page, Study, Worker
from annotation.plurals import counted
from annotation.studies.states import ENDED
from annotation.work import shares
from annotation.work.invitations import invited
from annotation.work.workers import work_path

OUT = {"revoked": "revoked", "blocked": "blocked", "excluded": "excluded", "has_left": "left"}


class Member(NamedTuple):
    worker: Worker
    # "not started", "working" or "done"; or why they get no work: "failed quiz" or a value of OUT.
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
    sent = Assignment.objects.filter(
        worker__in=invited(study),
        state=Assignment.State.SUBMITTED,
        page__round=study.round,
        page__purpose=Page.Purpose.WORK,
    )
    done = dict(sent.values_list("worker_id").annotate(Count("id")))
    is_shared, outlook, members = shares.is_shared(study), shares.outlook(study), []
    for worker in invited(study):
        pages = done.get(worker.id, 0)
        share = None if worker.share_size is None else pages + outlook.kept[worker.id]
        members.append(Member(worker, _state(worker, is_done=bool(pages) and pages == share), pages, share))
    return Roster(
        members, is_shared, [] if study.state in ENDED or not members else _notes(members, outlook, is_shared)
    )


def _state(worker: Worker, is_done: bool) -> str:
    if reason := next((state for field, state in OUT.items() if getattr(worker, field)), ""):
        return reason
    if worker.stage == Worker.Stage.FAILED_QUIZ:
        return "failed quiz"
    if worker.stage == Worker.Stage.INSTRUCTIONS:
        return "not started"
    return "done" if is_done else "working"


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
