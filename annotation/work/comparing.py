"""What an invited person may see of others' answers, once a round has closed."""

from typing import Any, NamedTuple

from django.utils import timezone

from annotation.models import Assignment, Item, Page, Study, Vote, Worker
from annotation.studies.locking import locked_for_voting
from annotation.studies.references import asked_items
from annotation.studies.states import ENDED
from annotation.work.items import load_items
from annotation.work.limits import has_history

SHOWN = (Vote.Status.COUNTED, Vote.Status.LATE, Vote.Status.EXPERT, Vote.Status.CHECK)


class Said(NamedTuple):
    who: str
    answers: dict[str, Any]


def may_compare(study: Study, worker: Worker, round_: int) -> bool:
    """Whether the others' answers of this round are theirs to see."""
    return worker.is_invited and has_history(worker) and (round_ < study.round or study.state in ENDED)


def comparable(study: Study, worker: Worker, items: list[Item]) -> list[Item]:
    """Those of the items that no open round asks about, and that are not on a page which the worker can still send."""
    held = worker.assignments.filter(state=Assignment.State.LEASED, expires_at__gt=timezone.now())
    asked: set[int] = set().union(*held.values_list("page__item_ids", flat=True))
    apart = set(asked)
    if study.state not in ENDED:
        asked |= asked_items(study)
        checks = study.round_pages.filter(purpose__in=[Page.Purpose.CHECK, Page.Purpose.QUIZ])
        apart = apart.union(*checks.values_list("item_ids", flat=True))
    # A check is a copy of an item, and each round has copies of its own.
    copies = [item.fields for item in load_items(list(apart)) if not item.dataset_id] if apart else []
    return [item for item in items if item.id not in asked and item.fields not in copies]


def note_as_shown(worker: Worker, items: list[Item]) -> None:
    """Fix the worker's answers on these items before they see any other, in case their round is opened again."""
    pages = worker.votes.filter(item__in=items).values("assignment")
    with locked_for_voting(worker.study_id):
        worker.assignments.filter(id__in=pages, saw_others=False).update(saw_others=True)


def others_on(study: Study, worker: Worker, item: Item) -> list[Said]:
    """What the others said of an item, in the round that `study` stands for."""
    votes = study.votes.filter(item=item, status__in=SHOWN, worker__excluded=False).exclude(worker=worker)
    found = list(votes.select_related("worker").order_by("id"))
    if not item.dataset_id:
        # Everyone meets a check, which would stand out by its many answers.
        found = found[: study.votes_per_item - 1]
    return sorted(
        (Said(name_among_colleagues(vote.worker), vote.answers) for vote in found), key=lambda said: said.who
    )


def name_among_colleagues(worker: Worker) -> str:
    return worker.outside_id if worker.is_invited else worker.pseudonym
