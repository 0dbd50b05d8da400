"""Reads HITs and their assignments, and turns the answers into votes."""

from functools import cache, partial
from typing import Any

from django.db.models import F
from django.db.models.functions import Greatest

from annotation.models import Page, Study, Worker
from annotation.studies.locking import locked
from annotation.work import seats
from annotation.work.answering import BadAnswers
from annotation.work.external_pages import record_page
from annotation.work.voting import seconds_between
from annotation.work.workers import admit
from crowds.base import Refused
from crowds.models import Entry, Hit, Publication, Submission
from crowds.mturk.client import Client
from crowds.mturk.questions import read_answer
from crowds.submissions import KnownSubmissions, set_status
from jobs.progress import Progress

COUNTERS = (
    "HITStatus",
    "MaxAssignments",
    "NumberOfAssignmentsAvailable",
    "NumberOfAssignmentsPending",
    "NumberOfAssignmentsCompleted",
)
# Few enough that workers who are voting by link hardly wait for the lock.
HITS_PER_TRANSACTION = 10

Remote = dict[str, Any]


def fetch(publication: Publication, client: Client, progress: Progress, thorough: bool) -> None:
    """Unless `thorough`, reads the assignments only of HITs whose counters have moved."""
    hits = publication.hits.filter(state__in=[Hit.State.LIVE, Hit.State.ENDED]).select_related("page")
    ours = {hit.remote_id: hit for hit in hits}
    if not ours:
        return
    progress(0, "Listing the HITs")
    listed = {r["HITId"]: _counters(r) for r in client.listed("list_hits", "HITs") if r["HITId"] in ours}
    now = {remote_id: listed.get(remote_id) or _unlisted(client, remote_id) for remote_id in ours}
    moved = [hit for hit in ours.values() if thorough or hit.counters != str(now[hit.remote_id])]
    for done in range(0, len(moved), HITS_PER_TRANSACTION):
        progress(done / len(moved), "Fetching assignments")
        # Read after the counters, so that they hold all the work that those count.
        batch = [
            (hit, _assignments(client, hit, now[hit.remote_id]))
            for hit in moved[done : done + HITS_PER_TRANSACTION]
        ]
        with locked(publication.study_id) as study:
            worker_named = cache(partial(admit, study, publication.crowd))
            for hit, assignments in batch:
                hit.refresh_from_db(fields=["state", "replaced", "counters"])
                known = KnownSubmissions(hit.submissions.all())
                for remote in assignments:
                    submission = known.get(remote["AssignmentId"])
                    submission = submission or _receive(study, hit, worker_named(remote["WorkerId"]), remote)
                    set_status(submission, remote["AssignmentStatus"].lower())
                _update(study, hit, now[hit.remote_id])


def _counters(remote: Remote) -> Remote:
    return {name: remote.get(name) for name in COUNTERS}


def _unlisted(client: Client, remote_id: str) -> Remote:
    """Disposed of, or too new to be listed. An unknown HIT is an error: the keys are another account's."""
    return _counters(client.call("get_hit", HITId=remote_id)["HIT"])


def _assignments(client: Client, hit: Hit, counters: Remote) -> list[Remote]:
    if counters["NumberOfAssignmentsAvailable"] == counters["MaxAssignments"]:
        return []
    try:
        return list(client.listed("list_assignments_for_hit", "Assignments", HITId=hit.remote_id))
    except Refused:
        if counters["HITStatus"] == "Disposed":
            return []
        raise


def _receive(study: Study, hit: Hit, worker: Worker, remote: Remote) -> Submission:
    """Store a new assignment as a submission, with its votes or the reason why it has none."""
    times = remote["AcceptTime"], remote["SubmitTime"]
    submission = Submission(
        publication_id=hit.publication_id,
        remote_id=remote["AssignmentId"],
        worker=worker,
        hit=hit,
        status=Submission.Status.SUBMITTED,
        seconds=seconds_between(*times),
    )
    try:
        form = read_answer(remote.get("Answer", ""))
        submission.assignment = record_page(
            study, worker, hit.page, form, times, hit.takes_letters, hit.instructions_version
        )
    except BadAnswers as bad:
        submission.set_aside, submission.answer = str(bad), remote.get("Answer", "").replace("\0", "")
        seats.unreserve(study, hit.page_id, 1)
    else:
        if form.get("opened_by") not in (None, "", worker.outside_id):
            submission.warning = (
                "Its page was opened under another worker's id. It is credited as the crowd says."
            )
    submission.save()
    return submission


def _update(study: Study, hit: Hit, counters: Remote) -> None:
    """Follow the HIT's remote status. Once it is over, the seats that it did not fill go back to its page."""
    before = hit.counters, hit.state
    hit.counters, hit.pending = str(counters), counters["NumberOfAssignmentsPending"] or 0
    over = (
        counters["HITStatus"] in ("Reviewable", "Reviewing", "Disposed")
        and not counters["NumberOfAssignmentsPending"]
    )
    # Seats that were ordered after the counters were read must stay reserved.
    over = over and not hit.entries.filter(state__in=Entry.OPEN, action__in=["extend", "resume"]).exists()
    hit.state = Hit.State.ENDED if over else Hit.State.LIVE
    if counters["HITStatus"] == "Disposed":
        hit.state = Hit.State.DELETED
    if (hit.counters, hit.state) != before:
        hit.save(update_fields=["counters", "pending", "state"])
    if over and not hit.replaced:
        _take_off_a_later_budget(hit)
        seats.unreserve(study, hit.page_id)


def _take_off_a_later_budget(hit: Hit) -> None:
    """Lower a later round's budget by the seats that this HIT leaves unfilled, which were open when it was set."""
    unfilled = Page.objects.values_list("reserved_seats", flat=True).get(id=hit.page_id)
    later = Publication.objects.filter(id=hit.publication_id, round__gt=hit.page.round)
    if unfilled:
        later.update(budget=Greatest(F("budget") - unfilled * (F("reward") + F("fee")), 0))
