"""Where Prolific sends a participant. Its parameters are unsigned, so they are checked with Prolific."""

import re

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.studies.locking import locked
from annotation.views.base import show, worker_page
from annotation.work.workers import work_path
from crowds.models import Publication
from crowds.prolific.participants import enrol
from errors import UserError

NOT_YOURS = "This link does not match a submission of yours. Please open the study from Prolific."


@worker_page
def arrive(request: HttpRequest, key: str) -> HttpResponse:
    from crowds.prolific.client import Client, NotFound

    publication = get_object_or_404(Publication.objects.select_related("study"), key=key, crowd="prolific")
    participant, study_id, session = (
        request.GET.get(name, "") for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")
    )
    if study_id != publication.remote_id or not all(
        re.fullmatch(r"[A-Za-z0-9]{1,64}", id_) for id_ in (participant, session)
    ):
        raise PermissionDenied(NOT_YOURS)
    submission = publication.submissions.filter(remote_id=session).select_related("worker").first()
    if not submission:
        try:
            remote = Client(publication.endpoint).get(f"submissions/{session}")
        except NotFound:
            raise PermissionDenied(NOT_YOURS) from None
        except UserError as error:
            Publication.objects.filter(id=publication.id).update(
                problem=f"A participant was kept waiting. {error}"
            )
            return show("wait", publication.study, status=503)
        if remote["study_id"] != study_id or remote["status"] not in ("ACTIVE", "RESERVED"):
            raise PermissionDenied(NOT_YOURS)
        with locked(publication.study_id):
            submission = enrol(publication, session, remote["participant"])
            # Syncs have ended if all was settled, and the study may have been started again on Prolific's site.
            Publication.objects.filter(id=publication.id, next_sync_at=None).update(
                next_sync_at=timezone.now()
            )
    if submission.worker.outside_id != participant:
        submission.warning = (
            "Someone with another Prolific id tried to enter under this submission, and was refused."
        )
        submission.save(update_fields=["warning"])
        raise PermissionDenied(NOT_YOURS)
    return HttpResponseRedirect(work_path(submission.worker), status=303)
