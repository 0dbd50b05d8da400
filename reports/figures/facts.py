"""What was done in a study, as counts. It needs no statistics, so exports can use it cheaply."""

from typing import Any

from django.db.models import Count, Sum

from annotation.models import Dataset, Page, Study, Vote
from crowds.models import Submission
from crowds.wages import median_wage


def study_facts(study: Study) -> dict[str, Any]:
    """The counts and settings that the methods paragraph rests on."""
    by_status = dict(study.votes.values_list("status").annotate(Count("id")))
    counted = study.votes.filter(status=Vote.Status.COUNTED)
    voters = study.workers.filter(id__in=counted.values("worker_id"))
    crowds = dict(voters.values_list("crowd").annotate(Count("id")))
    simulated = study.workers.filter(simulated=True)
    purposes = set(
        study.pages.filter(purpose__in=["check", "practice", "quiz"]).values_list("purpose", flat=True)
    )
    return {
        "study": study.name,
        "title": study.title,
        "question": study.question,
        "kind": study.kind,
        "unit": "pair" if study.dataset.kind == Dataset.Kind.PAIRS else "item",
        "labels": {label["value"]: label["name"] for label in study.labels},
        "discard_label": study.discard_label,
        "method": study.method,
        "stop_early": study.stop_early,
        "items": study.item_count,
        "items_per_page": study.items_per_page,
        "votes_per_item": study.votes_per_item,
        "votes_wanted": _votes_wanted(study, by_status.get(Vote.Status.COUNTED, 0)),
        "imported": study.imported,
        "has_imported_votes": study.imported or study.votes.filter(assignment=None).exists(),
        "rejected_elsewhere": study.imported_rejections.count(),
        "set_aside": Submission.objects.filter(publication__study=study).exclude(set_aside="").count(),
        "erased_workers": study.workers.filter(erased=True).count(),
        "workers": sum(crowds.values()),
        "crowds": crowds,
        "votes": by_status.get(Vote.Status.COUNTED, 0),
        "simulated_votes": counted.filter(worker__in=simulated).count() if simulated.exists() else 0,
        **{
            f"{status}_votes": by_status.get(status, 0)
            for status in ("late", "excluded", "rejected", "returned")
        },
        "excluded_workers": study.workers.filter(excluded=True).count(),
        "adjudicated": study.rulings.count(),
        "consent": bool(study.consent),
        "checks": [purpose for purpose in Page.Purpose.values if purpose in purposes],
        "country": study.country,
        "min_approval": study.min_approval,
        "currency": study.currency,
        "pay": [
            {
                "crowd": p.crowd,
                "reward": p.reward,
                "pages": p.options.get("pages", 1),
                "median_wage": median_wage(p),
            }
            for p in study.publications.all()
            if p.crowd in crowds
        ],
    }


def _votes_wanted(study: Study, votes: int) -> int:
    """Files may give an item more votes than most have, and those are wanted too."""
    wanted = study.item_count * study.votes_per_item
    if not study.imported:
        return wanted
    return max(wanted, votes + (study.work_pages.aggregate(free=Sum("free_seats"))["free"] or 0))
