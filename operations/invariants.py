"""What must be true of everything stored. Each check gives a sentence for what it finds wrong."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, Exists, F, OuterRef, Q
from django.utils import timezone

from annotation import sql
from annotation.models import Study, Vote
from annotation.plurals import counted
from annotation.studies.scopes import of_round
from crowds.models import Entry, Hit, Publication, Submission
from jobs.models import Job
from jobs.queueing import is_served, queues
from marketplace import payouts


def broken_invariants() -> Iterator[str]:
    for study in Study.objects.select_related("dataset").order_by("id"):
        yield from (f"{study}: {problem}" for problem in (*_rounds(study), *_votes(study)))
    payments = Entry.objects.filter(action=Entry.Action.APPROVE, state=Entry.State.DONE)
    if twice := payments.values("submission").annotate(n=Count("id")).filter(n__gt=1).count():
        yield f"The ledger has {counted(twice, 'submission')} paid more than once."
    if (
        unrecorded := Submission.objects.filter(status=Submission.Status.APPROVED)
        .exclude(entries__in=payments)
        .count()
    ):
        yield f"The payment for {counted(unrecorded, 'approved submission')} is missing from the ledger."
    lapse = timedelta(seconds=3 * settings.TURNOUT_JOB_LAPSE_SECONDS)
    for job in Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=timezone.now() - lapse):
        if is_served(job.queue):
            yield f"Job {job.id} has lost its worker, and was not taken up again."


def loose_ends() -> Iterator[str]:
    """A sentence for each thing that is not broken, but that someone should look at."""
    if idle := [queue for queue in queues() if not is_served(queue)]:
        yield f"No Celery worker serves these queues: {', '.join(idle)}."
    for entry in Entry.objects.filter(state=Entry.State.UNKNOWN).select_related("publication__study"):
        yield f"{entry.publication}: the outcome of {entry} is not yet known."
    for publication in Publication.objects.exclude(problem="").select_related("study"):
        yield f"{publication}: {publication.problem}"
    if warning := payouts.warning():
        yield warning


def _rounds(study: Study) -> Iterator[str]:
    """Check that a study's rounds and versions are all there, and that each vote keeps to its own."""
    rounds = list(study.rounds.all())
    if [(each.number, not each.settings) for each in rounds] != [
        (number, number == study.round) for number in range(1, study.round + 1)
    ]:
        yield "the record of its rounds is damaged."
        return
    versions = study.instructions_versions
    if not versions.filter(number=study.instructions_version, text=study.instructions).exists():
        yield "its instructions are not kept as a version."
    cast_here = study.all_votes.exclude(instructions_version=None)
    if unknown := cast_here.exclude(instructions_version__in=versions.values("number")).count():
        yield f"the instructions of {counted(unknown, 'vote')} are gone."
    is_astray = Q(round__gt=study.round) | Q(assignment__isnull=False) & ~Q(
        round=F("assignment__page__round")
    )
    if astray := study.all_votes.filter(is_astray).count():
        yield f"the round of {counted(astray, 'vote')} is not that of the page."
    for publication in study.publications.filter(state=Publication.State.OPEN, round__lt=study.round):
        yield f"it is open on {publication.crowd} for round {publication.round}, which is closed."
    for view in (of_round(study, each.number) for each in rounds if not study.imported):
        by_item = view.votes.filter(status=Vote.Status.COUNTED).values("item").annotate(n=Count("id"))
        if over := by_item.filter(n__gt=view.votes_per_item).count():
            most = counted(view.votes_per_item, "vote")
            yield f"round {view.round} has more than {most} on {counted(over, 'item')}."


def _votes(study: Study) -> Iterator[str]:
    """Check a study's votes and seats. Each check is one statement, so it holds no worker up."""
    pages = sql.rows(
        """SELECT p.item_ids, (SELECT COUNT(*) FROM annotation_vote WHERE assignment_id = a.id)
           FROM annotation_assignment a JOIN annotation_page p ON p.id = a.page_id
           WHERE a.study_id = %s AND a.state = 'submitted'""",
        study.id,
    )
    if short := sum(len(json.loads(items)) != votes for items, votes in pages):
        yield f"a vote is missing from {counted(short, 'submitted page')}."
    if strays := study.all_votes.exclude(upload=None).exclude(upload__in=study.uploads.all()).count():
        yield f"the upload of {counted(strays, 'vote')} is gone."
    if astray := _pages_astray(study):
        yield f"the seats of {counted(astray, 'page')} do not add up."
    hits = Hit.objects.filter(page=OuterRef("id"), replaced=False).exclude(state=Hit.State.DELETED)
    if stranded := study.pages.filter(~Exists(hits), reserved_seats__gt=0).count():
        yield f"seats of {counted(stranded, 'page')} are kept for a HIT that is gone."


def _pages_astray(study: Study) -> int:
    """How many pages have more or fewer free seats than their quota leaves."""
    from_files = study.all_votes.filter(assignment=None, status=Vote.Status.COUNTED)
    imported = Counter(
        {
            (round_, item): n
            for round_, item, n in from_files.values_list("round", "item_id").annotate(Count("id"))
        }
    )
    pages = sql.rows(
        """SELECT p.round, p.item_ids, p.free_seats, p.votes_wanted - p.withheld_seats - p.reserved_seats
                  - (SELECT COUNT(*) FROM annotation_assignment WHERE page_id = p.id AND seated)
           FROM annotation_page p WHERE p.study_id = %s AND p.purpose = 'work'""",
        study.id,
    )
    astray = 0
    for round_, items, free, room in pages:
        left = room - max(imported[round_, item] for item in json.loads(items)) if imported else room
        astray += free != (max(left, 0) if study.imported else left)
    return astray
