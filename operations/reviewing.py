"""The rows that the review page and the command list, experts among them, and workers' remarks."""

from functools import cache, partial
from typing import Any

from annotation.models import Remark, Study, Worker
from annotation.studies.scopes import of_round
from annotation.work.names import with_names
from reports.figures.workers import NO_VOTES, worker_rows
from reports.render.items import item_texts


def review_rows(
    study: Study, names: dict[str, str], quality: dict[str, dict[str, Any]] | None = None
) -> list[dict[str, Any]]:
    """A row for each worker of any round. Each has a `name`, which is their pseudonym where `names` lacks them."""
    experts = [
        {
            **NO_VOTES,
            **{
                field: getattr(expert, field) for field in ("id", "outside_id", "crowd", "simulated", "stage")
            },
            **{"worker": expert.pseudonym, "consented_at": None, "pages": expert.pages_done},
            **{"votes": expert.votes.count(), "submissions": {}, "earned": 0, "paid": 0},
            **{"blocked": expert.blocked, "excluded": expert.excluded},
        }
        for expert in study.workers.filter(crowd=Worker.EXPERTS, erased=False).order_by("id")
    ]
    return [
        row
        | {
            "name": names.get(row["worker"], row["worker"]),
            "flags": [with_names(flag, names) for flag in row["flags"]],
        }
        for row in [*worker_rows(study, quality), *experts]
    ]


def latest_remarks(study: Study, count: int) -> list[tuple[Remark, list[Any]]]:
    """The latest flags and comments, each with its item as the worker last had it."""
    remarks = Remark.objects.filter(worker__study=study).select_related("worker", "item").order_by("-id")
    round_of, found = cache(partial(of_round, study)), []
    for remark in remarks[:count]:
        asked = round_of(_last_round_of(remark) or study.round) if study.round > 1 else study
        found.append((remark, item_texts(asked, remark.item, asked.task.questions)))
    return found


def _last_round_of(remark: Remark) -> int:
    """The last round in which its worker answered or skipped its item, or 0."""
    voted = remark.worker.votes.filter(item=remark.item_id).values_list("round", flat=True)
    skipped = remark.worker.assignments.filter(was_skipped=True).values_list("page__round", "page__item_ids")
    return max([0, *voted, *(number for number, item_ids in skipped if remark.item_id in item_ids)])
