"""The rows that the review page and the command list, experts among them."""

from typing import Any

from annotation.models import Study, Worker
from annotation.work.names import with_names
from reports.figures.workers import NO_VOTES, worker_rows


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
