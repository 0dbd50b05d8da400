"""Keeps each study's figures stored. A small study's are remade on the spot, and a large one's in a job."""

import json
from collections.abc import Iterable
from typing import Any

import msgspec
from django.db.models import OuterRef, QuerySet, Subquery

from annotation.models import Study, Vote
from jobs.models import Job
from jobs.progress import Progress
from jobs.queueing import enqueue
from modeling.models import Run
from reports.models import Summary
from reports.questions import sections_of
from reports.render.conclusions import comparable

ON_THE_SPOT = 20_000
# Raise this when the report changes shape.
REPORT_VERSION = 4


def with_stamps(studies: QuerySet[Study]) -> QuerySet[Any]:
    """Adds what `stamp_of` needs, and the summary without its long parts."""
    votes = Vote.objects.filter(study=OuterRef("id")).order_by("-id").values("id")
    runs = (
        Run.objects.filter(dataset=OuterRef("dataset_id")).exclude(finished_at=None).order_by("-finished_at")
    )
    stamped = studies.annotate(last_vote=Subquery(votes[:1]), last_run=Subquery(runs.values("id")[:1]))
    return stamped.select_related("summary").defer("summary__report", "summary__workers")


def stamp_of(study: Any) -> str:
    return f"{REPORT_VERSION} {study.last_vote} {study.revision} {study.last_run}"


def is_fresh(study: Any) -> bool:
    return hasattr(study, "summary") and study.summary.stamp == stamp_of(study)


def votes_now(study: Any) -> int:
    """The counted votes: those in the summary, unless some have changed status, and any since."""
    holds = hasattr(study, "summary") and study.summary.stamp.split()[2] == str(study.revision)
    summary = study.summary if holds else Summary(votes=0, last_vote=0)
    if (study.last_vote or 0) <= summary.last_vote:
        return summary.votes
    return summary.votes + study.votes.filter(id__gt=summary.last_vote, status=Vote.Status.COUNTED).count()


def stored(study: Study, part: str, exact: bool = False) -> tuple[Any, Job | None]:
    """The summary's `report` or `workers`, and the job that is remaking it, if it is out of date.

    The first is None until that job has run once.
    """
    study, job = with_stamps(Study.objects.filter(id=study.id)).get(), None
    if not is_fresh(study):
        if exact or votes_now(study) <= ON_THE_SPOT:
            remake(study)
        else:
            job = refresh_later([study])
    text = (
        Summary.objects.filter(study=study, stamp__startswith=f"{REPORT_VERSION} ")
        .values_list(part, flat=True)
        .first()
    )
    return text and msgspec.json.decode(text), job


def remake(study: Any) -> None:
    """`study` has its stamp from before the figures are read, so that a vote in between makes them stale."""
    from reports.figures.quality import worker_quality
    from reports.figures.report import build_report

    report = build_report(study)
    fields = {
        "stamp": stamp_of(study),
        "last_vote": study.last_vote or 0,
        # Votes that came while the figures were read are counted by `votes_now`.
        "votes": study.votes.filter(id__lte=study.last_vote or 0, status=Vote.Status.COUNTED).count(),
        "simulated": report["simulated_votes"] > 0,
        **_for_home(report),
        "report": json.dumps(report),
        "workers": json.dumps(worker_quality(study)),
    }
    Summary.objects.update_or_create(study_id=study.id, defaults=fields)


def _for_home(report: dict[str, Any]) -> dict[str, Any]:
    """The one coefficient on a study's card: its question's own, or the lowest of its questions'."""
    sections = sections_of(report)
    measures = [*comparable(sections).values()] if sections[1:] else [sections[0].lead()]
    # Shown without its interval, so only once it has one.
    known = [each for each in measures if each and each.figure["low"] is not None]
    if not known:
        return {"kappa": None, "kappa_name": "Agreement"}
    lowest = min(known, key=lambda each: each.figure["value"] or 0)
    return {
        "kappa": lowest.figure["value"],
        "kappa_name": f"Lowest {lowest.symbol}" if sections[1:] else lowest.title,
    }


def refresh_later(studies: Iterable[Study]) -> Job:
    ids = sorted(study.id for study in studies)
    Job.objects.filter(kind="summarise", state=Job.State.DONE).delete()
    return enqueue("summarise", "Work out the figures", f"summarise:{ids[0]}:{len(ids)}", study_ids=ids)


def summarise_job(study_ids: list[int], progress: Progress) -> None:
    for number, study_id in enumerate(study_ids):
        progress(number / len(study_ids), "Reading the votes")
        for study in with_stamps(Study.objects.filter(id=study_id)):
            if not is_fresh(study):
                remake(study)
