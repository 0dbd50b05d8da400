"""Keeps each study's figures stored. A small study's are remade on the spot, and a large one's in a job."""

import json
import logging
import time
from collections.abc import Iterable
from typing import Any

import msgspec
from django.db.models import OuterRef, QuerySet, Subquery

from annotation.models import Study, Vote
from annotation.studies.pooling import in_words
from errors import UserError
from jobs.models import Job
from jobs.progress import Progress
from jobs.queueing import enqueue, is_served
from modeling.models import Run
from reports.figures.rounds import chosen_report
from reports.models import Summary
from reports.questions import sections_of
from reports.render.conclusions import comparable
from reports.systems.reported import leader_in

ON_THE_SPOT, ROUND_COST = 20_000, 400
# A page that only shows the coefficient waits for studies of so many votes, and for so many seconds in all.
AT_A_GLANCE, PATIENCE = 2_000, 1.5
# Raise this when the report changes shape.
REPORT_VERSION = 8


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
    """The latest round's counted votes: those in the summary, unless some have changed status, and any since."""
    holds = hasattr(study, "summary") and study.summary.stamp.split()[2] == str(study.revision)
    summary = study.summary if holds else Summary(votes=0, last_vote=0)
    if (study.last_vote or 0) <= summary.last_vote:
        return summary.votes
    return summary.votes + study.votes.filter(id__gt=summary.last_vote, status=Vote.Status.COUNTED).count()


def _has_at_most(study: Any, votes: int) -> bool:
    """Whether its rounds have so few votes between them. Each further one is as much work as some votes."""
    if study.round == 1:
        return votes_now(study) <= votes
    votes -= ROUND_COST * (study.round - 1)
    return votes >= 0 and not study.all_votes.order_by("id")[votes:].exists()


def up_to_date(studies: QuerySet[Study]) -> tuple[list[Any], bool]:
    """The studies, with their stamps and summaries, and whether any of those is still out of date.

    Small ones are remade now, so that their coefficient shows without a Celery worker. The rest go to a job.
    """
    found, stale = list(with_stamps(studies)), []
    deadline = time.monotonic() + PATIENCE
    for study in found:
        if not study.last_vote or is_fresh(study):
            continue
        is_small = _has_at_most(study, AT_A_GLANCE if is_served("quick") else ON_THE_SPOT)
        try:
            if is_small and time.monotonic() < deadline:
                study.summary = remake(study)
                continue
        except Exception:  # One study's fault must not take the list of studies down.
            logging.getLogger(__name__).exception("The figures of %s could not be worked out", study)
        stale.append(study)
    if stale:
        refresh_later(stale)
    return found, bool(stale)


def stored(
    study: Study, part: str, exact: bool = False, rounds: str | int | None = None
) -> tuple[Any, Job | None]:
    """The summary's `report` or `workers`, and the job that is remaking it, if it is out of date.

    The first is None until that job has run once. `rounds` names another round or pool than the main one.
    """
    study, job = with_stamps(Study.objects.filter(id=study.id)).get(), None
    if not is_fresh(study):
        if exact or _has_at_most(study, ON_THE_SPOT):
            remake(study)
        else:
            job = refresh_later([study])
    text = (
        Summary.objects.filter(study=study, stamp__startswith=f"{REPORT_VERSION} ")
        .values_list(part, flat=True)
        .first()
    )
    figures = text and msgspec.json.decode(text)
    if not figures or part != "report":
        return figures, job
    try:
        return chosen_report(figures, rounds), job
    except UserError:
        if job:  # The round or the pool may be newer than the summary.
            return None, job
        raise


def fresh_report(study: Study) -> Any:
    """The stored report if it is up to date, and otherwise None."""
    return (
        stored(study, "report")[0] if is_fresh(with_stamps(Study.objects.filter(id=study.id)).get()) else None
    )


def remake(study: Any) -> Summary:
    """`study` has its stamp from before the figures are read, so that a vote in between makes them stale."""
    from reports.figures.quality import worker_quality
    from reports.figures.report import build_reports

    reports = build_reports(study)
    fields = {
        "stamp": stamp_of(study),
        "last_vote": study.last_vote or 0,
        # Votes that came while the figures were read are counted by `votes_now`.
        "votes": study.votes.filter(id__lte=study.last_vote or 0, status=Vote.Status.COUNTED).count(),
        "simulated": any(report["simulated_votes"] for report in reports),
        **_for_home(reports[0]),
        "leader": leader_in(reports[0]),
        "report": json.dumps(reports),
        "workers": json.dumps(worker_quality(study)),
    }
    return Summary.objects.update_or_create(study_id=study.id, defaults=fields)[0]


def _for_home(report: dict[str, Any]) -> dict[str, Any]:
    """The one coefficient on a study's card: its question's own, or the lowest of its questions'."""
    sections = sections_of(report)
    measures = [*comparable(sections).values()] if sections[1:] else [sections[0].lead()]
    # Shown without its interval, so only once it has one.
    known = [each for each in measures if each and each.figure["low"] is not None]
    if not known or report["selection"]:
        return {"kappa": None, "kappa_name": "Agreement"}
    lowest = min(known, key=lambda each: each.figure["value"] or 0)
    name, shown = f"Lowest {lowest.symbol}" if sections[1:] else lowest.title, report["shown_rounds"]
    if len(report["rounds"]) > 1:
        name += f", {in_words(shown) if len(shown) < 3 else f'{len(shown)} rounds'}"
    return {"kappa": lowest.figure["value"], "kappa_name": name[:40]}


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
