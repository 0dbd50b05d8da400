"""Prolific's submissions as our workers and submissions. Call under the study's lock."""

from typing import Any

from django.conf import settings
from django.utils.dateparse import parse_datetime

from annotation.models import Study, Worker
from annotation.work import worker_states
from annotation.work.voting import seconds_between
from annotation.work.workers import admit
from crowds.models import Publication, Submission
from crowds.submissions import set_status

Status = Submission.Status
STATUSES = {
    "RESERVED": Status.WORKING,
    "ACTIVE": Status.WORKING,
    "AWAITING REVIEW": Status.SUBMITTED,
    "APPROVED": Status.APPROVED,
    "PARTIALLY APPROVED": Status.APPROVED,
    "REJECTED": Status.REJECTED,
    "RETURNED": Status.RETURNED,
    "SCREENED OUT": Status.RETURNED,
    "TIMED-OUT": Status.TIMED_OUT,
}


def enrol(publication: Publication, remote_id: str, participant: str) -> Submission:
    """Our record of a submission and its participant, made on first sight."""
    study, code = publication.study, publication.options["code"]
    worker = admit(
        study,
        publication.crowd,
        participant,
        stage=Worker.Stage.INSTRUCTIONS,
        page_limit=publication.options["pages"],
        exit_url=f"{settings.TURNOUT_PROLIFIC_COMPLETION_URL}?cc={code}",
        exit_code=code,
    )
    return publication.submissions.get_or_create(
        remote_id=remote_id, defaults={"worker": worker, "status": Status.WORKING}
    )[0]


def follow(study: Study, submission: Submission, remote: dict[str, Any]) -> None:
    """Follow a submission's status at Prolific. One that we do not know changes nothing."""
    status = STATUSES.get(remote.get("status") or "", submission.status)
    if status != Status.WORKING and status != submission.status:
        # Their time on Prolific is over, and so is their time here.
        worker_states.move(study, submission.worker, "run out of time")
    set_status(submission, status)
    started, completed = (parse_datetime(remote.get(name) or "") for name in ("started_at", "completed_at"))
    if (
        started
        and completed
        and submission.seconds is None
        and (seconds := seconds_between(started, completed))
    ):
        submission.seconds = seconds
        submission.save(update_fields=["seconds"])
