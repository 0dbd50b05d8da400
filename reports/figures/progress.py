"""What a study is likely to cost and show before it starts, and how it is going once it has."""

import math
from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.db.models import Q, Sum
from django.utils import timezone

from annotation.models import Assignment, Study
from annotation.studies.quotas import pages_wanted
from crowds.models import Hit
from reports.figures.quotas import items_by_quota

RECENT_VOTES = 300
RECENTLY = timedelta(hours=1)
SIMULATED_ITEMS, MOST_LABELS = 2000, 50


def forecast(study: Study) -> dict[str, Any]:
    """The work, cost and precision to expect of a draft."""
    pages = pages_to_pay(study)
    # Agreement rests on the items that several people do.
    shared = sum(items for quota, items in items_by_quota(study).items() if quota > 1)
    page_seconds = study.items_per_page * study.seconds_per_item
    # The fewer the labels, the wider the interval. Numbers, sets and rankings are given that of two labels.
    sizes = [
        min(len(question.labels()), MOST_LABELS) if question.is_categorical() else 2
        for question in study.task.questions
        if not question.is_written()
    ]
    spread = kappa_spread(max(min(sizes), 2), study.votes_per_item) if sizes and shared else None
    return {
        "pages": pages,
        "cost": pages * study.reward,
        "hours": pages * page_seconds / 3600,
        "wage": round(study.reward * 3600 / page_seconds),
        "has_agreement": bool(sizes),
        "kappa_margin": spread and spread / math.sqrt(shared),
        "share_margin": 0.98 / math.sqrt(study.item_count),
    }


def pages_to_pay(study: Study) -> int:
    """How many pages workers are to send, with the checks among them."""
    pages = pages_wanted(study)
    return pages + (pages // (study.check_every - 1) if study.check_page_count else 0)


@lru_cache
def kappa_spread(labels: int, votes: int) -> float | None:
    """Half the width of the interval, for one item, in a simulated study whose kappa is about 0.5."""
    if votes < 2:
        return None
    import numpy as np
    import pandas as pd

    from agreement import fleiss_kappa

    draw, shape = np.random.default_rng(0), (SIMULATED_ITEMS, min(votes, 20))
    truth = draw.integers(labels, size=(SIMULATED_ITEMS, 1))
    given = np.where(draw.random(shape) < 0.7, truth, draw.integers(labels, size=shape))
    item, worker = np.indices(shape).reshape(2, -1)
    kappa = fleiss_kappa(pd.DataFrame({"item": item, "worker": worker, "label": given.ravel()}))
    return ((kappa.high or 0) - (kappa.low or 0)) / 2 * math.sqrt(SIMULATED_ITEMS)


def pace(study: Study) -> dict[str, Any]:
    """Votes still to come, the recent rate, and when that rate would finish them."""
    now = timezone.now()
    leases = study.assignments.filter(state=Assignment.State.LEASED)
    seats = study.work_pages.filter(free_seats__gt=0).aggregate(n=Sum("free_seats"))["n"] or 0
    is_work = Q(page__purpose="work", page__round=study.round)
    hits = (
        Hit.objects.filter(publication__study=study, replaced=False)
        .exclude(state=Hit.State.DELETED)
        .aggregate(seats=Sum("page__reserved_seats", filter=is_work), held=Sum("pending"))
    )
    seats += hits["seats"] or 0
    seats += leases.filter(is_work, seated=True).count()
    left = round(seats * study.item_count / max(study.page_count, 1))
    latest = study.votes.order_by("-id").values_list("assignment__submitted_at", "worker__simulated")
    times = [at for at, simulated in latest[:RECENT_VOTES] if at and not simulated and now - at < RECENTLY]
    # At least a minute, so that one page's votes do not look like a flood.
    hourly = 3600 * len(times) / max((now - min(times)).total_seconds(), 60) if times else 0
    return {
        "left": left,
        "hits_are_open": bool(hits["seats"] or hits["held"]),
        "hits_held": hits["held"] or 0,
        "hourly": round(hourly),
        "finish": now + timedelta(hours=min(left / hourly, 87_600), minutes=1) if hourly and left else None,
        "working": list(
            leases.filter(expires_at__gt=now).select_related("worker").order_by("-leased_at")[:50]
        ),
    }
