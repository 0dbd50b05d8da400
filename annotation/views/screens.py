"""What a worker's private address shows."""

from typing import Any

from django.http import HttpResponse, QueryDict

from annotation.models import Assignment, Page, Study, Vote, Worker
from annotation.views.arrive import PUBLIC
from annotation.views.base import show
from annotation.work import display, leasing, onboarding, voting
from annotation.work.leasing import Lease
from annotation.work.voting import Outcome

# By outcome: the reply's status, and what the worker is told above their next page.
NOTICES = {
    Outcome.SAVED: (200, ""),
    Outcome.LATE: (
        200,
        "Your last page came after its time limit, or when the study no longer needed it. "
        "We have kept your answers, but they may not be used.",
    ),
    Outcome.ANSWERED_OTHERWISE: (
        409,
        "These answers were not saved: we already have other answers from you for that page, "
        "perhaps from another tab or device. Those stand.",
    ),
    Outcome.STUDY_ENDED: (
        409,
        "Your last page was not saved: the study had closed, and the page's time had run out.",
    ),
    Outcome.PAGE_GONE: (
        409,
        "Your last page was not saved, as the researcher has taken it out of the study. We are sorry.",
    ),
}


def current(
    study: Study, worker: Worker, lease: Lease | None, outcome: Outcome = Outcome.SAVED
) -> HttpResponse:
    """What the worker should see now, under any news of the page that they sent."""
    status, notice = NOTICES[outcome]
    if lease:
        return task(study, worker, lease, status, notice=notice)
    reading = onboarding.to_read(study, worker)
    if reading and study.state == Study.State.OPEN:
        return show(reading, study, status, notice=notice, **_about(study, worker))
    return show("end", study, status, notice=notice, **_about(study, worker), **_ending(study, worker))


def task(
    study: Study, worker: Worker, lease: Lease, status: int, answers: QueryDict | None = None, **more: Any
) -> HttpResponse:
    """A page to answer, with any answers that the worker has already given."""
    return show(
        "task",
        study,
        status,
        assignment=lease.assignment_id,
        done=worker.pages_done,
        total=leasing.page_limit(study, worker),
        warm_up="" if lease.purpose in Page.PAID else lease.purpose,
        second_try=lease.purpose == Page.Purpose.QUIZ and worker.quiz_failures,
        is_expert=worker.is_expert,
        needs_consent=onboarding.needs_consent(study, worker),
        **_about(study, worker),
        **display.page_context(study, display.load_items(lease.item_ids), lease.shown, answers),
        **more,
    )


def feedback(study: Study, worker: Worker, lease: Lease) -> HttpResponse:
    """A practice page again, with the answers. No other page ever shows one."""
    items = display.load_items(lease.item_ids)
    given = dict(worker.votes.filter(assignment_id=lease.assignment_id).values_list("item_id", "label"))
    answers = {
        voting.field_name(position): voting.form_value(given[item.id], lease.shown[position])
        for position, item in enumerate(items)
    }
    page = display.page_context(study, items, lease.shown, answers)
    for card, item in zip(page["cards"], items, strict=True):
        answer = next(choice["text"] for choice in card["choices"] if choice["label"] == item.truth)
        card["right"] = given[item.id] == item.truth
        card["verdict"] = "Right." if card["right"] else f"The answer is “{answer}”."
        card["explanation"] = item.explanation
    return show("feedback", study, right=sum(card["right"] for card in page["cards"]), **page)


def _about(study: Study, worker: Worker) -> dict[str, Any]:
    return {"link": study.link if worker.crowd == PUBLIC else "", "paid_crowd": bool(worker.exit_code)}


def _ending(study: Study, worker: Worker) -> dict[str, Any]:
    """Why there is no page, and what the worker can still do."""
    could_go_on = worker.stage != Worker.Stage.FAILED_QUIZ and leasing.may_work(study, worker)
    is_open = could_go_on and study.state == Study.State.OPEN
    leased = study.assignments.filter(state=Assignment.State.LEASED, seated=True)
    skipped = worker.assignments.filter(state=Assignment.State.SKIPPED, page__purpose=Page.Purpose.WORK)
    return {
        "state": study.state,
        "done": worker.pages_done,
        "late": worker.votes.filter(status=Vote.Status.LATE).values("assignment").distinct().count(),
        "failed_quiz": worker.stage == Worker.Stage.FAILED_QUIZ,
        "can_leave": worker.finished,
        "code": worker.exit_code if worker.finished else "",
        "needs_credit": bool(worker.exit_url),
        "waiting": could_go_on and study.state in (Study.State.DRAFT, Study.State.PAUSED),
        "skipped": is_open
        and (skipped if worker.is_expert else skipped.filter(page__free_seats__gt=0)).count(),
        "may_reopen": is_open and leased.exists(),
    }
