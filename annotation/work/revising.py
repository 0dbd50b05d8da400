"""A worker changes the answers on a page that they have sent. Call these inside `leasing.turn`."""

from django.db.models import Q, QuerySet

from annotation.models import Assignment, Edit, Page, Study, Vote, Worker
from annotation.sql import read_integer
from annotation.studies.locking import mark_figures_stale
from annotation.work import seats, voting
from annotation.work.answering import Form, read_answers
from annotation.work.leasing import Lease
from annotation.work.limits import has_ended_for
from annotation.work.voting import Outcome


def may_revise(study: Study, worker: Worker) -> bool:
    """Until the round closes, or the worker's crowd has their work to pay for, which ends their pages."""
    return not (has_ended_for(study, worker) or worker.blocked or worker.excluded or worker.page_limit == 0)


def sent_pages(study: Study, worker: Worker) -> QuerySet[Assignment]:
    """Those that the worker may change, the latest first. Gold is among them, or it would stand out."""
    pages = worker.assignments.filter(state=Assignment.State.SUBMITTED, page__purpose__in=Page.PAID)
    pages = pages.filter(
        page__round=study.round, saw_others=False, withdrawn__in=["", Vote.Status.LATE]
    ).order_by("-submitted_at", "-id")
    return pages if may_revise(study, worker) else pages.none()


def page_before(study: Study, worker: Worker, later: Assignment | None = None) -> int | None:
    """The id of the assignment that the worker sent before this one, or last of all."""
    pages = sent_pages(study, worker)
    if later:
        pages = pages.filter(
            Q(submitted_at__lt=later.submitted_at) | Q(submitted_at=later.submitted_at, id__lt=later.id)
        )
    return pages.values_list("id", flat=True).first()


def revise(study: Study, worker: Worker, assignment: Assignment, lease: Lease, form: Form) -> Outcome:
    """Replace the page's answers, and keep the earlier ones. The form's `edits` is the count that it was made at."""
    if assignment.state != Assignment.State.SUBMITTED:
        return Outcome.CANNOT_CHANGE
    is_open = sent_pages(study, worker).filter(id=assignment.id).exists()
    if not is_open or form.get("edits") != str(assignment.edits):
        if voting.outcome_of_repeat(study, worker, lease, form) != Outcome.ANSWERED_OTHERWISE:
            return Outcome.CHANGED
        return Outcome.ANSWERED_OTHERWISE if is_open else Outcome.CANNOT_CHANGE
    page = read_answers(study.task.questions, voting.items_of(study, lease), form)
    votes = {vote.item_id: vote for vote in assignment.votes.all()}
    # The form has the version of the instructions that its page showed.
    version, changed = voting.version_read(study, worker, read_integer(form.get("version", "")) or 0), False
    for item_id, given in zip(lease.item_ids, page, strict=True):
        if (vote := votes[item_id]).answers != given.answers:
            Edit.objects.create(
                worker=worker,
                item_id=item_id,
                round=vote.round,
                instructions_version=vote.instructions_version,
                answers=vote.answers,
                traces=vote.traces,
            )
            traces = {
                key: study.task.by_key[key].trace_after_edit(vote.traces.get(key, ""), trace)
                if given.answers[key] != vote.answers.get(key)
                else vote.traces.get(key, trace)
                for key, trace in given.traces.items()
            }
            Vote.objects.filter(id=vote.id).update(
                answers=given.answers, traces=traces, instructions_version=version
            )
            changed = True
    if changed:
        Assignment.objects.filter(id=assignment.id).update(edits=assignment.edits + 1)
        seats.unsettle(assignment.page_id)
        mark_figures_stale(study.id)
    voting.store_remarks(worker, lease.item_ids, form)
    return Outcome.CHANGED
